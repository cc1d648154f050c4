//! The Minecraft server, as the actions see it.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::SystemTime;

use minecraft::{Command, Rcon, RconOverrides, ServerDir, reply};
use model::{
    ErrorCode, GameVersion, LineKind, Outcome, Pace, Permission, Reply, Result, RunCommand,
    ServerAction,
};
use parking_lot::Mutex;
use tokio::time::sleep;

use crate::action::Permit;
use crate::blocks::TICK;
use crate::console::Console;
use crate::players::bans;
use crate::{Action, blocking};

/// A game that answers, and runs no tick in the time of this many, is paused.
const PAUSE_TICKS: u32 = 10;

pub(crate) struct Game {
    /// For the panel's own queries. What someone asked for goes through [`Permit::command`].
    pub rcon: Rcon,
    pub console: Arc<Console>,
    /// A plugin has replaced `list`, and so probably `give` and `ban` too.
    pub has_command_plugin: AtomicBool,
    dir: Option<ServerDir>,
    changes: AtomicU64,
    /// The version in `level.dat`, and when that file was written.
    version: Mutex<Option<(SystemTime, GameVersion)>>,
}

impl Game {
    pub fn start(dir: Option<ServerDir>, overrides: RconOverrides) -> Self {
        let console = Console::start(dir.as_ref().map(ServerDir::log_file));
        Self {
            rcon: Rcon::start(dir.clone(), overrides),
            console,
            dir,
            changes: AtomicU64::new(0),
            has_command_plugin: AtomicBool::new(false),
            version: Mutex::default(),
        }
    }

    pub fn dir(&self) -> Result<&ServerDir> {
        self.dir.as_ref().ok_or_else(|| {
            ErrorCode::NoServer.because(
                "The panel does not know the server's folder. Start Blockdeck with --server-dir \
                 and the folder that holds server.properties.",
            )
        })
    }

    pub fn world_dir(&self) -> Result<PathBuf> {
        let world = self.dir()?.world_dir()?;
        world.read_dir().map_err(|cause| {
            ErrorCode::NoServer.because(format!(
                "Cannot read the world in {}: {cause}. Check level-name in server.properties, and \
                 that the panel's user may read the folder.",
                world.display()
            ))
        })?;
        Ok(world)
    }

    /// Every page asks, so the file is only decoded when the game has written it anew.
    pub async fn version(&self) -> Option<GameVersion> {
        let world = self.world_dir().ok()?;
        let written = world.join("level.dat").metadata().and_then(|file| file.modified()).ok()?;
        let known = self.version.lock().clone().filter(|(then, _)| *then == written);
        if let Some((_, version)) = known {
            return Some(version);
        }
        let version = blocking(move || world::version(&world)).await.ok()??;
        *self.version.lock() = Some((written, version.clone()));
        Some(version)
    }

    /// Runs a command of the panel's own that may change the world.
    pub async fn change(&self, command: Command) -> Result<String> {
        let answer = self.rcon.execute(command).await;
        self.changes.fetch_add(1, Ordering::Relaxed);
        answer
    }

    pub async fn tick(&self) -> Result<u64> {
        let answer = self.rcon.execute(Command::query_game_time()).await?;
        reply::game_time(&answer)
            .ok_or_else(|| ErrorCode::UnexpectedReply.because("The game did not say its tick."))
    }

    /// Whether time passes. A paused game calls itself running, so only its clock can tell.
    pub async fn pace(&self) -> Result<Pace> {
        if let Some(pace @ (Pace::Frozen | Pace::Sprinting)) =
            reply::pace(&self.rcon.execute(Command::query_tick()).await?)
        {
            return Ok(pace);
        }
        let first = self.tick().await?;
        for _ in 0..PAUSE_TICKS * 2 {
            if self.tick().await? != first {
                return Ok(Pace::Running);
            }
            sleep(TICK / 2).await;
        }
        Ok(Pace::Paused)
    }

    /// Grows with every command that may have changed the world.
    pub fn changes(&self) -> u64 {
        self.changes.load(Ordering::Relaxed)
    }
}

impl Permit<'_> {
    /// Runs a command for the caller, and shows it and its reply in the console.
    pub(crate) async fn command(self, command: Command) -> Result<String> {
        let game = &self.panel.game;
        game.console.say(LineKind::Command, &self.caller.to_string(), command.as_str());
        let answer = game.rcon.execute_while(command, self.waiting.clone()).await;
        game.changes.fetch_add(1, Ordering::Relaxed);
        match &answer {
            Ok(reply) => game.console.say(LineKind::Reply, "", Reply::or_silence(reply)),
            Err(error) => game.console.say(LineKind::Failure, "", &error.message),
        }
        answer
    }
}

impl Action for RunCommand {
    type Output = Reply;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("command".into(), self.command.clone()))
    }

    fn outcome(reply: &Reply) -> (Outcome, Cow<'_, str>) {
        (reply.outcome, reply.reply.as_str().into())
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        let reply = permit.command(Command::typed(&self.command)?).await?;
        if let Some(player) = reply::banned_or_pardoned(&reply) {
            // The command has run, so its reply matters more than a fault here, which is logged.
            _ = bans::forget(&permit.panel.db, player).await;
        }
        Ok(Reply { outcome: reply::outcome(&reply), reply })
    }
}

impl Action for ServerAction {
    type Output = Reply;

    fn permission(&self) -> Permission {
        self.permission()
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("server".into(), Command::for_server(self).to_string()))
    }

    fn outcome(reply: &Reply) -> (Outcome, Cow<'_, str>) {
        RunCommand::outcome(reply)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        let reply = permit.command(Command::for_server(&self)).await?;
        Ok(Reply { outcome: reply::server_outcome(&self, &reply), reply })
    }
}
