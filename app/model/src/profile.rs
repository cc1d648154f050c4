//! All that is known of one player.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Ban, GameMode, Gift, Player, UnixTime};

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
    /// The last visits that the panel saw, newest first.
    pub visits: Vec<PlayerVisit>,
    /// What the game's list says of their ban.
    pub ban: Option<Ban>,
    /// When their ban ends, if the panel or the game is to lift it.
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
    /// What is in slots that mods add.
    pub mod_slots: Vec<ModSlots>,
}

/// Stacks that a mod keeps with a player, such as rings or a backpack.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ModSlots {
    /// The key under which the player's file has them, such as `curios:inventory`.
    pub name: String,
    /// The stacks. Their slots are the mod's own, and can repeat.
    pub items: Vec<SlotItem>,
}

impl SavedPlayer {
    /// Every stack that is directly in one of their slots.
    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut SlotItem> {
        let of_mods = self.mod_slots.iter_mut().map(|slots| &mut slots.items);
        let own = [&mut self.inventory, &mut self.equipment, &mut self.ender_chest];
        own.into_iter().chain(of_mods).flatten()
    }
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
    /// The lines of text under its name.
    pub lore: Vec<String>,
    /// How much of its durability is used up.
    pub damage: i64,
    /// Which potion, map or book it is. Those share their ids.
    #[serde(skip)]
    pub variant: Option<String>,
    /// What it holds, if it is a shulker box, a bundle or a mod's bag.
    pub contents: Vec<SlotItem>,
}
