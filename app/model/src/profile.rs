//! All that is known of one player.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{GameMode, Gift, Player, UnixTime};

/// One player's page.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    /// Who they are, and which lists they are on.
    #[serde(flatten)]
    pub player: Player,
    /// Their state when the game last saved them.
    pub saved: Option<SavedPlayer>,
    /// Why there is no such state.
    pub why_not_saved: Option<String>,
    /// How long they have played, by the game's own statistics.
    pub play_seconds: Option<u64>,
    /// The last visits that the panel saw, newest first.
    pub visits: Vec<PlayerVisit>,
    /// When their ban ends, if the panel is to lift it.
    pub ban_ends_at: Option<UnixTime>,
    /// What is waiting for them.
    pub gifts: Vec<Gift>,
}

/// A stretch of time in which a player was online.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct PlayerVisit {
    /// When they were first seen.
    pub joined_at: UnixTime,
    /// When they were last seen.
    pub last_seen: UnixTime,
}

/// What is in a player's file.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedPlayer {
    /// When the game wrote it.
    pub saved_at: UnixTime,
    /// Where they stood.
    pub position: [f64; 3],
    /// In which dimension.
    pub dimension: String,
    /// Out of 20.
    pub health: f32,
    /// Out of 20.
    pub food: i32,
    /// Their experience level.
    pub level: i32,
    /// How they play.
    pub game_mode: Option<GameMode>,
    /// Slots 0 to 8 are the hotbar, and 9 to 35 the rest.
    pub inventory: Vec<SlotItem>,
    /// Slots 0 to 3 are head to feet, and 4 the off hand.
    pub equipment: Vec<SlotItem>,
    /// Slots 0 to 26.
    pub ender_chest: Vec<SlotItem>,
}

/// What is in one slot.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SlotItem {
    /// Which slot.
    pub slot: u8,
    /// The item's id.
    pub id: String,
    /// Whether `/api/icons/{id}` has a picture of it.
    pub has_icon: bool,
    /// How many.
    pub count: i64,
    /// The name that a player gave it.
    pub custom_name: Option<String>,
    /// The id and the level of each enchantment.
    pub enchantments: Vec<(String, i64)>,
}
