//! The simulated server, with its world built and its players moving.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use simulator::{Config, Game, Server};
use tokio::sync::oneshot;
use tokio::time::{MissedTickBehavior, interval};

use crate::players::{self, Players};
use crate::world;

/// A longer log replaces the previous one, so that the two together stay under twice this.
const MAX_LOG_BYTES: u64 = 1024 * 1024;

/// Once a minute, so that the players' files follow what they do.
const AUTOSAVE_TICKS: u64 = 1200;

/// What a tick takes for each player who is online.
const TICK_TIME_PER_PLAYER: Duration = Duration::from_millis(3);

pub struct DemoGame {
    server: Server,
    players: Players,
    log: PathBuf,
    /// Closes when the game's thread ends.
    thread_ended: oneshot::Receiver<()>,
}

impl DemoGame {
    /// Starts a server in `dir`, builds its world, lets the first players join, and saves it all.
    pub fn start(dir: &Path) -> Result<Self> {
        let mut config = Config::new(dir, &crate::random_text());
        (config.seed, config.terrain) = (world::SEED, Arc::new(world::terrain::column));
        config.spawn = [0, world::village::FLOOR, 0];
        config.settings.keeps_history = false;
        config.settings.broadcast_rcon_to_ops = false;
        config.settings.autosave_ticks = AUTOSAVE_TICKS;
        let server = Server::start(config)?;

        let players = {
            let game = &mut *server.game();
            world::build(game).context("Cannot build the world")?;
            let players = Players::introduce(game).context("Cannot add the players")?;
            game.flush().context("Cannot save the world")?;
            players
        };
        let (thread_alive, thread_ended) = oneshot::channel();
        // The game's thread owns its hooks, so this sender is dropped with it.
        server.on_tick(move || _ = &thread_alive);
        Ok(Self { server, players, log: dir.join("logs/latest.log"), thread_ended })
    }

    /// Plays the players' parts. It only returns if the game fails.
    pub async fn play(&mut self) -> Result<()> {
        let mut turns = interval(players::TURN);
        turns.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = turns.tick() => self.take_turn()?,
                _ = &mut self.thread_ended => bail!("The simulator has crashed, so the demo ends."),
            }
        }
    }

    fn take_turn(&mut self) -> Result<()> {
        let game = &mut *self.server.game();
        // A stepped watch is then exact, with nobody building in it.
        if !game.clock.is_frozen {
            self.players.take_turn(game)?;
        }
        game.settings.busy_time = TICK_TIME_PER_PLAYER * game.players().len() as u32;
        rotate_if_long(&self.log).context("Cannot put the game's log aside")
    }
}

fn rotate_if_long(log: &Path) -> std::io::Result<()> {
    if log.metadata().is_ok_and(|it| it.len() > MAX_LOG_BYTES) {
        fs::rename(log, log.with_file_name("previous.log"))?;
    }
    Ok(())
}

/// Runs a command, whose reply has to start with `success`.
pub fn run_command(game: &mut Game, command: &str, success: &str) -> Result<()> {
    let reply = game.run(command);
    ensure!(reply.starts_with(success), "`{command}` failed: {reply}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_log_is_put_aside() {
        let dir = tempfile::tempdir().unwrap();
        let log = dir.path().join("latest.log");
        for (length, stays) in [(MAX_LOG_BYTES, true), (MAX_LOG_BYTES + 1, false)] {
            fs::File::create(&log).unwrap().set_len(length).unwrap();
            rotate_if_long(&log).unwrap();
            assert_eq!(log.exists(), stays);
        }
    }
}
