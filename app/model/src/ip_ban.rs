use std::net::Ipv4Addr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Reason;

/// An entry of `banned-ips.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct IpBan {
    /// The address.
    pub ip: String,
    /// Why.
    #[serde(default)]
    pub reason: String,
}

/// Asks to ban an address. The game's `ban-ip` cannot read an IPv6 one.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BanIp {
    /// The address.
    pub ip: Ipv4Addr,
    /// Why.
    pub reason: Option<Reason>,
}

/// Asks to lift the ban of an address.
#[derive(Debug, Clone, Copy)]
pub struct PardonIp(pub Ipv4Addr);
