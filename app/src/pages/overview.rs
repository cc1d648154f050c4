use leptos::prelude::*;
use model::{Part, PlayerList};

use super::Visit;
use super::parts::{badge, card};
use crate::widgets::Tone;

/// What the panel is attached to. `players` is `None` where the game could not say.
pub fn overview(visit: &Visit, players: Option<&PlayerList>) -> String {
    let status = &visit.status;
    visit.page("Overview", "What Blockdeck is attached to.", || {
        let game = match &status.minecraft.address {
            Some(address) => figure("Connected", format!("RCON at {address}")),
            None => figure("Not connected", "See above for why."),
        };
        let online = match players {
            Some(list) => figure(format!("{} of {}", list.online, list.max), names(list)),
            None => figure("Unknown", "The game has not said who is online."),
        };
        let as_user = status.session_user.as_ref().map(|user| format!("Terminals (user: {user})"));
        let parts = view! {
            <dl class="facts">
                {part("World".into(), &status.world)}
                {part("Log".into(), &status.log)}
                {part(as_user.unwrap_or_else(|| "Terminals".into()), &status.terminals)}
            </dl>
        };
        view! {
            {visit.connection_help()}
            <div class="columns">{card("Minecraft", game)} {card("Players online", online)}</div>
            {card("On this machine", parts)}
            {visit.islands_help()}
        }
        .into_any()
    })
}

fn figure(value: impl Into<String>, detail: impl Into<String>) -> AnyView {
    view! { <p class="figure">{value.into()}</p> <p class="muted">{detail.into()}</p> }.into_any()
}

fn names(list: &PlayerList) -> String {
    let online: Vec<_> = list.players.iter().filter(|it| it.online).map(|it| &*it.name).collect();
    if list.online == 0 { "Nobody is playing.".to_owned() } else { online.join(", ") }
}

fn part(name: String, part: &Part) -> AnyView {
    let (state, detail) = match &part.problem {
        None => (badge(Tone::Good, "Ready"), view! { <code>{part.path.clone()}</code> }.into_any()),
        Some(problem) => (badge(Tone::Warning, "Missing"), problem.message.clone().into_any()),
    };
    view! { <dt>{state} " " {name}</dt> <dd>{detail}</dd> }.into_any()
}
