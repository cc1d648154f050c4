//! Everything that the game thread owns.

mod lists;
mod log;
mod players;
mod saving;

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use self::lists::{List, Lists};
pub use self::players::{MAX_PLAYERS, Player, position};
use crate::blocks::{Property, Registry};
use crate::commands;
use crate::geometry::Pos;
use crate::level::Level;
use crate::mode::{END, Mode, NETHER, OVERWORLD};
use crate::nbt::Compound;
use crate::settings::{Config, Delivery, Faults, Reply, Settings};

pub const TICK: Duration = Duration::from_millis(50);

/// How many of the latest ticks `tick query` reports on.
const TIMED_TICKS: usize = 100;
const EASY: usize = 1;

/// The game's time, and whether it passes.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    /// What `time query gametime` gives.
    pub game_time: i64,
    /// The time of day, which goes on counting past the end of a day.
    pub day_time: i64,
    /// As by `tick freeze`.
    pub is_frozen: bool,
    /// As for being empty. Not even `tick step` then runs a tick.
    pub is_paused: bool,
    pub(crate) steps_left: i64,
}

impl Clock {
    /// Whether the world goes on in the next round of the game loop.
    pub(crate) fn goes_on(&self) -> bool {
        !self.is_paused && (!self.is_frozen || self.steps_left > 0)
    }
}

/// What the server has been through.
#[derive(Debug, Clone, Default)]
pub struct Stats {
    /// Rounds of the game loop, frozen ones too.
    pub ticks: u64,
    /// The longest that commands have kept a tick from starting.
    pub longest_tick_delay: Duration,
    /// How often `save-all flush` has run.
    pub flushes: usize,
    /// How many RCON connections have been accepted.
    pub connections: usize,
    /// How many commands have gone to EssentialsX instead of the game.
    pub plugin_commands: usize,
    pub(crate) tick_times: VecDeque<Duration>,
}

/// The state of a server. On its own it only ticks when told to; a [`Server`](crate::Server) runs one.
pub struct Game {
    /// Speeds, distances and game rules.
    pub settings: Settings,
    /// Ways to misbehave.
    pub faults: Faults,
    /// The game's time.
    pub clock: Clock,
    /// Counts and measurements.
    pub stats: Stats,
    /// Every command that has come over RCON, in order.
    pub commands: Vec<String>,
    /// Bans, operators and the whitelist.
    pub lists: Lists,
    /// As by `save-on` and `save-off`.
    pub is_saving: bool,

    pub(crate) mode: Mode,
    pub(crate) registry: Arc<Registry>,
    pub(crate) levels: [Level; 3],
    pub(crate) players: Vec<Player>,
    pub(crate) storage: HashMap<String, Compound>,
    pub(crate) seed: i64,
    pub(crate) spawn: Pos,
    pub(crate) difficulty: usize,
    dir: PathBuf,
}

impl Game {
    /// Opens the world in the server's folder, or makes one.
    pub fn open(config: &Config) -> std::io::Result<Self> {
        std::fs::create_dir_all(config.dir.join("logs"))?;
        let registry = Arc::new(Registry::new(config.mode.version()));
        let mut game = Self {
            settings: config.settings.clone(),
            faults: Faults::default(),
            clock: Clock::default(),
            stats: Stats::default(),
            commands: Vec::new(),
            lists: Lists::open(&config.dir),
            mode: config.mode,
            levels: [OVERWORLD, NETHER, END].map(|id| Level::new(id, config, registry.clone())),
            registry,
            players: Vec::new(),
            storage: HashMap::new(),
            seed: config.seed,
            spawn: config.spawn,
            difficulty: EASY,
            is_saving: true,
            dir: config.dir.clone(),
        };
        game.log(&format!("Starting minecraft server version {}", config.mode.version().name()));
        game.open_level_dat()?;
        Ok(game)
    }

    /// The overworld.
    pub fn overworld(&mut self) -> &mut Level {
        &mut self.levels[0]
    }

    /// The dimension with this id, such as [`NETHER`].
    pub fn dimension(&mut self, id: &str) -> Option<&mut Level> {
        self.dimension_index(id).map(|index| &mut self.levels[index])
    }

    pub(crate) fn dimension_index(&self, id: &str) -> Option<usize> {
        self.levels.iter().position(|level| level.id == id)
    }

    /// Adds a mod's block, which is a plain cube. The first value of each property is its default.
    pub fn register_block(&mut self, id: &str, properties: &[(&str, &[&str])]) {
        let property = |&(name, values): &(&str, &[&str])| Property {
            name: name.to_owned(),
            values: values.iter().map(|&it| it.to_owned()).collect(),
        };
        self.registry.add_modded(id, properties.iter().map(property).collect());
    }

    /// Runs a command at once and gives its reply. It takes no time, meets no fault, and is not
    /// added to [`Self::commands`].
    pub fn run(&mut self, command: &str) -> String {
        commands::run(self, command).0
    }

    /// Runs a command that has come over RCON. Also gives how long the game is busy with it.
    pub(crate) fn serve(&mut self, command: &str) -> (Reply, Duration) {
        let command = command.strip_prefix('/').unwrap_or(command);
        if self.settings.keeps_history {
            self.commands.push(command.to_owned());
        }
        if let Some(reply) = self.faults.intercept.and_then(|intercept| intercept(command)) {
            return (reply, self.settings.command_time);
        }
        let starts_with = |start: Option<&str>| start.is_some_and(|it| command.starts_with(it));
        let (text, cost) = match starts_with(self.faults.refuses) {
            true => (commands::refusal(command, self.mode), self.settings.command_time),
            false => commands::run(self, command),
        };
        let delivery = if starts_with(self.faults.crashes_on) {
            Delivery::Lost
        } else if self.faults.waits_on.is_some_and(|part| command.contains(part)) {
            Delivery::Held
        } else {
            Delivery::Sent
        };
        (Reply { text, delivery }, cost)
    }

    /// Runs one round of the game loop at once. The world stands still in it if frozen or paused.
    pub fn tick(&mut self) {
        self.stats.ticks += 1;
        self.update_chunk_tickets();
        let clock = &mut self.clock;
        if clock.goes_on() {
            clock.steps_left = (clock.steps_left - 1).max(0);
            clock.game_time += 1;
            clock.day_time += 1;
            for level in &mut self.levels {
                level.tick(clock.game_time, self.settings.random_tick_speed);
            }
        }
        if let Err(error) = self.save_in_background() {
            self.log_error(&format!("Failed to save: {error}"));
        }
        for level in self.levels.iter_mut().filter(|_| !self.settings.keeps_history) {
            level.dropped.clear();
            level.fired.clear();
        }
    }

    pub(crate) fn record_tick_time(&mut self, time: Duration) {
        self.stats.tick_times.truncate(TIMED_TICKS - 1);
        self.stats.tick_times.push_front(time);
    }
}
