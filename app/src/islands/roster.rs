use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{ListPlayers, Player, PlayerList};

use crate::browser;
use crate::widgets::{self, Tone};

const REFRESH_INTERVAL: Duration = Duration::from_secs(5);

/// The players, kept up to date, with a search box.
#[island]
pub fn Roster(search: ListPlayers, list: PlayerList) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let (typed, limit) = (search.q.clone(), search.limit);
    let shown = RwSignal::new((search.q, list));
    let failure = RwSignal::new(None);
    let refresh = move || {
        let Some(input) = input.get_untracked().filter(|_| !document().hidden()) else { return };
        let search = ListPlayers { q: input.value(), limit };
        spawn_local(async move {
            let query = serde_urlencoded::to_string(&search).unwrap_or_default();
            let found = browser::get::<PlayerList>(&format!("/api/roster?{query}")).await;
            failure.set(found.as_ref().err().cloned());
            // An unchanged list is left alone, so that the focus stays on its link.
            let found =
                found.ok().filter(|_| input.value() == search.q).map(|list| (search.q, list));
            if let Some(found) = found.filter(|found| *found != *shown.read_untracked()) {
                shown.set(found);
            }
        });
    };
    Effect::new(move || set_interval(refresh, REFRESH_INTERVAL));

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
        {move || failure.get().map(|error| widgets::answer(&Err(error)))}
        {move || shown.with(|(typed, list)| entries(typed, list))}
    }
}

fn entries(typed: &str, list: &PlayerList) -> impl IntoView + use<> {
    let summary = match &list.problem {
        None => format!("{} of {} online", list.online, list.max),
        Some(_) => "Who is online is unknown".to_owned(),
    };
    let summary = match list.total > list.players.len() {
        true => {
            format!("{summary}. Showing {} of {} known players.", list.players.len(), list.total)
        }
        false => format!("{summary}."),
    };
    let is_listed =
        list.players.iter().any(|player| player.name.eq_ignore_ascii_case(typed.trim()));
    let stranger = typed.parse::<model::PlayerName>().ok().filter(|_| !is_listed).map(|name| {
        view! {
            <p>
                <a href=widgets::player_path(
                    name.as_str(),
                )>{format!("Manage {name}, whom the server does not know")}</a>
            </p>
        }
    });
    let entry = |player: &Player| {
        view! {
            <li>
                <a href=widgets::player_path(&player.name)>
                    <b>{player.name.clone()}</b>
                    {widgets::player_badges(player)}
                </a>
            </li>
        }
    };
    view! {
        {list
            .warnings
            .iter()
            .map(|warning| widgets::message(Tone::Warning, "", warning))
            .collect_view()}
        <p class="muted">{summary}</p>
        <ul class="roster">{list.players.iter().map(entry).collect_view()}</ul>
        {stranger}
    }
}
