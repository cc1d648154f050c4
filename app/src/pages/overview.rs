//! How the server is doing, and what the panel is attached to.

mod chart;
mod quick;

use leptos::prelude::*;
use model::{HistoryPoint, Part, Period, PlayerList};

use self::chart::chart;
use super::Visit;
use super::parts::{badge, card};
use crate::widgets::Tone;

/// A server that takes longer than this for a tick falls behind.
const TICK_BUDGET_MS: f64 = 50.0;

/// The front page. `players` is `None` where the game could not say.
pub fn overview(
    visit: &Visit,
    players: Option<&PlayerList>,
    period: Period,
    history: &[HistoryPoint],
) -> String {
    let status = &visit.status;
    visit.page("Overview", "How the server is doing.", || {
        let version = status
            .game_version
            .as_ref()
            .map(|it| format!("Version {}. ", it.name))
            .unwrap_or_default();
        let game = match &status.minecraft.address {
            Some(address) => figure("Up", format!("{version}RCON at {address}.")),
            None => figure("Not connected", format!("{version}See above for why.")),
        };
        let online = match players {
            Some(list) => figure(format!("{} of {}", list.online, list.max), names(list)),
            None => figure("Unknown", "The game has not said who is online."),
        };
        let terminals =
            status.session_user.as_ref().map(|user| format!("Terminals (user: {user})"));
        let parts = view! {
            <dl class="facts">
                {part("World".into(), &status.world)} {part("Log".into(), &status.log)}
                {part(terminals.unwrap_or_else(|| "Terminals".into()), &status.terminals)}
            </dl>
        };
        view! {
            {visit.connection_help()}
            <div class="columns">{card("Minecraft", game)} {card("Players online", online)}</div>
            {charts(visit, period, history)}
            {quick::quick_actions(visit)}
            {card("On this machine", parts)}
            {visit.islands_help()}
        }
        .into_any()
    })
}

fn charts(visit: &Visit, period: Period, history: &[HistoryPoint]) -> AnyView {
    let tab = |&choice: &Period| {
        view! {
            <a href=format!("/?period={choice}") aria-current=(choice == period).then_some("true")>
                {format!("Last {choice}")}
            </a>
            " "
        }
    };
    let ticks: Vec<_> =
        history.iter().filter_map(|point| Some((point.at, point.tick_ms?))).collect();
    let players: Vec<_> =
        history.iter().map(|point| (point.at, f64::from(point.players))).collect();
    view! {
        <div class="switch">{Period::ALL.iter().map(tab).collect_view()}</div>
        <div class="columns">
            {card(
                "Tick time (over 50 ms is lag)",
                chart(&ticks, " ms", TICK_BUDGET_MS, period, visit.now),
            )} {card("Player count", chart(&players, "", 5.0, period, visit.now))}
        </div>
    }
    .into_any()
}

fn figure(value: impl Into<String>, detail: impl Into<String>) -> AnyView {
    view! {
        <p class="figure">{value.into()}</p>
        <p class="muted">{detail.into()}</p>
    }
    .into_any()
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
    view! {
        <dt>{state} " " {name}</dt>
        <dd>{detail}</dd>
    }
    .into_any()
}
