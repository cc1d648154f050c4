use leptos::prelude::*;
use model::action::FormTarget;
use model::{CancelGift, Gift, Outcome, Permission};

use crate::components::{ActionForm, Badge, Card, Listing, Table, Tone};
use crate::context::page_context;
use crate::urls::player_path;

/// The gives that have not been delivered, if there are any.
#[component]
pub fn GiftsCard(gifts: Vec<Gift>) -> Option<AnyView> {
    (!gifts.is_empty()).then(|| {
        let Listing { items, search, pager } =
            Listing::new("gives", gifts, |it| format!("{} {}", it.player, it.stack));
        let rows = items.iter().map(gift_row).collect();
        view! {
            <Card title="Stored gives">
                {search}
                <Table headings=&["For", "What", "State"] rows empty="No give matches." />
                {pager}
            </Card>
        }
        .into_any()
    })
}

fn gift_row(gift: &Gift) -> Vec<AnyView> {
    let context = page_context();
    let (text, label) = match gift.state {
        Outcome::Stored => ("waits for them to join", "Cancel"),
        Outcome::Refused => ("refused by the game; see Audit", "Dismiss"),
        _ => ("may have been delivered; not sent again", "Dismiss"),
    };
    let cancel = context.allows(Permission::Administer).then(|| {
        view! {
            <ActionForm target={FormTarget::with::<CancelGift>(gift.id)}>
                <button type="submit">{label}</button>
            </ActionForm>
        }
    });
    let given = gift.created_at.ago(context.now);
    let tone = Tone::of(gift.state);
    vec![
        view! { <a href=player_path(&gift.player) data-key=gift.id.to_string()>{gift.player.clone()}</a> }.into_any(),
        format!("{}, from {} {given}", gift.stack, gift.giver).into_any(),
        view! { <div class="row"><Badge tone text /> " " {cancel}</div> }.into_any(),
    ]
}
