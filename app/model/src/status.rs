use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, GameVersion, WorldId, counted};

/// What the panel is attached to, and what is wrong where it is not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Status {
    /// The panel's version.
    pub version: String,
    /// Whether the game is the demo's simulator, and not a real server.
    pub simulated: bool,
    /// The RCON link.
    pub minecraft: LinkStatus,
    /// The version that last saved the world, where that can be read.
    pub game_version: Option<GameVersion>,
    /// The folder of the saved world.
    pub world: PathStatus,
    /// The game's log file.
    pub log: PathStatus,
    /// The tmux socket behind the terminals.
    pub terminals: PathStatus,
    /// The system user whom the terminals run as, where they can run.
    pub session_user: Option<String>,
    /// Whether that is the panel's own user, so that a shell amounts to admin rights.
    pub shells_are_admin: bool,
    /// What is going wrong in the background, such as a ban that cannot be lifted.
    pub warnings: Vec<String>,
    /// Other worlds that this data folder has served, and still holds records for.
    pub held_worlds: Vec<HeldWorld>,
}

/// The state of the RCON link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LinkStatus {
    /// Whether the game is connected and answers.
    pub connected: bool,
    /// Where RCON is, while the link is up.
    pub address: Option<String>,
    /// Why `connected` is false.
    pub problem: Option<Error>,
    /// For how many seconds the game has not answered, once that is long enough to matter.
    pub unanswered_seconds: Option<u64>,
}

/// A world that is not the current one. Its records wait until it returns or is adopted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct HeldWorld {
    /// What `blockdeck world adopt` takes.
    pub id: WorldId,
    /// Its folder, or its RCON address if the panel was given no folder.
    pub location: String,
    /// How many of its edits can be undone.
    pub edits: usize,
    /// How many gives wait for its players.
    pub gifts: usize,
    /// How many of its bans have an end.
    pub timed_bans: usize,
    /// How many builders have bounds in it.
    pub bounds: usize,
    /// How many freezes and force-loaded chunks the panel has yet to reverse in it.
    pub rollbacks: usize,
    /// How many visits of its players are recorded.
    pub visits: usize,
}

impl HeldWorld {
    /// What is held, such as `2 undo records, 1 timed ban`. Empty if nothing is.
    pub fn contents(&self) -> String {
        let counts = [
            (self.edits, "undo record"),
            (self.gifts, "stored give"),
            (self.timed_bans, "timed ban"),
            (self.bounds, "building area"),
            (self.rollbacks, "clean-up command"),
            (self.visits, "player visit"),
        ];
        let held = counts.into_iter().filter(|&(count, _)| count > 0);
        held.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
    }

    /// Tells an admin what is held.
    pub fn summary(&self) -> String {
        format!(
            "This data folder has served another world, at {}. The panel holds these for that \
             world, and does not apply them here: {}.",
            self.location,
            self.contents()
        )
    }

    /// The same, with the command that adopts it.
    pub fn explanation(&self) -> String {
        let (summary, id) = (self.summary(), self.id);
        format!(
            "{summary} If it is the same world and has only moved, run `blockdeck world adopt {id}`."
        )
    }
}

/// Something on disk that the panel relies on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Part")]
pub struct PathStatus {
    /// Where it is, if it is usable.
    pub path: Option<String>,
    /// Why it is not usable.
    pub problem: Option<Error>,
}

impl From<crate::Result<std::path::PathBuf>> for PathStatus {
    fn from(found: crate::Result<std::path::PathBuf>) -> Self {
        match found {
            Ok(path) => Self { path: Some(path.display().to_string()), problem: None },
            Err(problem) => Self { path: None, problem: Some(problem) },
        }
    }
}

/// What `blockdeck doctor` found of one outside part.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The part.
    pub part: &'static str,
    /// How it is.
    pub health: Health,
    /// What was found, and the fix if it needs one.
    pub text: String,
}

/// How an outside part is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Health {
    /// It works.
    Good,
    /// It works, or is not needed, but the admin should know something.
    Note,
    /// It does not work.
    Broken,
}
