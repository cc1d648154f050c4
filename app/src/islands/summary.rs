//! The two figures at the top of the Overview page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{LinkStatus, ListOnline, PlayerList, Topic};

use crate::browser::{self, PanelEvent, ResponseOrder};

const UNKNOWN: &str = "Unknown";

/// Whether the game is up. `version` is the one that last saved the world.
#[island]
pub fn GameState(link: LinkStatus, version: Option<String>) -> impl IntoView {
    let state = RwSignal::new(describe_link(&link));
    Effect::new(move || {
        browser::subscribe(move |event| match event {
            PanelEvent::Health(health) => state.set(describe_link(&health.minecraft)),
            PanelEvent::Lost => state.set((UNKNOWN, "The panel is not reachable.".to_owned())),
            PanelEvent::Connected | PanelEvent::Changed(_) => {}
        });
    });
    let version = version.map(|name| format!("Version {name}. ")).unwrap_or_default();
    move || state.with(|(state, detail)| figure((*state).to_owned(), format!("{version}{detail}")))
}

fn describe_link(link: &LinkStatus) -> (&'static str, String) {
    let state = match (link.unanswered_seconds, &link.address) {
        (Some(_), _) => "Not answering",
        (None, Some(_)) => "Up",
        (None, None) => "Not connected",
    };
    match &link.address {
        Some(address) => (state, format!("RCON at {address}.")),
        None => (state, "The panel keeps trying to connect.".to_owned()),
    }
}

/// How many are online, and who.
#[island]
pub fn OnlinePlayers(list: Option<PlayerList>) -> impl IntoView {
    let (list, order) = (RwSignal::new(list), ResponseOrder::default());
    let refresh = move || {
        let request = order.next_request();
        spawn_local(async move {
            let found = browser::call(&ListOnline {}).await;
            if order.accept(request) {
                list.set(found.ok());
            }
        });
    };
    Effect::new(move || browser::refresh_on(&[Topic::Players], Box::new(refresh)));
    move || match list.read().as_ref().filter(|list| list.problem.is_none()) {
        Some(list) => figure(format!("{} of {}", list.online, list.max), names(list)),
        None => figure(UNKNOWN.to_owned(), "The game has not said who is online.".to_owned()),
    }
}

fn names(list: &PlayerList) -> String {
    let online: Vec<_> = list.players.iter().filter(|it| it.online).map(|it| &*it.name).collect();
    if list.online == 0 { "Nobody is playing.".to_owned() } else { online.join(", ") }
}

fn figure(figure: String, detail: String) -> impl IntoView {
    view! {
        <p class="figure">{figure}</p>
        <p class="muted">{detail}</p>
    }
}
