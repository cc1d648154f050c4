//! The table of players.

use leptos::prelude::*;
use model::{ListPlayers, Player, PlayerList, PlayerName, PlayerOrder, length_of_time};

use crate::components::{Message, Pager, PlayerBadges, SearchBox, Tone, face};
use crate::context::page_context;
use crate::urls::player_path;

const COLUMNS: [(&str, PlayerOrder); 4] = [
    ("Player", PlayerOrder::Name),
    ("Status", PlayerOrder::Status),
    ("Last seen", PlayerOrder::LastSeen),
    ("Play time", PlayerOrder::PlayTime),
];

#[component]
pub fn Roster(search: ListPlayers, list: PlayerList) -> AnyView {
    let context = page_context();
    let summary = match &list.problem {
        None => format!("{} of {} online.", list.online, list.max),
        Some(_) => "Who is online is unknown.".to_owned(),
    };
    let is_listed =
        list.players.iter().any(|player| player.name.eq_ignore_ascii_case(search.q.trim()));
    let unknown_player = search.q.parse::<PlayerName>().ok().filter(|_| !is_listed).map(|name| {
        let label = format!("Manage {name}, whom the server does not know");
        view! { <p><a href=player_path(name.as_str())>{label}</a></p> }
    });
    let heading = |(title, order): (&'static str, PlayerOrder)| {
        let direction = match order {
            PlayerOrder::LastSeen | PlayerOrder::PlayTime => "descending",
            PlayerOrder::Name | PlayerOrder::Status => "ascending",
        };
        let href = context.link_with(&[("sort", order.as_str()), ("offset", "")]);
        view! { <th aria-sort=(order == search.sort).then_some(direction)><a href=href>{title}</a></th> }
    };
    let row = |player: &Player| {
        let seen = match player.last_seen {
            _ if player.online => "now".to_owned(),
            seen => seen.map_or("never".to_owned(), |at| at.ago(context.now)),
        };
        view! {
            <tr data-key=player.name.clone()>
                <td>
                    <a href=player_path(&player.name)>
                        {face(&player.name, player.uuid.as_deref())} <b>{player.name.clone()}</b>
                    </a>
                </td>
                <td><PlayerBadges player /></td>
                <td title=player.last_seen.map(|at| context.local_time(at))>{seen}</td>
                <td>{player.play_seconds.map(|seconds| length_of_time(seconds / 60 * 60))}</td>
            </tr>
        }
    };
    let warning = |text: &String| view! { <Message tone=Tone::Warning text=text.clone() /> };
    let table = (!list.players.is_empty()).then(|| {
        view! {
            <table class="roster">
                <thead><tr>{COLUMNS.map(heading)}</tr></thead>
                <tbody>{list.players.iter().map(row).collect_view()}</tbody>
            </table>
        }
    });
    view! {
        <SearchBox field="q" label="Find a player, or type a new name" resets="offset" />
        {list.warnings.iter().map(warning).collect_view()}
        <p class="muted">{summary}</p>
        {table}
        <Pager field="offset" offset=search.offset size=search.limit.unwrap_or(usize::MAX) total=list.total />
        {unknown_player}
    }
    .into_any()
}
