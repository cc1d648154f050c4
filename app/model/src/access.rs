use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;

/// Something that a caller may or may not do. Every action needs exactly one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// See the status, the players and the catalog.
    View,
    /// Read the console.
    ReadConsole,
    /// Kick, ban, pardon and whitelist.
    Moderate,
    /// Read blocks and entities.
    ReadWorld,
    /// Place blocks, and undo that.
    EditWorld,
    /// Read the game's log, without addresses or anyone's commands.
    ReadLog,
    /// Ask an admin to run a command.
    RequestCommand,
    /// Sample blocks for the panel, as a command computer.
    ServeAsProbe,
    /// Play in the arena.
    PlayArena,
    /// List and open terminals, within the caller's grants.
    UseTerminals,
    /// Download the program that in-game computers run.
    FetchSetup,
    /// Trade a pairing code for a computer's token.
    Pair,
    /// Take remote-control orders, as a turtle.
    ServeAsTurtle,
    /// Everything else, from raw commands to tokens.
    Administer,
}

word_enum!(
    /// What a person with an account may do.
    Role, "a role" {
        /// Everything.
        Admin = "admin",
        /// See, and keep order among players.
        Moderator = "moderator",
        /// Only see.
        Viewer = "viewer",
    }
);

impl Role {
    /// Whether this role carries `permission`.
    pub fn allows(self, permission: Permission) -> bool {
        use Permission::*;
        match self {
            Self::Admin => !matches!(permission, Pair | ServeAsProbe | ServeAsTurtle),
            Self::Moderator => {
                matches!(permission, View | ReadWorld | ReadConsole | ReadLog | Moderate)
            }
            Self::Viewer => matches!(permission, View | ReadWorld),
        }
    }
}

word_enum!(
    /// What an agent's token may do.
    AgentRole, "an agent role" {
        /// Reads the world.
        Observer = "observer",
        /// Also edits it, inside its bounds.
        Builder = "builder",
        /// Plays in the arena, and nothing else.
        Contestant = "contestant",
    }
);

impl AgentRole {
    /// Whether this role carries `permission`.
    pub fn allows(self, permission: Permission) -> bool {
        use Permission::*;
        match self {
            Self::Observer => matches!(permission, ReadWorld | ReadLog | RequestCommand),
            Self::Builder => permission == EditWorld || Self::Observer.allows(permission),
            Self::Contestant => permission == PlayArena,
        }
    }
}

/// Whole seconds since 1970.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct UnixTime(pub i64);

impl UnixTime {
    /// Says how long before `now` this was, such as `3 minutes ago`.
    pub fn ago(self, now: Self) -> String {
        let seconds = now.0.saturating_sub(self.0);
        let (count, unit) = match seconds {
            ..2 => return "just now".to_owned(),
            2..120 => (seconds, "seconds"),
            120..7200 => (seconds / 60, "minutes"),
            7200..172_800 => (seconds / 3600, "hours"),
            _ => (seconds / 86_400, "days"),
        };
        format!("{count} {unit} ago")
    }
}
