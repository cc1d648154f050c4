use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::UnixTime;
use crate::text::word_enum;

word_enum!(
    /// The way by which a request reached the panel.
    Door, "a door" {
        /// A page of the dashboard, or one of its forms.
        Page = "page",
        /// The JSON API or a socket.
        Api = "api",
        /// An MCP tool.
        Mcp = "mcp",
        /// The `blockdeck` command, on the panel's own machine.
        Cli = "cli",
        /// None: the panel did it by itself, when its time had come.
        Timer = "timer",
    }
);

word_enum!(
    /// How an action ended.
    Outcome, "an outcome" {
        /// It took effect.
        Done = "done",
        /// The game answered, in words that tell neither success nor failure.
        Answered = "answered",
        /// The player is offline, and gets it when they join.
        Stored = "stored",
        /// The game said no.
        Refused = "refused",
        /// The caller was not allowed to.
        Denied = "denied",
        /// It did not run.
        Failed = "failed",
        /// It began, and its end was never seen.
        Unknown = "unknown",
    }
);

/// One row of the audit log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AuditEntry {
    /// Grows with time.
    pub id: i64,
    /// When the action began.
    pub at: UnixTime,
    /// Who asked.
    pub actor: String,
    /// How they asked.
    pub door: Door,
    /// The action's name, such as `player.ban`.
    pub action: String,
    /// What it was applied to.
    pub detail: String,
    /// How it ended.
    pub outcome: Outcome,
    /// The start of the game's reply, or the error.
    pub result: String,
}

/// Asks for one page of the audit log, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListAudit {
    /// Lists only entries whose actor's name holds this, in any letter case.
    pub actor: String,
    /// Lists only entries whose action's name holds this, in any letter case.
    pub action: String,
    /// Lists only entries from this time on.
    pub since: Option<UnixTime>,
    /// Lists only entries from before this time.
    pub until: Option<UnixTime>,
    /// Lists only entries older than the one with this id.
    pub before: Option<i64>,
}

impl ListAudit {
    /// Entries on a full page.
    pub const PAGE_SIZE: usize = 100;
}
