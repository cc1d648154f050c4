//! Everyone whom the server knows, and each of them alone.

mod actions;
mod profile;
mod slots;

use leptos::prelude::*;
use model::{
    ErrorCode, Gift, IpBan, ListPlayers, MAX_REASON_LENGTH, Outcome, Permission, PlayerList, Result,
};

pub use self::profile::profile;
use super::Visit;
use super::parts::{badge, card, problem, table};
use crate::islands::roster::Roster;
use crate::widgets::{Tone, player_path};

/// The players, the gives that wait for some of them, and the banned addresses.
pub fn players(
    visit: &Visit,
    search: ListPlayers,
    list: PlayerList,
    gifts: &[Gift],
    ip_bans: &Result<Vec<IpBan>>,
) -> String {
    visit.page("Players", "Everyone whom the server knows, online or not.", || {
        let unreadable =
            list.problem.as_ref().filter(|_| visit.status.minecraft.connected).map(problem);
        view! {
            {visit.connection_help()}
            {unreadable}
            <section class="card" aria-label="Players">
                <Roster search list />
            </section>
            {waiting_gifts(visit, gifts)}
            {addresses(visit, ip_bans)}
        }
        .into_any()
    })
}

fn waiting_gifts(visit: &Visit, gifts: &[Gift]) -> Option<AnyView> {
    let row = |gift: &Gift| {
        let (state, verb) = match gift.state {
            Outcome::Stored => ("waits for them to join", "Cancel"),
            Outcome::Refused => ("refused by the game; see Audit", "Dismiss"),
            _ => ("may have been delivered; not sent again", "Dismiss"),
        };
        let button = view! { <button type="submit">{verb}</button> }.into_any();
        let cancel = visit
            .may(Permission::Administer)
            .then(|| visit.form(&format!("gifts/{}/cancel", gift.id.0), "", button));
        vec![
            view! { <a href=player_path(&gift.player)>{gift.player.clone()}</a> }.into_any(),
            format!("{}, from {} {}", gift.stack, gift.giver, gift.created_at.ago(visit.now))
                .into_any(),
            view! { <div class="row">{badge(Tone::of(gift.state), state)} " " {cancel}</div> }
                .into_any(),
        ]
    };
    (!gifts.is_empty()).then(|| {
        card("Stored gives", table(&["For", "What", "State"], gifts.iter().map(row).collect(), ""))
    })
}

fn addresses(visit: &Visit, bans: &Result<Vec<IpBan>>) -> Option<AnyView> {
    let row = |ban: &IpBan| {
        let button = view! {
            <button type="submit" name="ip" value=ban.ip.clone()>
                "Pardon"
            </button>
        };
        vec![
            view! { <code>{ban.ip.clone()}</code> }.into_any(),
            ban.reason.clone().into_any(),
            visit.form("ip-bans/pardon", "", button.into_any()),
        ]
    };
    let list = match bans {
        Ok(bans) => table(
            &["Address", "Reason", "Ban"],
            bans.iter().map(row).collect(),
            "No address is banned.",
        ),
        Err(error) if error.code == ErrorCode::Forbidden || !visit.status.minecraft.connected => {
            return None;
        }
        Err(error) => problem(error),
    };
    let fields = view! {
        <input
            name="ip"
            aria-label="IPv4 address"
            placeholder="Address, such as 203.0.113.7"
            required
        />
        <input
            name="reason"
            aria-label="Reason for banning the address"
            placeholder="Reason (optional)"
            maxlength=MAX_REASON_LENGTH
        />
    };
    let ban = visit.confirmed_with(
        "ip-bans",
        "Ban an address",
        "Everyone at that address is disconnected.".into(),
        fields.into_any(),
    );
    Some(card("Banned addresses", (list, ban)))
}
