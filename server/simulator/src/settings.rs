//! What a server starts with, and what can be changed while it runs.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::geometry::Pos;
use crate::mode::Mode;

/// A run of one block in a column of a new chunk.
#[derive(Debug, Clone)]
pub struct Layer {
    /// The block, as a command names it.
    pub block: &'static str,
    /// The values of y that it fills.
    pub heights: RangeInclusive<i32>,
}

/// Gives the layers of the column at x and z. A later layer replaces an earlier one.
pub type Terrain = Arc<dyn Fn(i32, i32) -> Vec<Layer> + Send + Sync>;

/// What a server starts with.
#[derive(Clone)]
pub struct Config {
    /// The server's folder. A world that is already in its `world` folder is used.
    pub dir: PathBuf,
    /// The kind of server.
    pub mode: Mode,
    /// The RCON port on 127.0.0.1, or 0 for any free one.
    pub port: u16,
    /// The RCON password.
    pub password: String,
    /// The seed of a new world, and of everything random.
    pub seed: i64,
    /// The spawn point of a new world.
    pub spawn: Pos,
    /// What new chunks hold, in every dimension.
    pub terrain: Terrain,
    /// The first values of [`Game::settings`](crate::Game::settings).
    pub settings: Settings,
}

impl Config {
    /// Vanilla 1.21.1 on a free port, where new chunks have a floor of stone at y = 0.
    pub fn new(dir: impl Into<PathBuf>, password: &str) -> Self {
        Self {
            dir: dir.into(),
            mode: Mode::default(),
            port: 0,
            password: password.to_owned(),
            seed: 0,
            spawn: [0, 1, 0],
            terrain: Arc::new(|_, _| vec![Layer { block: "stone", heights: 0..=0 }]),
            settings: Settings::default(),
        }
    }
}

/// How fast the server is and what it keeps loaded. A change holds from the next tick or command.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The part of each tick's 50 ms in which no command runs.
    pub busy_time: Duration,
    /// What any command takes.
    pub command_time: Duration,
    /// What a command takes for each block that it compares.
    pub compare_time: Duration,
    /// What a command takes for each block that it changes.
    pub change_time: Duration,
    /// How long `save-all flush` stops the game.
    pub flush_time: Duration,
    /// How many ticks a queued write of a chunk takes to reach its region file.
    pub write_delay_ticks: u64,
    /// How many ticks pass between autosaves.
    pub autosave_ticks: u64,
    /// The radius in chunks that a player keeps ticking, or `None` if players load nothing.
    pub view_distance: Option<u8>,
    /// How many rings of chunks around the ticking ones are loaded but do not tick. Commands work in
    /// them and their files can be stale, yet `execute if loaded` fails.
    pub border_chunks: u8,
    /// The game rule `commandModificationBlockLimit`.
    pub fill_limit: i32,
    /// The game rule `randomTickSpeed`, which decides how soon leaves decay.
    pub random_tick_speed: i32,
    /// Whether commands that change something are echoed to the log.
    pub broadcast_rcon_to_ops: bool,
    /// Whether `logs/latest.log` is written.
    pub writes_log: bool,
    /// Whether commands, drops and firings are remembered. These lists grow without limit.
    pub keeps_history: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            busy_time: Duration::from_millis(20),
            command_time: Duration::from_micros(100),
            compare_time: Duration::from_nanos(50),
            change_time: Duration::from_micros(3),
            flush_time: Duration::from_secs(1),
            write_delay_ticks: 3,
            autosave_ticks: 6000,
            view_distance: Some(2),
            border_chunks: 2,
            fill_limit: 32_768,
            random_tick_speed: 3,
            broadcast_rcon_to_ops: true,
            writes_log: true,
            keeps_history: true,
        }
    }
}

impl Settings {
    /// Makes ticks, commands and saves take no longer than simulating them does.
    pub fn remove_delays(&mut self) {
        self.busy_time = Duration::ZERO;
        self.command_time = Duration::ZERO;
        self.compare_time = Duration::ZERO;
        self.change_time = Duration::ZERO;
        self.flush_time = Duration::ZERO;
    }
}

/// Ways to make the server misbehave. All are off at first.
#[derive(Default)]
pub struct Faults {
    /// How long each read of a socket is put off, as by a pause of the JVM.
    pub read_delay: Duration,
    /// A command that starts so is refused and not run, as by a plugin.
    pub refuses: Option<&'static str>,
    /// The link drops after running a command that starts so.
    pub crashes_on: Option<&'static str>,
    /// The reply to a command that holds this waits for [`Server::release`](crate::Server::release).
    pub waits_on: Option<&'static str>,
    /// `save-all` fails.
    pub disk_is_full: bool,
    /// Runs at each `save-all`, before the game writes anything.
    pub on_flush: Option<Box<dyn FnMut() + Send>>,
    /// Sees each RCON command first, and can answer in the game's place.
    pub intercept: Option<fn(&str) -> Option<Reply>>,
}

/// The answer to an RCON command.
#[derive(Debug, Clone)]
pub struct Reply {
    /// The messages, with nothing between them.
    pub text: String,
    /// What becomes of them.
    pub delivery: Delivery,
}

/// What becomes of a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// It is sent at once.
    Sent,
    /// It is sent after [`Server::release`](crate::Server::release).
    Held,
    /// The connection is closed instead.
    Lost,
}
