//! The declarations of the actions, one file for each feature. `panel` has their handlers.
//!
//! An action whose result only the server can hold, such as an open terminal, is declared there.

mod accounts;
mod agents;
mod alerts;
mod backups;
mod blocks;
mod blueprints;
mod building;
mod computers;
mod console;
mod crash_reports;
mod edits;
mod faces;
mod gear;
mod items;
mod log_search;
mod map;
mod players;
mod programs;
mod restores;
mod schedules;
mod search;
mod sockets;
mod status;
mod terminals;
mod tokens;
mod world_page;

pub use self::accounts::*;
pub use self::agents::*;
pub use self::alerts::*;
pub use self::backups::*;
pub use self::blocks::*;
pub use self::blueprints::*;
pub use self::building::*;
pub use self::computers::*;
pub use self::console::*;
pub use self::crash_reports::*;
pub use self::edits::*;
pub use self::faces::*;
pub use self::gear::*;
pub use self::items::*;
pub use self::log_search::*;
pub use self::map::*;
pub use self::players::*;
pub use self::programs::*;
pub use self::restores::*;
pub use self::schedules::*;
pub use self::search::*;
pub use self::sockets::*;
pub use self::status::*;
pub use self::terminals::*;
pub use self::tokens::*;
pub use self::world_page::*;
