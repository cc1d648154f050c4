use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An entry of `banned-ips.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct IpBan {
    /// The address.
    pub ip: String,
    /// The reason that was given for the ban.
    #[serde(default)]
    pub reason: String,
}
