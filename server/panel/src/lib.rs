//! The handlers of Blockdeck's actions, and the state that they work on.
//!
//! Invariant: nothing here knows of axum, Leptos or the MCP library.
//! Invariant: a handler is private, and only the registry calls it, after the access check.
//! Invariant: modules use each other in one direction: `features`, then `game`, then `core`.

mod core;
mod features;
mod game;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use minecraft::{RconOverrides, ServerDir};
use model::action::Action;
use model::{ResetAdminPassword, Result};
use sqlx_sqlite::SqlitePool;
pub use terminal::{Client, Frame, StreamInput, Viewer, browser};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

pub use crate::core::caller::Caller;
pub use crate::core::clock::{now, time_zone};
pub use crate::core::database::{DATABASE_FILE, back_up};
pub use crate::core::error::{OrInternal, blocking};
use crate::core::events::Events;
pub use crate::core::mojang::{Download, Mojang};
pub use crate::core::registry::{Endpoint, Entry, FormEndpoint, RouteEndpoint, ToolEndpoint};
use crate::core::runner::Runner;
use crate::core::supervisor::Supervisor;
pub use crate::core::throttle::LogThrottle;
pub use crate::core::webhooks::{WebhookRequest, WebhookResponse, Webhooks};
pub use crate::features::accounts::FirstAdmin;
pub use crate::features::arena::{ReadRecord, Spectate, Spectator};
pub use crate::features::backups::{BackUpNow, verify_backups};
pub use crate::features::computers::{
    PendingOrder, ProgramLink, ServeAsTurtle, ServePrograms, TurtleLink,
};
pub use crate::features::console::{FollowConsole, StreamConsole};
pub use crate::features::map::render_map;
pub use crate::features::self_test::{SelfTestReport, TrySpot};
pub use crate::features::sign_in::Credentials;
pub use crate::features::status::{EventReader, FollowEvents};
pub use crate::features::terminals::{OpenScreen, OpenSession, TerminalAccess};
pub use crate::features::world::{BlockReading, ProbeLink, ServeAsProbe, StreamBlocks};
use crate::features::{Features, REGISTRY};
use crate::game::GameServer;
pub use crate::game::console::ConsoleReader;

/// How long a stopping panel waits for the game. What is left to reverse waits for the next start.
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

/// What a panel is attached to.
#[derive(Clone, Default)]
pub struct Settings {
    /// Where the database is. It is made if it is missing.
    pub data_dir: PathBuf,
    /// Where the world's backups are, if not in that folder.
    pub backup_dir: Option<PathBuf>,
    /// Whether another process serves that folder, so that its database must not be migrated.
    pub is_served_by_another: bool,
    /// The Minecraft server's folder.
    pub server_dir: Option<ServerDir>,
    /// Whether that server is the demo's simulator, which people and agents are then told.
    pub is_simulated: bool,
    /// The admin's own copy of the game, for its icons.
    pub client_jar: Option<PathBuf>,
    /// The way to Mojang's servers, for icons and skins.
    pub mojang: Option<Arc<dyn Mojang>>,
    /// The way to the services that take alerts.
    pub webhooks: Option<Arc<dyn Webhooks>>,
    /// RCON settings that win over that folder's.
    pub rcon: RconOverrides,
    /// The system user for the terminals.
    pub session_user: Option<String>,
    /// Whether lynx may run where the system cannot hide local files from it.
    pub unconfined_browser: bool,
    /// The panel's address for people and agents.
    pub public_url: String,
    /// The panel's address as the game reaches it.
    pub game_url: String,
    /// The most characters in the result of an MCP tool.
    pub max_tool_output: usize,
}

impl Settings {
    /// The world's backups.
    pub fn backups(&self) -> backup::Store {
        backup::Store::new(self.backup_dir.clone().unwrap_or_else(|| self.data_dir.join("backups")))
    }
}

/// Every action, with its route, its form and its tool. Listing them needs no panel.
pub fn actions() -> &'static [Entry] {
    REGISTRY.entries()
}

/// A handle to the panel. It is cheap to clone.
#[derive(Clone)]
pub struct Panel {
    runner: Runner,
    features: Arc<Features>,
    game: Arc<GameServer>,
    db: SqlitePool,
    /// Runs the features' loops, which end as soon as the panel begins to stop.
    feature_loops: Supervisor,
    /// Runs the link to the game, which a stopping panel needs until the end.
    game_loops: Supervisor,
}

impl Panel {
    /// Opens the database, and connects to the game. Nothing is sent to it until someone asks.
    pub async fn open(mut settings: Settings) -> Result<Self> {
        let (data_dir, db) =
            core::database::open(&settings.data_dir, !settings.is_served_by_another).await?;
        settings.data_dir = data_dir;
        blocking(time_zone).await?;

        let (events, stopping) = (Events::default(), CancellationToken::new());
        let feature_loops = Supervisor::new(events.clone(), stopping.clone());
        let game_loops = Supervisor::new(events.clone(), CancellationToken::new());
        let game = GameServer::connect(&settings, db.clone(), events.clone(), &game_loops);
        let features = Arc::new(Features::new(&settings, &db, &events, &game).await?);
        let runner = features.runner(&settings, events, stopping);
        Ok(Self { runner, features, game, db, feature_loops, game_loops })
    }

    /// Starts following the game, and all that happens by itself. Only the process that serves the
    /// data folder may call this.
    pub async fn start(&self) -> Result<()> {
        self.game.follow(&self.feature_loops).await?;
        self.features.start(&self.runner, &self.feature_loops);
        Ok(())
    }

    /// Waits for the first attempt to connect to the game, and a moment for its first answer.
    pub async fn wait_for_game(&self) {
        self.game.wait_for_first_poll().await;
    }

    /// Checks that `caller` may do `action`, records it, and does it.
    pub async fn run<A: Action>(&self, caller: &Caller, action: A) -> Result<A::Output> {
        self.runner.run(caller, action).await
    }

    /// The same for a request that may not have been readable. A caller who may not do `A` is told
    /// that, and not what is wrong with the request.
    pub async fn run_parsed<A: Action>(
        &self,
        caller: &Caller,
        action: Result<A>,
    ) -> Result<A::Output> {
        self.runner.run_parsed(caller, action).await
    }

    /// The same for a request to a route, a form or a tool.
    pub async fn call<Info, Request, Response>(
        &self,
        caller: &Caller,
        endpoint: &Endpoint<Info, Request, Response>,
        request: Request,
    ) -> Result<Response> {
        self.runner.call(caller, endpoint, request).await
    }

    /// Finds out whose `credentials` these are.
    pub async fn authenticate(&self, credentials: Credentials) -> Result<Caller> {
        self.features.sign_in.authenticate(credentials).await
    }

    /// Resolves once the caller is revoked, or has other rights or another password than they had.
    pub async fn rights_changed(&self, caller: &Caller) {
        self.features.sign_in.rights_changed(caller).await;
    }

    /// Makes the first admin, unless there is one.
    pub async fn ensure_admin(&self, given: ResetAdminPassword) -> Result<FirstAdmin> {
        self.features.accounts.ensure_admin(given).await
    }

    /// Makes `blockdeck mcp` work in the shells, against `url`, with an observer's token.
    pub async fn connect_shells(&self, url: &str) -> Result<()> {
        self.features.terminals.connect_shells(&self.runner, url).await
    }

    /// Ends the work that is under way, and reverses what that has left in the game.
    pub async fn stop(&self) {
        self.feature_loops.stop();
        let clean_up = async {
            let _idle = (
                self.features.backups.wait_until_idle().await,
                self.features.edits.wait_until_idle().await,
                self.features.world.wait_until_idle().await,
            );
            self.game.run_due_rollbacks().await
        };
        let last_alerts = timeout(STOP_TIMEOUT, self.features.alerts.wait_until_idle());
        let problem = match tokio::join!(timeout(STOP_TIMEOUT, clean_up), last_alerts).0 {
            Ok(Ok(())) => return,
            Ok(Err(error)) => error.message,
            Err(_) => "The game did not answer in time.".to_owned(),
        };
        tracing::warn!(
            "{problem} If the panel has left the game frozen, its saving off or chunks force-loaded, the next start reverses that."
        );
    }

    /// Disconnects from the game, and waits for the database to be written and closed.
    pub async fn close(&self) {
        self.game_loops.stop();
        self.db.close().await;
    }
}
