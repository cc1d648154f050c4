//! A world as it is made, and a room as play leaves it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Camera, Cell, Cells, Heading, ROOM_SIZE, RoomName};
use crate::text::word_enum;
use crate::{Error, Result};

/// A grid of rooms. Play begins in `AxA`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct World {
    /// Row by row.
    pub rooms: Vec<Room>,
}

impl World {
    /// The room of that name.
    pub fn room(&self, name: RoomName) -> Result<&Room> {
        self.rooms.iter().find(|room| room.name == name).ok_or_else(|| {
            let last = self.rooms.last().map_or(RoomName::FIRST, |room| room.name);
            Error::invalid(format!("There is no room {name}. The rooms go from AxA to {last}."))
        })
    }

    /// What there is to see before the first action.
    pub fn opening(&self) -> Result<Scene> {
        self.room(RoomName::FIRST).map(Room::opening)
    }
}

word_enum!(
    /// What a cell is made of.
    Ground, "a kind of ground" {
        /// Stops everything.
        Wall = "wall",
        /// Plain floor.
        Floor = "floor",
        /// What moves onto it slides on.
        Ice = "ice",
        /// Kills the player, and swallows a crate.
        Hole = "hole",
        /// A hole with a crate in it, as good as floor.
        Filled = "filled_hole",
    }
);

impl Ground {
    /// Its character in a room's rows and in a view.
    pub fn glyph(self) -> char {
        ['#', '.', '~', 'O', '='][self as usize]
    }
}

/// A room as it is found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Room {
    /// Its place in the world.
    pub name: RoomName,
    /// The ground from north to south: `#` wall, `.` floor, `~` ice, `O` hole.
    pub rows: Vec<String>,
    /// Where the crates stand.
    pub crates: Cells,
    /// Where its one gem lies.
    pub gem: Cell,
    /// Where `go_to_level` arrives.
    pub start: Cell,
}

impl Room {
    /// The ground at `cell`, once the holes in `filled` have been filled.
    pub fn ground(&self, cell: Cell, filled: Cells) -> Ground {
        let (x, y) = cell.place();
        match self.rows.get(usize::from(y)).and_then(|row| row.as_bytes().get(usize::from(x))) {
            Some(b'.') => Ground::Floor,
            Some(b'~') => Ground::Ice,
            Some(b'O') if filled.contains(cell) => Ground::Filled,
            Some(b'O') => Ground::Hole,
            _ => Ground::Wall,
        }
    }

    /// The gaps in its outer wall, each with the way out.
    pub fn doors(&self) -> impl Iterator<Item = (Heading, Cell)> {
        let is_gap =
            |cell: &Cell| cell.is_edge() && self.ground(*cell, Cells::default()) != Ground::Wall;
        Cell::all().filter(is_gap).filter_map(|cell| {
            Some((*Heading::ALL.iter().find(|&&out| cell.step(out).is_none())?, cell))
        })
    }

    /// The room as one finds it who comes in at `entrance`.
    pub fn entered_at(&self, entrance: Cell) -> Board {
        let (crates, filled) = (self.crates, Cells::default());
        Board { room: self.name, entrance, player: entrance, crates, filled }
    }

    /// What one sees who arrives at its start.
    pub fn opening(&self) -> Scene {
        Scene { board: self.entered_at(self.start), camera: Camera::default(), gem: true }
    }

    /// Whether the player lies in a hole.
    pub fn has_killed(&self, board: &Board) -> bool {
        self.ground(board.player, board.filled) == Ground::Hole
    }

    /// The character for what stands or lies at `cell`, the player aside.
    pub fn glyph(&self, scene: &Scene, cell: Cell) -> char {
        let ground = self.ground(cell, scene.board.filled);
        match (scene.board.crates.contains(cell), scene.gem && cell == self.gem) {
            (true, true) => 'X',
            (true, false) if ground == Ground::Ice => 'c',
            (true, false) => 'C',
            (false, true) => 'G',
            (false, false) => ground.glyph(),
        }
    }

    /// All of `scene` as text, with the camera's yaw at the top.
    pub fn picture(&self, scene: &Scene) -> Picture {
        let player = scene.board.player;
        Picture::facing(
            scene.camera.yaw,
            |it| if it == player { '@' } else { self.glyph(scene, it) },
        )
    }
}

/// A character for each cell, row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Picture(pub [[char; ROOM_SIZE as usize]; ROOM_SIZE as usize]);

impl Picture {
    /// Draws each cell, with `yaw` at the top.
    pub fn facing(yaw: Heading, glyph: impl Fn(Cell) -> char) -> Self {
        let mut picture = Self(Default::default());
        for cell in Cell::all() {
            let (x, y) = cell.seen_facing(yaw).place();
            picture.0[usize::from(y)][usize::from(x)] = glyph(cell);
        }
        picture
    }

    /// Its rows. Spaces keep the cells square on a screen, and apart in a model's tokens.
    pub fn rows(&self) -> Vec<String> {
        self.0.iter().map(|row| row.map(String::from).join(" ")).collect()
    }
}

/// All that moves in the player's room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Board {
    /// Which room it is.
    pub room: RoomName,
    /// Where the player came in, and where `reset` returns to.
    pub entrance: Cell,
    /// Where the player is.
    pub player: Cell,
    /// Where the crates are.
    pub crates: Cells,
    /// The holes that hold a crate.
    pub filled: Cells,
}

/// With the world, all that it takes to draw one moment of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    /// The room.
    pub board: Board,
    /// How the player looks at it.
    pub camera: Camera,
    /// Whether its gem is still there.
    pub gem: bool,
}
