//! The pages. The server gathers what one shows, and [`render`] makes the HTML document.

mod agents;
mod arena;
mod audit;
mod automation;
mod backups;
mod blueprints;
mod console;
mod error;
mod items;
mod jump;
mod map;
mod overview;
mod players;
mod settings;
mod terminals;
mod world;

use std::sync::Arc;

use hydration_context::SsrSharedContext;
use leptos::prelude::*;
use model::arena::{Group, Leaderboard, Mirror, ResumeRequest, Run};
use model::{
    Account, AgentActivity, AlertOverview, AuditEntry, BackupInfo, BackupStatus, BlueprintDetail,
    BlueprintInfo, Computer, ConsoleFilter, CrashList, CrashReport, Error, FoundLines, GearHistory,
    Gift, IpBan, Item, ItemPage, Job, ListCrashReports, ListPlayers, LogMatches, Player,
    PlayerList, Profile, RestoreInfo, Result, Schedule, SearchItems, SearchLogs, TerminalInfo,
    TerminalName, TokenInfo, TurtleReport, WorldView,
};

use self::agents::AgentsPage;
pub use self::arena::RunView;
use self::arena::{ArenaPage, GroupPage, ResumeRequestPage, RunPage};
use self::audit::AuditPage;
pub use self::audit::AuditQuery;
use self::automation::AutomationPage;
use self::backups::BackupsPage;
use self::blueprints::{BlueprintPage, BlueprintsPage};
use self::console::{ConsoleFrame, ConsolePage, CrashListPage, CrashReportPage, LogSearchPage};
use self::error::ErrorPage;
use self::items::ItemsPage;
use self::jump::JumpPage;
use self::map::MapPage;
pub use self::map::{MapQuery, MapView};
pub use self::overview::Overview;
use self::overview::OverviewPage;
use self::players::{PlayersPage, ProfilePage};
use self::settings::SettingsPage;
pub use self::terminals::GameAddress;
use self::terminals::{TerminalPage, TerminalsPage, TurtlePage};
use self::world::WorldPage;
pub use self::world::WorldQuery;
use crate::components::Frame;
pub use crate::context::{PageContext, Theme};

/// A page, with all that it shows.
#[expect(missing_docs, reason = "a variant's comment covers its fields")]
pub enum Page {
    /// The front page.
    Overview(Overview),
    /// The parts that every page has.
    Frame,
    /// The pages, players and items that match some words.
    Jump { q: String, players: Vec<Player>, items: Vec<Item> },
    /// The lines that pass a filter, followed live, and a command line. `earlier` is what the
    /// rotated logs hold for a search, and `history` what the user has typed before.
    Console {
        filter: ConsoleFilter,
        found: FoundLines,
        earlier: Option<Result<LogMatches>>,
        history: Vec<String>,
    },
    /// The same lines alone, for the frame that a browser without scripts shows.
    ConsoleFrame { filter: ConsoleFilter, found: FoundLines },
    /// A search of all the logs.
    LogSearch { search: SearchLogs, found: Result<LogMatches> },
    /// A page of the crash reports.
    CrashList { which: ListCrashReports, list: CrashList },
    /// One crash report.
    CrashReport(CrashReport),
    /// The players, the gives that wait for some of them, and the banned addresses.
    Players { search: ListPlayers, list: PlayerList, gifts: Vec<Gift>, ip_bans: Result<Vec<IpBan>> },
    /// One player, and what they had at earlier moments, or the `problem` with that.
    Profile { profile: Profile, gear: GearHistory, problem: Option<Error> },
    /// The map.
    Map(MapView),
    /// The backups of all the server's worlds, the ids of this world's, and the latest restores.
    Backups {
        status: BackupStatus,
        backups: Result<Vec<BackupInfo>>,
        own: Vec<model::BackupId>,
        restores: Vec<(RestoreInfo, Option<Job>)>,
    },
    /// The blueprints.
    Blueprints(Vec<BlueprintInfo>),
    /// One blueprint.
    Blueprint(BlueprintDetail),
    /// The catalog. `online` are the names to suggest, and `download` is the last one of the icons.
    Items { search: SearchItems, found: ItemPage, online: Vec<String>, download: Option<Job> },
    /// The terminals, the paired computers, and how to pair another.
    Terminals {
        terminals: Result<Vec<TerminalInfo>>,
        computers: Vec<Computer>,
        address: GameAddress,
    },
    /// One terminal, in full colour or as an in-game computer shows it.
    Terminal { name: TerminalName, as_in_game: bool },
    /// The remote control of a turtle, with its latest report.
    Turtle { turtle: Computer, report: Result<TurtleReport> },
    /// A box of the world. `online` are the players around whom one can be read.
    World { query: WorldQuery, view: Option<Result<WorldView>>, online: Vec<String> },
    /// What agents are doing, and their tokens. `url` is the panel's address for MCP clients.
    Agents { activity: AgentActivity, tokens: Vec<TokenInfo>, url: String },
    /// The schedules and the alerts. `url` is the panel's address for Prometheus.
    Automation { schedules: Vec<Schedule>, alerts: AlertOverview, url: String },
    /// One page of the audit log.
    Audit { query: AuditQuery, entries: Vec<AuditEntry> },
    /// The accounts that the user may manage: all of them, or only their own. Only an admin is
    /// told whether faces come from skins.
    Settings { accounts: Vec<Account>, has_skins: Option<bool> },
    /// A page of runs, newest first. `url` is the panel's address for MCP clients.
    Arena { runs: Vec<Run>, leaderboard: Leaderboard, url: String },
    /// One run, and its mirror if one stands in the world.
    ArenaRun { run: RunView, mirror: Option<Mirror> },
    /// A group's runs, side by side, and whether the mirror of any stands in the world.
    ArenaGroup { group: Group, runs: Vec<RunView>, has_mirror: bool },
    /// A request to resume a run, for an admin to answer.
    ArenaRequest(ResumeRequest),
    /// Says why the page that was asked for cannot be shown.
    Error(Error),
}

/// Renders a whole HTML document.
pub fn render(context: PageContext, page: Page) -> String {
    Owner::new_root(Some(Arc::new(SsrSharedContext::new_islands()))).with(|| {
        context.provide();
        format!("<!doctype html>{}", page_view(page).to_html())
    })
}

/// Renders a document that says why a request was refused before anyone was known to have sent it.
pub fn render_refusal(error: Error) -> String {
    let page = view! {
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <meta name="color-scheme" content="light dark" />
                <title>"That did not work · Blockdeck"</title>
            </head>
            <body>
                <h1>"That did not work"</h1>
                <p>{error.message}</p>
                <p>"Go back to keep what you have typed, or " <a href="/">"go to the overview"</a> "."</p>
            </body>
        </html>
    };
    format!("<!doctype html>{}", page.to_html())
}

fn page_view(page: Page) -> AnyView {
    match page {
        Page::Overview(overview) => view! { <OverviewPage overview /> }.into_any(),
        Page::Frame => view! { <Frame /> }.into_any(),
        Page::Jump { q, players, items } => view! { <JumpPage q players items /> }.into_any(),
        Page::Console { filter, found, earlier, history } => {
            view! { <ConsolePage filter found earlier history /> }.into_any()
        }
        Page::ConsoleFrame { filter, found } => view! { <ConsoleFrame filter found /> }.into_any(),
        Page::LogSearch { search, found } => view! { <LogSearchPage search found /> }.into_any(),
        Page::CrashList { which, list } => view! { <CrashListPage which list /> }.into_any(),
        Page::CrashReport(report) => view! { <CrashReportPage report /> }.into_any(),
        Page::Players { search, list, gifts, ip_bans } => {
            view! { <PlayersPage search list gifts ip_bans /> }.into_any()
        }
        Page::Profile { profile, gear, problem } => {
            view! { <ProfilePage profile gear problem /> }.into_any()
        }
        Page::Map(map) => view! { <MapPage map /> }.into_any(),
        Page::Backups { status, backups, own, restores } => {
            view! { <BackupsPage status backups own restores /> }.into_any()
        }
        Page::Blueprints(blueprints) => view! { <BlueprintsPage blueprints /> }.into_any(),
        Page::Blueprint(detail) => view! { <BlueprintPage detail /> }.into_any(),
        Page::Items { search, found, online, download } => {
            view! { <ItemsPage search found online download /> }.into_any()
        }
        Page::Terminals { terminals, computers, address } => {
            view! { <TerminalsPage terminals computers address /> }.into_any()
        }
        Page::Terminal { name, as_in_game } => {
            view! { <TerminalPage name as_in_game /> }.into_any()
        }
        Page::Turtle { turtle, report } => view! { <TurtlePage turtle report /> }.into_any(),
        Page::World { query, view, online } => view! { <WorldPage query view online /> }.into_any(),
        Page::Agents { activity, tokens, url } => {
            view! { <AgentsPage activity tokens url /> }.into_any()
        }
        Page::Automation { schedules, alerts, url } => {
            view! { <AutomationPage schedules alerts url /> }.into_any()
        }
        Page::Audit { query, entries } => view! { <AuditPage query entries /> }.into_any(),
        Page::Settings { accounts, has_skins } => {
            view! { <SettingsPage accounts has_skins /> }.into_any()
        }
        Page::Arena { runs, leaderboard, url } => {
            view! { <ArenaPage runs leaderboard url /> }.into_any()
        }
        Page::ArenaRun { run, mirror } => view! { <RunPage view=run mirror /> }.into_any(),
        Page::ArenaGroup { group, runs, has_mirror } => {
            view! { <GroupPage group views=runs has_mirror /> }.into_any()
        }
        Page::ArenaRequest(request) => view! { <ResumeRequestPage request /> }.into_any(),
        Page::Error(error) => view! { <ErrorPage error /> }.into_any(),
    }
}
