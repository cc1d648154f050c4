use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::UnixTime;

/// What the game's list says of a ban.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Ban {
    /// The reason that was given for it.
    pub reason: String,
    /// Who made it. `Rcon` is the panel or another tool, where the audit log does not say more.
    pub source: String,
    /// When it was made.
    pub created_at: Option<UnixTime>,
    /// When the game will lift it by itself.
    pub expires_at: Option<UnixTime>,
}

/// An entry of `banned-ips.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct IpBan {
    /// The address.
    pub ip: String,
    /// The reason that was given for the ban.
    #[serde(default)]
    pub reason: String,
    /// When the game will lift it by itself.
    pub expires_at: Option<UnixTime>,
}
