//! Every action of Blockdeck, each with its access rule and its audit.
//!
//! Invariant: nothing here knows of HTTP, Leptos or MCP.
//! Invariant: an action only runs through [`Panel::run`], so no door can skip a check.

mod accounts;
mod action;
mod agents;
pub mod arena;
mod audit;
mod auth;
mod blocks;
mod caller;
mod completion;
mod computers;
mod console;
mod datapack;
mod debts;
mod doctor;
mod edits;
mod first_admin;
mod game;
mod history;
mod items;
mod players;
mod setup;
mod status;
mod store;
mod terminals;
mod tokens;
mod turtles;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use minecraft::{RconOverrides, ServerDir};
use model::{Error, ErrorCode, Result, UnixTime};
use sqlx::SqlitePool;
use terminal::Terminals;
pub use terminal::{Client, Frame, StreamInput, Viewer, browser};

pub use crate::accounts::{ListAccounts, RemoveAccount, SetPassword, SetRole};
pub use crate::action::Action;
pub use crate::agents::{
    ApproveRequest, DenyRequest, GetAgentActivity, GetServerStatus, LocatePlayers,
};
pub use crate::auth::Credentials;
pub use crate::blocks::{
    BlockReading, DrawSnapshot, GetBlocksText, Picture, ProbeLink, ServeAsProbe, TakeSnapshot,
    ViewSnapshot, WatchWithin,
};
pub use crate::caller::Caller;
pub use crate::computers::{CreatePairingCode, ListComputers, RevokeComputer, SetGrants};
pub use crate::console::{ConsoleReader, ReadConsole, SearchConsole};
pub use crate::datapack::{InstallDatapack, MakeDatapack};
pub use crate::doctor::Diagnose;
pub use crate::edits::{Canvas, ListEdits};
pub use crate::first_admin::{FirstAdmin, ResetAdminPassword};
pub use crate::items::GetIcon;
pub use crate::players::{CancelGift, GetProfile, ListGifts, ListIpBans, ListOnline};
pub use crate::setup::FetchSetup;
pub use crate::status::GetStatus;
pub use crate::store::DATABASE_FILE;
pub use crate::terminals::{ListTerminals, OpenTerminal, RestartTerminal, TerminalPass};
pub use crate::tokens::{ListTokens, RevokeToken, SetLeave};
pub use crate::turtles::{CommandTurtle, PendingOrder, ServeAsTurtle, TurtleLink};

/// What a panel is attached to.
#[derive(Clone, Default)]
pub struct Settings {
    /// Where the database is. Made if it is missing.
    pub data_dir: PathBuf,
    /// The Minecraft server's folder.
    pub server_dir: Option<ServerDir>,
    /// The admin's own copy of the game, for its icons.
    pub client_jar: Option<PathBuf>,
    /// RCON settings that win over that folder's.
    pub rcon: RconOverrides,
    /// The system user for the terminals.
    pub session_user: Option<String>,
    /// Whether lynx may run where the system cannot hide local files from it.
    pub unconfined_browser: bool,
}

/// A handle to the panel. Cheap to clone.
#[derive(Clone)]
pub struct Panel(Arc<Parts>);

/// What the actions work with. Nothing in it can be reached from outside this crate.
pub struct Parts {
    db: SqlitePool,
    arena: arena::Arena,
    auth: auth::Auth,
    game: game::Game,
    items: items::Items,
    blocks: blocks::Blocks,
    edits: edits::Edits,
    debts: debts::Debts,
    is_stopping: AtomicBool,
    /// A panel whose terminals cannot run is still good for everything else.
    terminals: Result<Arc<Terminals>>,
    turtles: turtles::Turtles,
    /// Held from a ban or a pardon until its end is noted, so that the two are in the same order.
    ban_turn: tokio::sync::Mutex<()>,
}

impl Deref for Panel {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Panel {
    /// Opens the database, and starts following the game.
    pub async fn open(settings: Settings) -> Result<Self> {
        let (data_dir, db) = store::open(&settings.data_dir).await?;
        let terminals = Terminals::new(&terminal::Settings {
            data_dir,
            session_user: settings.session_user,
            unconfined_browser: settings.unconfined_browser,
        });
        Ok(Self(Arc::new(Parts {
            db,
            arena: arena::Arena::default(),
            auth: auth::Auth::default(),
            game: game::Game::start(settings.server_dir, settings.rcon),
            items: items::Items::new(settings.client_jar),
            blocks: blocks::Blocks::default(),
            edits: edits::Edits::default(),
            debts: debts::Debts::default(),
            is_stopping: AtomicBool::new(false),
            terminals: terminals.map(Arc::new),
            turtles: turtles::Turtles::default(),
            ban_turn: Default::default(),
        })))
    }

    /// Waits for the database to be written and closed.
    pub async fn close(&self) {
        self.db.close().await;
    }
}

/// The time by this machine's clock.
pub fn now() -> UnixTime {
    UnixTime(jiff::Timestamp::now().as_second())
}

/// Turns a fault into an error that is fit for a caller to read.
pub trait OrInternal<T> {
    /// Logs the cause, and points the caller at that entry.
    fn or_internal(self) -> Result<T>;
}

impl<T, E: std::fmt::Display> OrInternal<T> for Result<T, E> {
    fn or_internal(self) -> Result<T> {
        self.map_err(|cause| -> Error {
            let incident = format!("{:08x}", rand::random::<u32>());
            tracing::error!("Incident {incident}: {cause}");
            ErrorCode::Internal.because(format!(
                "Something failed in the panel. Its log has the cause, under incident {incident}."
            ))
        })
    }
}

/// Runs work that blocks, on a thread where it holds up nobody else.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.or_internal()
}
