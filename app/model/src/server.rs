//! The Minecraft server as a whole: its history, and the everyday commands.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{Error, Reason, Result, UnixTime};

/// The version that last saved the world.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GameVersion {
    /// As players know it, such as `1.21.1`.
    pub name: String,
    /// The number of its save format, which only grows.
    pub data_version: i32,
}

impl GameVersion {
    /// The data version of 1.21.1, which is assumed where the world cannot be read.
    pub const ASSUMED: i32 = 3955;

    /// That of 1.18, the oldest version whose blocks and items are known.
    pub const OLDEST: i32 = 2860;

    /// That of 1.21.5, which changed both `give` and `fill`.
    pub const V1_21_5: i32 = 4325;
}

word_enum!(
    /// How far back a chart goes.
    #[derive(Default)]
    Period, "a period" {
        /// A point for each minute.
        #[default]
        Hour = "hour",
        /// A point for each 15 minutes.
        Day = "day",
        /// A point for each hour.
        Week = "week",
    }
);

impl Period {
    /// Its length, and the length of one of its points, in seconds.
    pub fn seconds(self) -> (i64, i64) {
        match self {
            Self::Hour => (3600, 60),
            Self::Day => (86_400, 900),
            Self::Week => (7 * 86_400, 3600),
        }
    }
}

/// One stretch of time in which the game answered. There is no point for one in which it did not.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HistoryPoint {
    /// When the stretch began.
    pub at: UnixTime,
    /// The mean time per tick, in milliseconds. Games before 1.20.3 do not tell.
    pub tick_ms: Option<f64>,
    /// The longest of the tick times that the mean is made of.
    pub tick_ms_max: Option<f64>,
    /// The most players who were online.
    pub players: u32,
}

/// How the server is at this moment.
#[derive(Debug, Clone, Default)]
pub struct Vitals {
    /// The mean time per tick, in milliseconds, as the game last said.
    pub tick_ms: Option<f64>,
    /// The disk that the world is on.
    pub disk: Option<DiskSpace>,
}

/// The room on a disk, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DiskSpace {
    /// What is left for ordinary users.
    pub free: u64,
    /// Its size.
    pub total: u64,
}

/// Something in the log that an admin wants to see at a glance.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogEvent {
    /// What kind of thing it is.
    pub kind: LogEventKind,
    /// The time of day, as the log has it.
    pub time: String,
    /// The first line of the entry.
    pub text: String,
}

word_enum!(
    /// What a [`LogEvent`] is.
    #[expect(missing_docs, reason = "each name says it all")]
    LogEventKind, "a kind of event" { Join = "join", Leave = "leave", Death = "death", Error = "error", }
);

word_enum!(
    /// The last word of `/api/server/{action}`.
    #[expect(missing_docs, reason = "each names a `ServerAction`")]
    ServerVerb, "a server action" {
        Save = "save",
        Time = "time",
        Weather = "weather",
        Difficulty = "difficulty",
        Broadcast = "broadcast",
    }
);

/// One of the quick actions.
#[derive(Debug, Clone)]
pub enum ServerAction {
    /// Starts a save, without blocking the game.
    Save,
    /// Sets the time of day.
    Time(TimeOfDay),
    /// Sets the weather.
    Weather(Weather),
    /// Sets the difficulty.
    Difficulty(Difficulty),
    /// Says something to everyone.
    Broadcast(Reason),
}

impl ServerAction {
    /// The action for `verb`, if the value fits it.
    pub fn new(verb: ServerVerb, value: &str) -> Result<Self> {
        Ok(match verb {
            ServerVerb::Save => Self::Save,
            ServerVerb::Time => Self::Time(value.parse()?),
            ServerVerb::Weather => Self::Weather(value.parse()?),
            ServerVerb::Difficulty => Self::Difficulty(value.parse()?),
            ServerVerb::Broadcast if value.trim().is_empty() => {
                return Err(Error::invalid("The message is empty."));
            }
            ServerVerb::Broadcast => Self::Broadcast(value.parse()?),
        })
    }

    /// The command that does this.
    pub fn command(&self) -> String {
        match self {
            Self::Save => "save-all".to_owned(),
            Self::Time(time) => format!("time set {time}"),
            Self::Weather(weather) => format!("weather {weather}"),
            Self::Difficulty(difficulty) => format!("difficulty {difficulty}"),
            Self::Broadcast(message) => format!("say {message}"),
        }
    }
}

word_enum!(
    /// A time of day that the game has a name for.
    #[expect(missing_docs, reason = "each name says it all")]
    TimeOfDay, "a time of day" { Day = "day", Noon = "noon", Night = "night", Midnight = "midnight", }
);

word_enum!(
    /// A kind of weather.
    #[expect(missing_docs, reason = "each name says it all")]
    Weather, "a kind of weather" { Clear = "clear", Rain = "rain", Thunder = "thunder", }
);

word_enum!(
    /// How hard the game is.
    #[expect(missing_docs, reason = "each name says it all")]
    Difficulty, "a difficulty" { Peaceful = "peaceful", Easy = "easy", Normal = "normal", Hard = "hard", }
);
