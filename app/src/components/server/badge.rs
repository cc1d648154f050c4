use leptos::prelude::*;
use model::Player;

use crate::components::Tone;

/// A state, in a word or two.
#[component]
pub fn Badge(tone: Tone, #[prop(into)] text: String) -> AnyView {
    view! { <span class=format!("badge {}", tone.class())>{text}</span> }.into_any()
}

/// Says whether a player is online, an operator, whitelisted or banned.
#[component]
pub fn PlayerBadges<'a>(player: &'a Player) -> AnyView {
    let badges = [
        (player.online, Tone::Good, "online"),
        (player.op, Tone::Warning, "op"),
        (player.whitelisted, Tone::Plain, "whitelisted"),
        (player.banned, Tone::Bad, "banned"),
    ];
    let shown = badges.into_iter().filter(|&(applies, ..)| applies);
    shown.map(|(_, tone, text)| view! { " " <Badge tone text /> }).collect_view().into_any()
}
