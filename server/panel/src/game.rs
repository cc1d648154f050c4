//! The Minecraft server, as the features see it: the link, its last known state, its files, its
//! saves, and the commands that must be reversed after a crash.

mod backups;
pub mod console;
mod files;
pub mod identity;
mod online;
mod pace;
pub mod rollbacks;
pub mod saves;
mod transcript;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use minecraft::{Command, Dialect, Rcon, ServerDir, reply};
use model::{ErrorCode, LineKind, LinkStatus, PlayerAction, Reply, Result, TickState};
use sqlx_sqlite::SqlitePool;
use tokio::time::sleep;

use self::console::Console;
use self::files::LevelCache;
use self::identity::Worlds;
use self::online::LastPoll;
use self::pace::LastTickTime;
use self::rollbacks::Rollbacks;
use self::saves::Saves;
use self::transcript::Transcript;
use crate::Settings;
use crate::core::call::Call;
use crate::core::events::Events;
use crate::core::supervisor::Supervisor;

/// The length of a game tick.
pub const TICK: Duration = Duration::from_millis(50);

/// A game that answers, and runs no tick in the time of this many, is paused.
const PAUSE_TICKS: u32 = 10;

pub struct GameServer {
    pub console: Arc<Console>,
    pub worlds: Worlds,
    pub backups: backup::Store,
    rcon: Rcon,
    dir: Option<ServerDir>,
    events: Events,
    /// Grows with every command that may have changed the world.
    changes: AtomicU64,
    last_poll: LastPoll,
    last_tick_time: LastTickTime,
    level: Arc<LevelCache>,
    saves: Saves,
    rollbacks: Rollbacks,
    transcript: Transcript,
}

impl GameServer {
    /// Starts connecting, and keeps the link up from then on.
    pub fn connect(
        settings: &Settings,
        db: SqlitePool,
        events: Events,
        loops: &Supervisor,
    ) -> Arc<Self> {
        let (rcon, link) = Rcon::new(settings.server_dir.clone(), settings.rcon.clone());
        loops.repeat("connect to the game", link, |link| link.run().map(Ok).boxed());
        Arc::new(Self {
            console: Arc::default(),
            worlds: Worlds::new(db.clone(), &settings.rcon),
            backups: settings.backups(),
            rcon,
            dir: settings.server_dir.clone(),
            events,
            changes: AtomicU64::new(0),
            last_poll: LastPoll::default(),
            last_tick_time: LastTickTime::default(),
            level: Arc::default(),
            saves: Saves::default(),
            rollbacks: Rollbacks::new(db),
            transcript: Transcript::default(),
        })
    }

    /// Starts polling the game, following its log, and reversing what an earlier run has left.
    pub async fn follow(self: &Arc<Self>, loops: &Supervisor) -> Result<()> {
        // The poll tries again and reports a failure. Until then, nothing is sent to this world.
        _ = self.check_world().await;
        if let Err(problem) = self.world_dir().await
            && self.dir.is_some()
        {
            tracing::warn!("{problem}");
        }
        if let Some(dir) = &self.dir {
            self.console.follow(dir.log_file(), loops).await?;
        }
        loops.repeat("poll the game", self.clone(), |game| game.poll().boxed());
        loops.repeat("reverse its freezes and force-loads", self.clone(), |game| {
            game.run_rollbacks_when_due().boxed()
        });
        Ok(())
    }

    /// The state of the link. This never waits.
    pub fn link(&self) -> LinkStatus {
        self.rcon.status()
    }

    /// Resolves once the first attempt to connect has ended.
    pub async fn wait_for_link(&self) {
        self.rcon.wait_for_first_attempt().await;
    }

    /// Fails at once while the game is down or silent.
    pub fn require_link(&self) -> Result<()> {
        self.link().problem.map_or(Ok(()), Err)
    }

    /// Runs a command of the panel's own that changes nothing.
    pub async fn query(&self, command: Command) -> Result<String> {
        self.execute(command).await
    }

    /// Runs a command of the panel's own that may change the world.
    pub async fn change(&self, command: Command) -> Result<String> {
        let answer = self.execute(command).await;
        self.changes.fetch_add(1, Ordering::Relaxed);
        answer
    }

    /// Runs a command that someone has asked for, and shows it and its reply in the console.
    pub async fn run_for(&self, call: &Call, command: Command) -> Result<String> {
        self.console.add(LineKind::Command, &call.caller.to_string(), command.as_str());
        let answer = self.rcon.execute_while(command, call.waiting()).await;
        self.changes.fetch_add(1, Ordering::Relaxed);
        match &answer {
            Ok(reply) => self.console.add(LineKind::Reply, "", Reply::or_silence(reply)),
            Err(error) => self.console.add(LineKind::Failure, "", &error.message),
        }
        answer
    }

    /// The command for `action`, in the syntax of this server's version.
    pub async fn player_command(&self, action: &PlayerAction) -> Result<Command> {
        Command::for_player(action, self.version().await.map(|it| it.data_version))
    }

    /// What kind of server this is. The link learns that with its first command.
    pub async fn dialect(&self) -> Result<Dialect> {
        if self.rcon.dialect().is_none() {
            self.read_clock().await?;
        }
        let dropped =
            || ErrorCode::RconUnreachable.because("The link to the game has just dropped.");
        self.rcon.dialect().ok_or_else(dropped)
    }

    /// Whether the server turns runs of spaces in a command into one, as Paper does before 1.21.6.
    pub async fn collapses_spaces(&self) -> Result<bool> {
        Ok(self.dialect().await?.is_bukkit && self.data_version().await < 4435)
    }

    pub async fn tick(&self) -> Result<u64> {
        let unreadable = || ErrorCode::UnexpectedReply.because("The game did not say its tick.");
        self.read_clock().await?.ok_or_else(unreadable)
    }

    /// Gives `None` if the reply cannot be read.
    async fn read_clock(&self) -> Result<Option<u64>> {
        Ok(reply::game_time(&self.query(Command::query_game_time()).await?))
    }

    /// Whether time passes. A paused game calls itself running, so only its clock can tell.
    pub async fn tick_state(&self) -> Result<TickState> {
        if let Some(state @ (TickState::Frozen | TickState::Sprinting)) =
            reply::tick_state(&self.query(Command::query_tick()).await?)
        {
            return Ok(state);
        }
        let first = self.tick().await?;
        for _ in 0..PAUSE_TICKS * 2 {
            if self.tick().await? != first {
                return Ok(TickState::Running);
            }
            sleep(TICK / 2).await;
        }
        Ok(TickState::Paused)
    }
}
