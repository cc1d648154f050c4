//! What `/api/events` tells an open page.

use serde::{Deserialize, Serialize};

use crate::LinkStatus;
use crate::text::word_enum;

word_enum!(
    /// Something that a page may want to fetch again.
    Topic, "a topic" {
        /// Who is online.
        Players = "players",
        /// An audited action has begun or ended, so any list may have changed.
        Actions = "actions",
        /// A run of the arena.
        Arena = "arena",
        /// A job has come further, or has ended.
        Jobs = "jobs",
        /// Where players are, while someone has the map open.
        Positions = "positions",
    }
);

/// One message of `/api/events`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The state of the game and the panel. It is sent first, and again whenever it changes.
    Health(ServerHealth),
    /// Something has changed.
    Changed(Topic),
}

/// The part of the status that every page shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ServerHealth {
    /// The RCON link.
    pub minecraft: LinkStatus,
    /// What is going wrong in the background.
    pub warnings: Vec<String>,
}
