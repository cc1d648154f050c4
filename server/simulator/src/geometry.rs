//! Positions, directions and boxes.

use std::array;

/// The x, y and z of a block.
pub type Pos = [i32; 3];
/// The x and z of a chunk.
pub type ChunkPos = (i32, i32);

pub fn chunk_of([x, _, z]: Pos) -> ChunkPos {
    (x >> 4, z >> 4)
}

pub fn block_containing(point: [f64; 3]) -> Pos {
    point.map(|it| it.floor() as i32)
}

/// The square of chunks that are at most `radius` from `center`.
pub fn chunks_around((x, z): ChunkPos, radius: i32) -> impl Iterator<Item = ChunkPos> {
    (-radius..=radius).flat_map(move |dx| (-radius..=radius).map(move |dz| (x + dx, z + dz)))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Down,
    Up,
    North,
    South,
    West,
    East,
}

use Direction::{Down, East, North, South, Up, West};

impl Direction {
    pub const ALL: [Self; 6] = [Down, Up, North, South, West, East];
    pub const HORIZONTAL: [Self; 4] = [North, East, South, West];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["down", "up", "north", "south", "west", "east"][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// A quarter turn, as seen from above.
    pub fn clockwise(self) -> Self {
        [Down, Up, East, West, North, South][self as usize]
    }

    /// The index in a position of the coordinate that this direction changes.
    pub fn axis(self) -> usize {
        [1, 2, 0][self as usize / 2]
    }

    pub fn is_horizontal(self) -> bool {
        !matches!(self, Down | Up)
    }
}

pub trait Step: Sized {
    fn steps(self, direction: Direction, count: i32) -> Self;

    fn step(self, direction: Direction) -> Self {
        self.steps(direction, 1)
    }
}

impl Step for Pos {
    fn steps(mut self, direction: Direction, count: i32) -> Self {
        self[direction.axis()] +=
            if matches!(direction, Up | South | East) { count } else { -count };
        self
    }
}

/// A box of blocks, with both corners included.
#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub min: Pos,
    pub max: Pos,
}

impl Area {
    pub fn between(a: Pos, b: Pos) -> Self {
        Self { min: array::from_fn(|i| a[i].min(b[i])), max: array::from_fn(|i| a[i].max(b[i])) }
    }

    pub fn volume(self) -> i64 {
        (0..3).map(|i| i64::from(self.max[i] - self.min[i]) + 1).fold(1, i64::saturating_mul)
    }

    /// In the game's order: x changes fastest, then y, then z.
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        let along = move |i: usize| self.min[i]..=self.max[i];
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
    }

    pub fn is_on_surface(self, pos: Pos) -> bool {
        (0..3).any(|i| pos[i] == self.min[i] || pos[i] == self.max[i])
    }
}
