//! Runs, and the groups that they form.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::as_text;
use crate::text::word_enum;
use crate::{Error, Result, UnixTime, quoted};

/// Defines an id that is written as a word and a number, so that no kind passes for another.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $word:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub i64);

        as_text!($name);

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                parse_id(text, $word).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $word, self.0)
            }
        }
    };
}

fn parse_id(text: &str, word: &str) -> Result<i64> {
    text.strip_prefix(word).unwrap_or(text).parse().map_err(|_| {
        Error::invalid(format!("{} is not such an id. Write it like {word}12.", quoted(text)))
    })
}

id!(
    /// Names a run, as in `run-12`.
    RunId, "run-"
);
id!(
    /// Names runs that were created together, as in `group-3`.
    GroupId, "group-"
);
id!(
    /// Names a seat within its group, from `seat-1` on.
    EntryId, "seat-"
);
id!(
    /// Names a request to resume a run.
    ResumeId, "request-"
);

word_enum!(
    /// How runs belong together.
    Mode, "a mode" {
        /// One run by itself.
        Single = "single",
        /// Several runs on the same world and budget.
        Concurrent = "concurrent",
        /// The same, with a ranking at the end.
        Competition = "competition",
    }
);

word_enum!(
    /// How far a run has come.
    RunState, "a run's state" {
        /// Its seat is free.
        Waiting = "waiting",
        /// An agent has claimed it.
        Running = "running",
        /// It takes no more actions.
        Ended = "ended",
    }
);

word_enum!(
    /// Why a run ended.
    EndReason, "a reason to end" {
        /// The last gem was taken.
        Solved = "solved",
        /// All its actions were used.
        Budget = "budget",
        /// Its time was up.
        Deadline = "deadline",
        /// An admin cancelled it.
        Cancelled = "cancelled",
        /// Its stored game could not be read.
        Error = "error",
    }
);

impl EndReason {
    /// The reason, in words for people.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Solved => "every gem collected",
            Self::Budget => "out of actions",
            Self::Deadline => "out of time",
            Self::Cancelled => "cancelled",
            Self::Error => "stopped by an error",
        }
    }
}

/// One agent's attempt at a world.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    /// Its id.
    pub run_id: RunId,
    /// Its group, unless it is single.
    pub group_id: Option<GroupId>,
    /// Its seat in that group.
    pub entry_id: Option<EntryId>,
    /// How it belongs to other runs.
    pub mode: Mode,
    /// How far it has come.
    pub state: RunState,
    /// Why it ended.
    pub end_reason: Option<EndReason>,
    /// What the agent calls itself. Nobody checks this.
    pub model_name: Option<String>,
    /// What its MCP client calls itself.
    pub harness: Option<String>,
    /// What its world was generated from.
    pub seed: u64,
    /// How many actions it has taken.
    pub actions: u32,
    /// How many it may take.
    pub max_actions: u32,
    /// How long it may last, from its start.
    pub time_limit_seconds: Option<u32>,
    /// How many gems it has.
    pub gems: u32,
    /// How many the world holds, one in each room.
    pub total_gems: u32,
    /// The number of the action that took its latest gem, which breaks ties.
    pub last_gem_action: Option<u32>,
    /// How many rooms it has visited.
    pub rooms: u32,
    /// How often it has fallen into a hole.
    pub deaths: u32,
    /// Its place in a settled competition. Equal results share one.
    pub rank: Option<u32>,
    /// Whether it is one of the ranked runs.
    #[serde(default)]
    pub ranked: bool,
    /// Whether its agent's lease has lapsed. No spectator would hear of a change, so only pages get it.
    #[serde(skip)]
    pub is_abandoned: bool,
    /// How many controllers have held its lease.
    pub epoch: u32,
    /// When it was created.
    pub created_at: UnixTime,
    /// When it was claimed.
    pub started_at: Option<UnixTime>,
    /// When it ended.
    pub ended_at: Option<UnixTime>,
}

impl Run {
    /// How long it may still last at `now`, if it is under way and has a limit.
    pub fn seconds_left(&self, now: UnixTime) -> Option<u64> {
        let limit = self.time_limit_seconds.filter(|_| self.state == RunState::Running)?;
        Some((self.started_at?.0 + i64::from(limit) - now.0).max(0).unsigned_abs())
    }
}

/// Runs on the same world and budget.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    /// Its id.
    pub group_id: GroupId,
    /// Whether it is ranked.
    pub mode: Mode,
    /// When its last run ended, and its ranking was fixed.
    pub settled_at: Option<UnixTime>,
    /// Its runs, seat by seat.
    pub runs: Vec<Run>,
}

/// The seats that were made.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CreatedRuns {
    /// The runs, in the order in which they are claimed.
    pub run_ids: Vec<RunId>,
    /// Their group, unless there is a single run.
    pub group_id: Option<GroupId>,
}

/// An agent's request to take a run over.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ResumeRequest {
    /// Its id.
    pub request_id: ResumeId,
    /// The run.
    pub run: Run,
    /// Whose credentials asked.
    pub caller: String,
    /// What the asking MCP client calls itself.
    pub harness: String,
    /// When it asked.
    pub asked_at: UnixTime,
    /// Whether the run's present controller still holds a live lease.
    pub controller_alive: bool,
}

/// What an adapter's heartbeat learns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
#[schemars(rename = "Pulse")]
pub enum LeaseState {
    /// It controls a run, and its lease is renewed.
    Attached,
    /// Its request to resume one has no answer yet.
    PendingApproval,
    /// It has neither, so there is no point in going on.
    Detached,
}
