use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, GameVersion};

/// What the panel is attached to, and what is wrong where it is not.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Status {
    /// The panel's version.
    pub version: String,
    /// The RCON link.
    pub minecraft: LinkStatus,
    /// The version that last saved the world, where that can be read.
    pub game_version: Option<GameVersion>,
    /// The folder of the saved world.
    pub world: Part,
    /// The game's log file.
    pub log: Part,
    /// The tmux socket behind the terminals.
    pub terminals: Part,
    /// The system user whom the terminals run as, where they can run.
    pub session_user: Option<String>,
    /// Whether that is the panel's own user, so that a shell amounts to admin rights.
    pub shells_are_admin: bool,
}

/// The state of the RCON link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LinkStatus {
    /// Whether commands can be sent right now.
    pub connected: bool,
    /// Where RCON is, while connected.
    pub address: Option<String>,
    /// Why not, while not connected.
    pub problem: Option<Error>,
}

/// Something on disk that the panel relies on.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Part {
    /// Where it is, if it is usable.
    pub path: Option<String>,
    /// Why it is not usable.
    pub problem: Option<Error>,
}

impl From<crate::Result<std::path::PathBuf>> for Part {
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
