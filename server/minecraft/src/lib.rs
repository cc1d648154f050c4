//! Talks to a running Minecraft server over RCON, and reads the files in its folder.
//!
//! Invariant: files are only read, because the game owns them.
//! Invariant: a command is sent at most once.

mod command;
mod crash;
mod dialect;
mod give;
pub mod http_rules;
mod jars;
mod json;
mod lists;
pub mod log;
mod properties;
mod rcon;
pub mod reply;
mod server_dir;

pub use crate::command::Command;
pub use crate::crash::CrashReports;
pub use crate::dialect::Dialect;
pub use crate::jars::{Jars, ModItem};
pub use crate::lists::{ListContents, ListEntry, PlayerListFile, read_ip_bans};
pub use crate::rcon::{Rcon, RconLink, RconOverrides};
pub use crate::server_dir::ServerDir;
