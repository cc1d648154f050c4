use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Label;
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
            Self::Admin => !matches!(permission, Pair | ServeAsTurtle),
            Self::Moderator => matches!(permission, View | ReadWorld | ReadConsole | Moderate),
            Self::Viewer => matches!(permission, View | ReadWorld),
        }
    }
}

word_enum!(
    /// What an agent's token may do.
    AgentRole, "an agent role" {
        /// Reads the world.
        Observer = "observer",
        /// Reads the world, and is reserved for editing it.
        Builder = "builder",
        /// Plays in the arena, and nothing else.
        Contestant = "contestant",
    }
);

impl AgentRole {
    /// Whether this role carries `permission`.
    pub fn allows(self, permission: Permission) -> bool {
        match self {
            Self::Observer | Self::Builder => permission == Permission::ReadWorld,
            Self::Contestant => permission == Permission::PlayArena,
        }
    }
}

/// Names an agent's token without revealing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TokenId(pub i64);

/// Asks for a new agent token.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateToken {
    /// Who the token is for; the audit log shows it.
    pub name: Label,
    /// What the token may do.
    pub role: AgentRole,
}

/// A token at the one moment when its secret is known.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct IssuedToken<Id> {
    /// Names the token's holder from now on.
    pub id: Id,
    /// The secret. Only its hash is stored.
    pub token: String,
}

/// An agent's token, without its secret.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TokenInfo {
    /// What `DELETE /api/tokens/{id}` takes.
    pub id: TokenId,
    /// Who the token is for.
    pub name: String,
    /// What the token may do.
    pub role: AgentRole,
    /// When it was made.
    pub created_at: UnixTime,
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
