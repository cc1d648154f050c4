//! Where things are: rooms in a world, and cells in a room.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::as_text;
use crate::text::word_enum;
use crate::{Error, Result, quoted};

/// The cells along a side of a room, its outer wall included.
pub const ROOM_SIZE: u8 = 9;
const LAST: u8 = ROOM_SIZE - 1;

word_enum!(
    /// A direction in the world.
    Heading, "a heading" {
        /// Towards row A.
        North = "north",
        /// Away from column A.
        East = "east",
        /// Away from row A.
        South = "south",
        /// Towards column A.
        West = "west",
    }
);

impl Heading {
    /// The heading after so many quarter turns to the right.
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    fn step(self, x: u8, y: u8) -> Option<(u8, u8)> {
        let (east, south) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        Some((x.checked_add_signed(east)?, y.checked_add_signed(south)?))
    }
}

/// A room's name: `CxD` is in column C and row D.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoomName {
    column: u8,
    row: u8,
}

as_text!(RoomName);

impl RoomName {
    /// The room in the north-west corner.
    pub const FIRST: Self = Self { column: 0, row: 0 };

    /// The room at this place, counted from zero, if letters can name it.
    pub fn new(column: u8, row: u8) -> Option<Self> {
        (column < 26 && row < 26).then_some(Self { column, row })
    }

    /// Its column and its row.
    pub fn place(self) -> (u8, u8) {
        (self.column, self.row)
    }

    /// The name of the room beside it.
    pub fn neighbour(self, heading: Heading) -> Option<Self> {
        heading.step(self.column, self.row).and_then(|(column, row)| Self::new(column, row))
    }
}

impl FromStr for RoomName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let index = |letter: &u8| letter.to_ascii_uppercase().wrapping_sub(b'A');
        let name = match text.as_bytes() {
            [column, b'x' | b'X', row] => Self::new(index(column), index(row)),
            _ => None,
        };
        name.ok_or_else(|| {
            Error::invalid(format!("{} is not a room's name. Write it like CxD.", quoted(text)))
        })
    }
}

impl fmt::Display for RoomName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", char::from(b'A' + self.column), char::from(b'A' + self.row))
    }
}

/// A square of a room. In JSON, `[x, y]` from the north-west corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "[u8; 2]", into = "[u8; 2]")]
pub struct Cell {
    x: u8,
    y: u8,
}

impl Cell {
    /// The middle of a room.
    pub const CENTRE: Self = Self { x: LAST / 2, y: LAST / 2 };

    /// The cell at this place, if that is in the room.
    pub fn new(x: u8, y: u8) -> Option<Self> {
        (x < ROOM_SIZE && y < ROOM_SIZE).then_some(Self { x, y })
    }

    /// Every cell, row by row.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map_while(Self::from_index)
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> u8 {
        self.y * ROOM_SIZE + self.x
    }

    /// The cell with this [`Self::index`].
    pub fn from_index(index: u8) -> Option<Self> {
        Self::new(index % ROOM_SIZE, index / ROOM_SIZE)
    }

    /// Its x and its y.
    pub fn place(self) -> (u8, u8) {
        (self.x, self.y)
    }

    /// The cell beside it, unless that is outside the room.
    pub fn step(self, heading: Heading) -> Option<Self> {
        let (x, y) = heading.step(self.x, self.y)?;
        Self::new(x, y)
    }

    /// Whether it is in the line of the outer wall.
    pub fn is_edge(self) -> bool {
        self.x == 0 || self.y == 0 || self.x == LAST || self.y == LAST
    }

    /// The cell of the next room that touches this one, which is on the edge towards `heading`.
    pub fn across(self, heading: Heading) -> Self {
        match heading {
            Heading::North | Heading::South => Self { y: LAST - self.y, ..self },
            Heading::East | Heading::West => Self { x: LAST - self.x, ..self },
        }
    }

    /// Where it appears in a picture of the room that has `yaw` at the top.
    pub fn seen_facing(self, yaw: Heading) -> Self {
        (0..yaw as u8).fold(self, |Self { x, y }, _| Self { x: y, y: LAST - x })
    }
}

impl TryFrom<[u8; 2]> for Cell {
    type Error = &'static str;

    fn try_from([x, y]: [u8; 2]) -> Result<Self, Self::Error> {
        Self::new(x, y).ok_or("a cell is outside its room")
    }
}

impl From<Cell> for [u8; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

/// A set of cells. In JSON, a list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Vec<Cell>", into = "Vec<Cell>")]
pub struct Cells(u128);

impl Cells {
    /// Whether `cell` is one of them.
    pub fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.index() & 1 == 1
    }

    /// The same set, with `cell`.
    pub fn with(self, cell: Cell) -> Self {
        Self(self.0 | 1 << cell.index())
    }

    /// The same set, without `cell`.
    pub fn without(self, cell: Cell) -> Self {
        Self(self.0 & !(1 << cell.index()))
    }

    /// Its cells, row by row.
    pub fn iter(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let first = Cell::from_index(self.0.trailing_zeros() as u8)?;
            self = self.without(first);
            Some(first)
        })
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<Vec<Cell>> for Cells {
    fn from(cells: Vec<Cell>) -> Self {
        cells.into_iter().collect()
    }
}

impl From<Cells> for Vec<Cell> {
    fn from(cells: Cells) -> Self {
        cells.iter().collect()
    }
}
