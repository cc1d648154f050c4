use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::BlockPos;
use crate::text::word_enum;

word_enum!(
    /// Something that a turtle can be told to do.
    #[expect(missing_docs, reason = "each is named for the function of the turtle API")]
    TurtleVerb, "a turtle action" {
        Forward = "forward",
        Back = "back",
        Up = "up",
        Down = "down",
        TurnLeft = "turnLeft",
        TurnRight = "turnRight",
        Dig = "dig",
        DigUp = "digUp",
        DigDown = "digDown",
        Place = "place",
        PlaceUp = "placeUp",
        PlaceDown = "placeDown",
        Inspect = "inspect",
        InspectUp = "inspectUp",
        InspectDown = "inspectDown",
        Drop = "drop",
        DropUp = "dropUp",
        DropDown = "dropDown",
        Suck = "suck",
        SuckUp = "suckUp",
        SuckDown = "suckDown",
        Attack = "attack",
        AttackUp = "attackUp",
        AttackDown = "attackDown",
        EquipLeft = "equipLeft",
        EquipRight = "equipRight",
        /// Burns the whole stack in the selected slot.
        Refuel = "refuel",
        /// Burns one item of it.
        RefuelOne = "refuelOne",
        Select = "select",
        /// Does nothing, and so only reports fuel and inventory.
        Status = "status",
    }
);

/// How many slots a turtle's inventory has, numbered from 1.
pub const TURTLE_SLOTS: u8 = 16;

/// An order for a turtle.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TurtleOrder {
    /// What to do.
    pub action: TurtleVerb,
    /// The slot to select first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<u8>,
}

/// What a turtle says after an order. The panel cannot check any of it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TurtleReport {
    /// Whether it did as told.
    pub ok: bool,
    /// Its own reason why not.
    pub reason: Option<String>,
    /// The id of the block that it inspected.
    pub block: Option<String>,
    /// How many moves it has left, or `None` where turtles need no fuel.
    pub fuel: Option<u32>,
    /// The selected slot.
    pub selected: u8,
    /// The slots that are not empty.
    pub inventory: Vec<TurtleSlot>,
    /// Where it is, if GPS answers there.
    pub position: Option<BlockPos>,
}

impl TurtleReport {
    /// What came of the order, in a few words.
    pub fn summary(&self) -> &str {
        let usual = if self.ok { "Done" } else { "The turtle could not" };
        self.reason.as_deref().or(self.block.as_deref()).unwrap_or(usual)
    }
}

/// One stack in a turtle.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TurtleSlot {
    /// Where it is.
    pub slot: u8,
    /// The item's id.
    pub name: String,
    /// How many.
    pub count: u32,
}
