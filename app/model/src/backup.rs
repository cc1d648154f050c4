//! Backups of the world, and the earlier versions of players' files.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    BackupId, DiskSpace, Error, Job, Outcome, Result, ReturnId, SavedPlayer, SlotItem, UnixTime,
};

/// One backup. The backup folder keeps this as JSON, so later releases must go on reading it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BackupInfo {
    /// What reads, diffs and restores take.
    pub id: BackupId,
    /// The moment that it shows.
    pub at: UnixTime,
    /// What an admin has called it.
    pub label: String,
    /// Whether it is kept for good.
    pub pinned: bool,
    /// How many bytes its files have.
    pub size: u64,
    /// How many bytes it has added to the backup folder.
    pub added_size: u64,
    /// The version that had last saved the world.
    pub game_version: Option<String>,
    /// The seed, which tells it from a backup of an earlier world. Only admins are told.
    pub seed: Option<String>,
    /// What is missing from it, or in doubt.
    pub warnings: Vec<String>,
}

/// How the backups are doing.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct BackupStatus {
    /// Whether one is made each hour in which someone has played.
    pub enabled: bool,
    /// Where they are kept.
    pub folder: String,
    /// How many bytes they take.
    pub size: u64,
    /// Before the first backup, how many it is likely to take.
    pub likely_size: Option<u64>,
    /// The room on the folder's disk.
    pub disk: Option<DiskSpace>,
    /// Whether that is also the world's disk, so that both would be lost together.
    pub shares_disk: bool,
    /// The backup or the check that is under way, or else the last one.
    pub job: Option<Job>,
}

/// Names an earlier version of a player's file. As text, `v12` or `b3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub enum Moment {
    /// One that the panel kept when the game wrote it.
    Version(i64),
    /// The one in a backup.
    Backup(BackupId),
}

impl FromStr for Moment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_at_checked(1).and_then(|(kind, number)| Some((kind, number.parse().ok()?)))
        {
            Some(("v", number)) => Ok(Self::Version(number)),
            Some(("b", number)) => Ok(Self::Backup(BackupId(number))),
            _ => Err(Error::invalid("A moment is written like v12, or like b3 for backup 3.")),
        }
    }
}

impl TryFrom<String> for Moment {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.to_string()
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(number) => write!(f, "v{number}"),
            Self::Backup(id) => write!(f, "b{id}"),
        }
    }
}

/// A player's past.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct GearHistory {
    /// The moments that can be looked at, newest first.
    pub moments: Vec<MomentInfo>,
    /// The one that was asked for.
    pub shown: Option<PastGear>,
    /// The stacks that are being given back to them, or have been.
    pub returns: Vec<GearReturn>,
}

/// One point of a player's timeline.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MomentInfo {
    /// What names it.
    pub moment: Moment,
    /// When it was.
    pub at: UnixTime,
    /// Whether they died between this version and the next.
    pub died_after: bool,
}

/// What a player had at one moment.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PastGear {
    /// Which moment.
    pub moment: Moment,
    /// Their file then.
    pub saved: SavedPlayer,
    /// The stacks that they lack by their last saved file, each with the slot that it was in.
    pub missing: Vec<(String, SlotItem)>,
}

/// One stack that is given back.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct GearReturn {
    /// What cancels it.
    pub id: ReturnId,
    /// What it is.
    pub what: String,
    /// `stored` until it is `done`, `refused`, or `unknown` because the game's reply was lost.
    pub state: Outcome,
    /// What it waits for, or why it was refused.
    pub detail: String,
    /// When it was ordered.
    pub at: UnixTime,
}
