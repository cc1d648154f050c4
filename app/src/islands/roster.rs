//! The list on the Players page.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{ListPlayers, Player, PlayerList, PlayerName, Topic};

use crate::browser::{self, ResponseOrder};
use crate::components::{ErrorMessage, Message, PlayerBadges, Tone};
use crate::urls::player_path;

/// The players, kept up to date, with a search box.
#[island]
pub fn Roster(search: ListPlayers, list: PlayerList) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let (typed, limit) = (search.q.clone(), search.limit);
    let shown = RwSignal::new((search.q, list));
    let failure = RwSignal::new(None);
    let order = ResponseOrder::default();
    let refresh = move || {
        let Some(input) = input.get_untracked() else { return };
        let (search, request) = (ListPlayers { q: input.value(), limit }, order.next_request());
        spawn_local(async move {
            let found = browser::call(&search).await;
            if !order.accept(request) {
                return;
            }
            failure.set(found.as_ref().err().cloned());
            // An unchanged list is left alone, so that the focus stays on its link.
            let found = found.ok().map(|list| (search.q, list));
            if let Some(found) = found.filter(|found| *found != *shown.read_untracked()) {
                shown.set(found);
            }
        });
    };
    Effect::new(move || browser::refresh_on(&[Topic::Players, Topic::Actions], Box::new(refresh)));

    view! {
        <form class="row" role="search" action="/players">
            <input
                node_ref=input
                on:input=move |_| refresh()
                class="grow"
                type="search"
                name="q"
                value=typed
                aria-label="Find a player"
                placeholder="Find a player, or type a new name"
                autocomplete="off"
            />
            " "
            <button type="submit">"Find"</button>
        </form>
        {move || failure.get().map(|error| view! { <ErrorMessage error /> })}
        {move || shown.with(|(typed, list)| results(typed, list))}
    }
}

fn results(typed: &str, list: &PlayerList) -> impl IntoView + use<> {
    let online = match &list.problem {
        None => format!("{} of {} online", list.online, list.max),
        Some(_) => "Who is online is unknown".to_owned(),
    };
    let summary = if list.total > list.players.len() {
        format!("{online}. Showing {} of {} known players.", list.players.len(), list.total)
    } else {
        format!("{online}.")
    };
    let is_listed =
        list.players.iter().any(|player| player.name.eq_ignore_ascii_case(typed.trim()));
    let unknown_player = typed.parse::<PlayerName>().ok().filter(|_| !is_listed).map(|name| {
        let label = format!("Manage {name}, whom the server does not know");
        view! { <p><a href=player_path(name.as_str())>{label}</a></p> }
    });
    let warning = |text: &String| view! { <Message tone=Tone::Warning text=text.clone() /> };
    let entry = |player: &Player| {
        view! {
            <li>
                <a href=player_path(&player.name)>
                    <b>{player.name.clone()}</b>
                    <PlayerBadges player />
                </a>
            </li>
        }
    };
    view! {
        {list.warnings.iter().map(warning).collect_view()}
        <p class="muted">{summary}</p>
        <ul class="roster">{list.players.iter().map(entry).collect_view()}</ul>
        {unknown_player}
    }
}
