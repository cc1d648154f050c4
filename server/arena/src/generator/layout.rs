//! Places walls, holes, ice and crates at random. The solver decides whether the result is
//! solvable.

use model::arena::{Cell, Cells, Ground, Heading, Picture, Room, RoomName};

use crate::rng::Rng;

/// The parts of a room that are fixed before its contents are generated.
pub struct RoomPlan {
    pub name: RoomName,
    /// How many doors lie between it and the first room.
    pub level: u8,
    pub doors: Cells,
    pub start: Cell,
}

/// How many obstacles of each kind a room gets.
struct Difficulty {
    /// These are in a row, and each must be filled with a crate.
    holes_before_gem: usize,
    crates: usize,
    walls: u8,
    stray_holes: u8,
    ice_streaks: u8,
}

impl Difficulty {
    fn for_level(level: u8) -> Self {
        let (holes_before_gem, crates) = match level {
            0 => (0, 1),
            1 | 2 => (1, 1),
            3 | 4 => (1, 2),
            _ => (2, 2),
        };
        let walls = if level == 0 { 10 } else { 5 };
        Self {
            holes_before_gem,
            crates,
            walls,
            stray_holes: 1 + level / 3,
            ice_streaks: level.div_ceil(3),
        }
    }
}

/// The things on a room's floor, and the cells that are still free for more.
struct Floor {
    placed: Vec<(Cell, Ground)>,
    free: Vec<Cell>,
}

impl Floor {
    fn place(&mut self, cell: Cell, ground: Ground) {
        if let Some(index) = self.free.iter().position(|&free| free == cell) {
            self.placed.push((self.free.swap_remove(index), ground));
        }
    }

    /// Puts walls on three sides of the gem, and the holes on the fourth.
    fn enclose_gem(&mut self, gem: Cell, opening: Heading, holes_before_gem: usize) {
        let way = std::iter::successors(Some(gem), |cell| cell.step(opening));
        for (index, cell) in way.clone().take(holes_before_gem + 3).enumerate() {
            self.place(
                cell,
                if (1..=holes_before_gem).contains(&index) { Ground::Hole } else { Ground::Floor },
            );
        }
        let walled = way.take(holes_before_gem.max(1));
        for wall in walled.flat_map(|cell| Heading::ALL.iter().flat_map(move |&it| cell.step(it))) {
            self.place(wall, Ground::Wall);
        }
    }
}

impl RoomPlan {
    pub fn random_room(&self, rng: &mut Rng) -> Room {
        let difficulty = Difficulty::for_level(self.level);
        let mut floor = self.empty_floor();

        let gem = rng.pick(&floor.free);
        let has_space = |heading: &Heading| {
            let way = std::iter::successors(Some(gem), |cell| cell.step(*heading));
            way.take_while(|cell| !cell.is_edge()).count() >= 4
        };
        let openings: Vec<_> = Heading::ALL.iter().copied().filter(has_space).collect();
        floor.enclose_gem(gem, rng.pick(&openings), difficulty.holes_before_gem);

        let mut crates = Cells::default();
        for _ in 0..difficulty.crates {
            // Along a wall, a crate could never be pushed away from it.
            let is_inner = |cell: &Cell| neighbours(*cell).all(|beside| !beside.is_edge());
            let inner: Vec<_> = floor.free.iter().copied().filter(is_inner).collect();
            let cell = rng.pick(&inner);
            floor.place(cell, Ground::Floor);
            crates = crates.with(cell);
        }
        for (count, ground) in
            [(difficulty.walls, Ground::Wall), (difficulty.stray_holes, Ground::Hole)]
        {
            for _ in 0..count {
                floor.place(rng.pick(&floor.free), ground);
            }
        }
        for _ in 0..difficulty.ice_streaks {
            let (first, heading) = (rng.pick(&floor.free), rng.pick(Heading::ALL));
            for cell in std::iter::successors(Some(first), |cell| cell.step(heading)).take(4) {
                floor.place(cell, Ground::Ice);
            }
        }
        self.room(&floor, crates, gem)
    }

    /// A room without obstacles, which is always solvable.
    pub fn empty_room(&self) -> Room {
        let floor = self.empty_floor();
        self.room(&floor, Cells::default(), floor.free[0])
    }

    fn empty_floor(&self) -> Floor {
        let is_beside_door = |cell| neighbours(cell).any(|beside| self.doors.contains(beside));
        let is_free = |&cell: &Cell| !cell.is_edge() && cell != self.start && !is_beside_door(cell);
        Floor { placed: Vec::new(), free: Cell::all().filter(is_free).collect() }
    }

    fn room(&self, floor: &Floor, crates: Cells, gem: Cell) -> Room {
        let ground = |cell| match floor.placed.iter().find(|(placed, _)| *placed == cell) {
            Some(&(_, ground)) => ground,
            None if cell.is_edge() && !self.doors.contains(cell) => Ground::Wall,
            None => Ground::Floor,
        };
        let Picture(rows) = Picture::facing(Heading::North, |cell| ground(cell).glyph());
        let rows = rows.iter().map(String::from_iter).collect();
        Room { name: self.name, rows, crates, gem, start: self.start }
    }
}

fn neighbours(cell: Cell) -> impl Iterator<Item = Cell> {
    Heading::ALL.iter().filter_map(move |&heading| cell.step(heading))
}
