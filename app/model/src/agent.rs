//! Agents: their tokens, what they ask of admins, and what they are told of the server.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{
    AgentRole, AuditEntry, BlockBox, BlockPos, DimensionId, EditInfo, Error, Facing, GameVersion,
    RequestId, TokenId, UnixTime,
};

/// The box in which a builder may edit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    /// One corner.
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// The dimension that it is in.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Bounds {
    /// The box.
    pub fn area(&self) -> BlockBox {
        BlockBox::between(self.pos1, self.pos2)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.area(), self.dimension)
    }
}

/// What an admin has allowed one token, beyond its role.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Leave")]
pub struct TokenLimits {
    /// Where a builder may edit. Without bounds, it may not.
    pub bounds: Option<Bounds>,
    /// Whether it may freeze the game for everyone, to sample exact ticks.
    pub may_step: bool,
    /// Whether it may send players messages.
    pub may_tell: bool,
    /// Whether it may change files and run programs on the computers that allow it.
    pub may_program: bool,
}

impl fmt::Display for TokenLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(bounds) = &self.bounds {
            write!(f, ", within {bounds}")?;
        }
        f.write_str(if self.may_step { ", may step" } else { "" })?;
        f.write_str(if self.may_tell { ", may tell players" } else { "" })?;
        f.write_str(if self.may_program { ", may run programs" } else { "" })
    }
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
    /// When it was last used, to the minute.
    pub last_used_at: Option<UnixTime>,
    /// Its bounds, and what else it may do.
    #[serde(rename = "leave")]
    pub limits: TokenLimits,
}

/// What agents are doing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AgentActivity {
    /// Whether an admin has stopped them all.
    pub stopped: bool,
    /// The commands that wait for an admin, oldest first.
    pub requests: Vec<CommandRequest>,
    /// Those that an admin has decided in the last minutes.
    pub decided: Vec<CommandRequest>,
    /// The latest edits, newest first.
    pub edits: Vec<EditInfo>,
    /// Their latest calls, newest first.
    pub calls: Vec<AuditEntry>,
    /// The panel's time.
    pub now: Option<UnixTime>,
}

word_enum!(
    /// How far a request for a command has come.
    RequestState, "a state of a request" {
        /// It waits for an admin.
        Pending = "pending",
        /// An admin said no.
        Denied = "denied",
        /// No admin answered within the hour.
        Expired = "expired",
        /// It was approved and sent, and no reply has been seen.
        Unknown = "unknown",
        /// It was approved, and the game has answered.
        Answered = "answered",
    }
);

/// A command that an agent has asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CommandRequest {
    /// What to ask for its outcome by.
    pub request_id: RequestId,
    /// How far it has come.
    pub state: RequestState,
    /// The command, exactly as it would be sent.
    pub command: String,
    /// The agent's own words.
    pub reason: String,
    /// Who asked.
    pub actor: String,
    /// What the game said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
}

/// Who is online, and where.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PlayerLocations {
    /// How many are online. Some servers cut their list, so this can exceed the players named.
    pub online: usize,
    /// The players.
    pub players: Vec<PlayerLocation>,
}

/// An online player.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PlayerLocation {
    /// Their name.
    pub name: String,
    /// The block that their feet are in, if the game said.
    pub pos: Option<BlockPos>,
    /// Their dimension, if the game said.
    pub dimension: Option<DimensionId>,
    /// The way that they look, if the game said.
    pub facing: Option<Facing>,
}

word_enum!(
    /// Whether time passes in the game.
    TickState, "a state of the game's clock" {
        /// Ticks run as usual.
        Running = "running",
        /// Someone has run `tick freeze`.
        Frozen = "frozen",
        /// Someone has run `tick sprint`.
        Sprinting = "sprinting",
        /// The server has paused itself, as it does while it is empty.
        Paused = "paused",
    }
);

/// What an agent needs to know before it starts.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ServerStatus {
    /// Whether the game answers.
    pub connected: bool,
    /// Whether the game is the demo's simulator, and not a real server.
    pub simulated: bool,
    /// Why it does not answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Error>,
    /// The version that last saved the world.
    pub version: Option<GameVersion>,
    /// Whether time passes.
    #[serde(rename = "pace")]
    pub tick_state: Option<TickState>,
    /// The game tick.
    pub tick: Option<u64>,
    /// The mean milliseconds of a tick. Past 50, the game lags.
    pub tick_ms: Option<f64>,
    /// How many are online.
    pub players_online: Option<usize>,
    /// The dimensions that can be read.
    pub dimensions: Vec<DimensionId>,
    /// Whether a probe is connected.
    pub probe: bool,
    /// Whether the caller may step the game.
    pub may_step: bool,
    /// Where the caller may edit, in words.
    pub may_edit: String,
}
