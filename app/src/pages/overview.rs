//! How the server is doing, and what the panel is attached to.

mod chart;
mod held_world;
mod quick_actions;

use leptos::prelude::*;
use model::{HistoryPoint, PathStatus, Period, Permission, PlayerList};

use self::chart::Chart;
use self::held_world::HeldWorldCard;
use self::quick_actions::QuickActions;
use crate::components::{Badge, Card, ConnectionHelp, IslandsHelp, Layout, Tone};
use crate::context::page_context;
use crate::islands::summary::{GameState, OnlinePlayers};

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
    let link = context.status.minecraft.clone();
    let version = context.status.game_version.as_ref().map(|it| it.name.clone());
    view! {
        <Layout title="Overview" subtitle="How the server is doing.">
            <ConnectionHelp />
            {held_worlds}
            <div class="columns">
                <Card title="Minecraft"><GameState link version /></Card>
                <Card title="Players online"><OnlinePlayers list=players /></Card>
            </div>
            <HistoryCharts period history />
            <QuickActions />
            <PathsCard />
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
