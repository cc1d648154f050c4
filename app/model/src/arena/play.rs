//! What a player can do, and what comes of it.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Heading, RoomName, Scene, as_text};
use crate::text::word_enum;
use crate::{Error, Result, quoted};

word_enum!(
    /// How far above the floor the camera is.
    Pitch, "a pitch" {
        /// Sees the room, and the doors of all visited rooms.
        Overhead = "overhead",
        /// Sees the room.
        High = "high",
        /// Sees half of the room ahead, and misses one cell behind what is tall.
        Middle = "middle",
        /// Sees the room ahead, and misses two cells behind what is tall.
        Low = "low",
    }
);

/// How the player looks at the room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Camera {
    /// The heading that is up in the view.
    pub yaw: Heading,
    /// How steeply it looks down.
    pub pitch: Pitch,
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: Heading::North, pitch: Pitch::High }
    }
}

word_enum!(
    /// A direction in the view, in the order of quarter turns to the right.
    Direction, "a direction" {
        /// Where the camera faces.
        Up = "up",
        /// To its right.
        Right = "right",
        /// Towards it.
        Down = "down",
        /// To its left.
        Left = "left",
    }
);

impl Camera {
    /// Where `direction` leads in the world.
    pub fn heading(self, direction: Direction) -> Heading {
        self.yaw.turned(direction as usize)
    }

    /// Where `heading` points in the view.
    pub fn direction(self, heading: Heading) -> Direction {
        Direction::ALL[(4 + heading as usize - self.yaw as usize) % 4]
    }
}

/// One action of a run. As text, the name of its tool, such as `up` or `go_to_level CxD`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameAction {
    /// Walks one cell, or pushes a crate.
    Move(Direction),
    /// Turns the camera, or raises or lowers it.
    RotateCamera(Direction),
    /// Takes back the last change to the board.
    Undo,
    /// Puts the room back as it was found.
    Reset,
    /// Goes to a room that has been visited.
    GoToLevel(RoomName),
}

as_text!(GameAction);

impl FromStr for GameAction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let direction = |word| Direction::ALL.iter().copied().find(|it| it.as_str() == word);
        let action = match text.trim() {
            "undo" => Some(Self::Undo),
            "reset" => Some(Self::Reset),
            word => match (word.strip_prefix("go_to_level"), word.strip_prefix("rotate_camera_")) {
                (Some(room), _) => Some(Self::GoToLevel(room.trim_matches([' ', ':']).parse()?)),
                (_, Some(way)) => direction(way).map(Self::RotateCamera),
                _ => direction(word).map(Self::Move),
            },
        };
        action.ok_or_else(|| {
            Error::invalid(format!(
                "{} is not an action. Use up, down, left, right, rotate_camera_up (or _down, \
                 _left, _right), undo, reset, or go_to_level with a room, as in go_to_level CxD.",
                quoted(text)
            ))
        })
    }
}

impl fmt::Display for GameAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(direction) => direction.fmt(f),
            Self::RotateCamera(direction) => write!(f, "rotate_camera_{direction}"),
            Self::Undo => f.write_str("undo"),
            Self::Reset => f.write_str("reset"),
            Self::GoToLevel(room) => write!(f, "go_to_level {room}"),
        }
    }
}

word_enum!(
    /// What came of an action.
    Effect, "an outcome" {
        /// The player walked one cell.
        Moved = "moved",
        /// The player crossed ice.
        Slid = "slid",
        /// A crate moved.
        Pushed = "pushed",
        /// A crate filled a hole.
        Filled = "filled_hole",
        /// The player took a gem.
        Gem = "collected_gem",
        /// The player came into a room.
        Entered = "entered_room",
        /// The player fell into a hole.
        Died = "died",
        /// Something was in the way.
        Blocked = "blocked",
        /// The camera moved.
        Rotated = "rotated",
        /// A change was taken back.
        Undone = "undone",
        /// The room is as it was found.
        Reset = "reset",
        /// There was nothing to undo or to reset, or the camera could go no further.
        Unchanged = "unchanged",
    }
);

/// One recorded action.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// Its place in the run, from 1.
    pub number: u32,
    /// How long after the run's start it came.
    pub elapsed_ms: u64,
    /// What the player did.
    pub action: GameAction,
    /// What came of it.
    pub outcome: Effect,
    /// How it left things.
    pub scene: Scene,
}

/// A room that the player has been in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Discovery {
    /// The room.
    pub room: RoomName,
    /// The number of the action that first led there.
    pub entered_at: u32,
    /// The number of the action that took its gem.
    pub gem_at: Option<u32>,
}

impl Discovery {
    /// Whether its gem had been taken once `actions` actions were done.
    pub fn has_gem_by(&self, actions: u32) -> bool {
        self.gem_at.is_some_and(|number| number <= actions)
    }
}
