//! How the server is doing, and what the panel is attached to.

mod chart;
mod held_world;
mod quick_actions;

use leptos::prelude::*;
use model::{HistoryPoint, PathStatus, Period, Permission, PlayerList, Status};

use self::chart::Chart;
use self::held_world::HeldWorldCard;
use self::quick_actions::QuickActions;
use crate::components::{Badge, Card, ConnectionHelp, IslandsHelp, Layout, Tone};
use crate::context::page_context;

/// A server that takes longer than this for a tick falls behind.
const TICK_BUDGET_MS: f64 = 50.0;

#[component]
pub fn OverviewPage(
    players: Option<PlayerList>,
    period: Period,
    history: Vec<HistoryPoint>,
) -> AnyView {
    let context = page_context();
    let held_worlds = context.allows(Permission::Administer).then(|| {
        let worlds = context.status.held_worlds.iter().cloned();
        worlds.map(|world| view! { <HeldWorldCard world /> }).collect_view()
    });
    let (game_state, game_detail) = game_summary(&context.status);
    let (online, names) = match players {
        Some(list) => (format!("{} of {}", list.online, list.max), online_names(&list)),
        None => ("Unknown".to_owned(), "The game has not said who is online.".to_owned()),
    };
    view! {
        <Layout title="Overview" subtitle="How the server is doing.">
            <ConnectionHelp />
            {held_worlds}
            <div class="columns">
                <FigureCard title="Minecraft" figure=game_state detail=game_detail />
                <FigureCard title="Players online" figure=online detail=names />
            </div>
            <HistoryCharts period history />
            <QuickActions />
            <PathsCard />
            <IslandsHelp />
        </Layout>
    }
    .into_any()
}

/// The state of the game in a word or two, and the details.
fn game_summary(status: &Status) -> (&'static str, String) {
    let link = &status.minecraft;
    let version = status.game_version.as_ref().map(|it| format!("Version {}. ", it.name));
    let state = match (link.unanswered_seconds, &link.address) {
        (Some(_), _) => "Not answering",
        (None, Some(_)) => "Up",
        (None, None) => "Not connected",
    };
    let detail = match &link.address {
        Some(address) => format!("RCON at {address}."),
        None => "See above for why.".to_owned(),
    };
    (state, version.unwrap_or_default() + &detail)
}

fn online_names(list: &PlayerList) -> String {
    let online: Vec<_> = list.players.iter().filter(|it| it.online).map(|it| &*it.name).collect();
    if list.online == 0 { "Nobody is playing.".to_owned() } else { online.join(", ") }
}

#[component]
fn FigureCard(title: &'static str, #[prop(into)] figure: String, detail: String) -> AnyView {
    view! {
        <Card title>
            <p class="figure">{figure}</p>
            <p class="muted">{detail}</p>
        </Card>
    }
    .into_any()
}

#[component]
fn HistoryCharts(period: Period, history: Vec<HistoryPoint>) -> AnyView {
    let tab = |&choice: &Period| {
        view! {
            <a href=format!("/?period={choice}") aria-current=(choice == period).then_some("true")>
                {format!("Last {choice}")}
            </a>
            " "
        }
    };
    let ticks = history.iter().filter_map(|point| Some((point.at, point.tick_ms?))).collect();
    let players = history.iter().map(|point| (point.at, f64::from(point.players))).collect();
    view! {
        <div class="switch">{Period::ALL.iter().map(tab).collect_view()}</div>
        <div class="columns">
            <Card title="Tick time (over 50 ms is lag)">
                <Chart values=ticks unit=" ms" scale_step=TICK_BUDGET_MS period />
            </Card>
            <Card title="Player count">
                <Chart values=players unit="" scale_step=5.0 period />
            </Card>
        </div>
    }
    .into_any()
}

/// The files and folders that the panel relies on.
#[component]
fn PathsCard() -> AnyView {
    let status = &page_context().status;
    let terminals = match &status.session_user {
        Some(user) => format!("Terminals (user: {user})"),
        None => "Terminals".to_owned(),
    };
    let entry = |(name, path): (&str, &PathStatus)| {
        let (tone, text, detail) = match &path.problem {
            None => (Tone::Good, "Ready", view! { <code>{path.path.clone()}</code> }.into_any()),
            Some(problem) => (Tone::Warning, "Missing", problem.message.clone().into_any()),
        };
        view! {
            <dt><Badge tone text /> " " {name.to_owned()}</dt>
            <dd>{detail}</dd>
        }
    };
    let paths = [("World", &status.world), ("Log", &status.log), (&terminals, &status.terminals)];
    let entries = paths.map(entry);
    view! {
        <Card title="On this machine">
            <dl class="facts">{entries}</dl>
        </Card>
    }
    .into_any()
}
