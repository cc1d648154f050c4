//! Talks to a running Minecraft server over RCON, and reads the files in its folder.
//!
//! Invariant: files are only read, because the game owns them.
//! Invariant: a command is sent at most once.

mod command;
mod crash;
mod dialect;
mod face;
mod give;
mod help;
pub mod http_rules;
mod jars;
mod json;
mod lists;
pub mod log;
mod picture;
mod properties;
mod rcon;
pub mod reply;
mod server_dir;

pub use crate::command::Command;
pub use crate::crash::CrashReports;
pub use crate::dialect::Dialect;
pub use crate::face::{face_of_skin, generated_face};
pub use crate::help::next_in_help;
pub use crate::jars::{Icon, Jars, ModItem};
pub use crate::lists::{ListContents, ListEntry, PlayerListFile, read_ip_bans};
pub use crate::picture::{Picture, Pixel};
pub use crate::rcon::{Rcon, RconLink, RconOverrides};
pub use crate::server_dir::ServerDir;
