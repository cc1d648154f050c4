//! Work that the panel does at set times.

mod repeat;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::repeat::*;
use crate::text::word_enum;
use crate::{Label, Reason, ScheduleId, UnixTime, length_of_time};

/// What a schedule does, and when.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SchedulePlan {
    /// What to call it.
    pub name: Label,
    /// When it runs: minute, hour, day of the month, month and day of the week, such as `30 4 * * *`.
    pub cron: String,
    /// The time zone of `cron`, such as `Europe/Madrid`.
    pub zone: String,
    /// What it does.
    pub task: ScheduledTask,
    /// When a run is left out.
    #[serde(default)]
    pub condition: ScheduleCondition,
    /// Whether something starts the server again when it stops. A task that stops it needs this.
    #[serde(default)]
    pub restarts_itself: bool,
}

/// What a schedule does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum ScheduledTask {
    /// Runs console commands in order, until one is refused.
    Commands {
        /// The commands.
        commands: Vec<String>,
    },
    /// Says something to everyone.
    Broadcast {
        /// What to say.
        message: Reason,
    },
    /// Backs up the world.
    Backup,
    /// Warns the players, and then runs `stop`.
    Restart {
        /// How long the players are warned for, from the scheduled time on.
        countdown_seconds: u32,
    },
}

impl ScheduledTask {
    /// Whether it stops the server.
    pub fn stops_server(&self) -> bool {
        match self {
            Self::Commands { commands } => commands.iter().any(|it| is_stop(it)),
            other => matches!(other, Self::Restart { .. }),
        }
    }

    /// What it does, in a few words.
    pub fn summary(&self) -> String {
        match self {
            Self::Commands { commands } => format!("Run: {}", commands.join("; ")),
            Self::Broadcast { message } => format!("Say: {message}"),
            Self::Backup => "Back up the world".to_owned(),
            Self::Restart { countdown_seconds: 0 } => "Restart with no countdown".to_owned(),
            Self::Restart { countdown_seconds } => {
                format!(
                    "Restart after a countdown of {}",
                    length_of_time((*countdown_seconds).into())
                )
            }
        }
    }
}

/// Whether `command` stops the server. Paper's `restart` does, unless it has been given a script.
pub fn is_stop(command: &str) -> bool {
    let first_word = command.split_whitespace().next().unwrap_or_default();
    let name = first_word.rsplit([':', '/']).next().unwrap_or_default();
    ["stop", "restart"].iter().any(|it| name.eq_ignore_ascii_case(it))
}

word_enum!(
    /// What has to be so for a schedule to run.
    #[derive(Default)]
    ScheduleCondition, "a condition" {
        /// Nothing.
        #[default]
        Always = "always",
        /// Nobody is online.
        Empty = "empty",
        /// Someone has been online since it last ran.
        Played = "played",
    }
);

/// A schedule, with its next runs and its latest ones.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Schedule {
    /// What the routes under `/api/schedules` take.
    pub id: ScheduleId,
    /// What it does, and when.
    pub plan: SchedulePlan,
    /// The account whose rights it has, unless that has been removed.
    pub owner: Option<String>,
    /// Whether an admin has paused it.
    pub paused: bool,
    /// Its next three runs.
    pub next_runs: Vec<UnixTime>,
    /// Its latest runs, newest first.
    pub history: Vec<ScheduleRun>,
}

/// One run of a schedule.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ScheduleRun {
    /// When it was due.
    pub due_at: UnixTime,
    /// What came of it.
    pub state: ScheduleRunState,
    /// The reason, or the game's last reply.
    pub detail: String,
}

word_enum!(
    /// What came of one run of a schedule.
    ScheduleRunState, "a state of a run" {
        /// It is under way.
        Running = "running",
        /// It did its work.
        Done = "done",
        /// Its condition did not hold, or an admin called it off.
        Skipped = "skipped",
        /// The panel was not running at that time.
        Missed = "missed",
        /// It ended with an error, or the panel stopped meanwhile.
        Failed = "failed",
    }
);
