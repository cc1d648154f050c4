//! How the server is doing, and what the panel is attached to.

mod chart;
mod held_world;
mod quick_actions;
mod tiles;

use leptos::prelude::*;
use model::{
    HistoryPoint, LogEvent, LogEventKind, PathStatus, Period, Permission, PlayerList, Vitals,
};

use self::chart::Chart;
use self::held_world::HeldWorldCard;
use self::quick_actions::QuickActions;
use self::tiles::Tiles;
use crate::components::{Badge, Card, IslandsHelp, Layout, Tone, formatted};
use crate::context::page_context;

/// A server that takes longer than this for a tick falls behind.
const TICK_BUDGET_MS: f64 = 50.0;

/// What the front page shows.
pub struct Overview {
    /// Who is online.
    pub players: PlayerList,
    /// The tick time and the disk.
    pub vitals: Vitals,
    /// The last 24 hours.
    pub today: Vec<HistoryPoint>,
    /// How far back the charts go.
    pub period: Period,
    /// Their points.
    pub history: Vec<HistoryPoint>,
    /// What has happened lately, for a user who may read the log.
    pub events: Option<Vec<LogEvent>>,
}

#[component]
pub fn OverviewPage(overview: Overview) -> AnyView {
    let Overview { players, vitals, today, period, history, events } = overview;
    let context = page_context();
    let is_admin = context.allows(Permission::Administer);
    let held_worlds = context.status.held_worlds.iter().filter(|_| is_admin).cloned();
    let held_worlds = held_worlds.map(|world| view! { <HeldWorldCard world /> }).collect_view();
    view! {
        <Layout title="Overview" subtitle="How the server is doing.">
            {held_worlds}
            <Tiles players vitals today />
            <HistoryCharts period history />
            <div class="columns">
                {events.map(|events| view! { <EventsCard events /> })}
                <QuickActions />
            </div>
            {is_admin.then(|| view! { <PathsCard /> })}
            <IslandsHelp />
        </Layout>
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
    let ticks = history.iter().filter_map(|point| Some((point.at, point.tick_ms_max?))).collect();
    let players = history.iter().map(|point| (point.at, f64::from(point.players))).collect();
    view! {
        <div class="switch">{Period::ALL.iter().map(tab).collect_view()}</div>
        <div class="columns">
            <Card title="Longest tick time">
                <Chart values=ticks unit=" ms" scale_step=20.0 limit=TICK_BUDGET_MS period />
            </Card>
            <Card title="Most players">
                <Chart values=players unit="" scale_step=5.0 period />
            </Card>
        </div>
    }
    .into_any()
}

#[component]
fn EventsCard(events: Vec<LogEvent>) -> AnyView {
    let empty = events
        .is_empty()
        .then(|| view! { <p class="muted">"No join, death or error is in the recent log."</p> });
    let line = |LogEvent { kind, time, text }| {
        let tone = match kind {
            LogEventKind::Join => Tone::Good,
            LogEventKind::Leave => Tone::Plain,
            LogEventKind::Death => Tone::Warning,
            LogEventKind::Error => Tone::Bad,
        };
        view! {
            <li>
                <span class="muted mono">{time}</span> " " <Badge tone text=kind.as_str() /> " "
                <span>{formatted(&text)}</span>
            </li>
        }
    };
    view! {
        <Card title="Recent events">{empty} <ul class="events">{events.into_iter().map(line).collect_view()}</ul></Card>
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
