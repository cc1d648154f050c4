mod wording;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::wording::actions_worded;
use crate::UnixTime;
use crate::text::word_enum;

word_enum!(
    /// The way by which a request reached the panel.
    #[schemars(rename = "Door")]
    Transport, "a transport" {
        /// A page of the dashboard, or one of its forms.
        Page = "page",
        /// The JSON API or a socket.
        Api = "api",
        /// An MCP tool.
        Mcp = "mcp",
        /// The `blockdeck` command, on the panel's own machine.
        Cli = "cli",
        /// The panel did it by itself, such as lifting a ban whose time was up.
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
    #[serde(rename = "door")]
    pub transport: Transport,
    /// The action's name, such as `player.ban`.
    pub action: String,
    /// What it was applied to.
    pub detail: String,
    /// How it ended.
    pub outcome: Outcome,
    /// The start of the game's reply, or the error.
    pub result: String,
}
