//! Scatters things over a room. Whether that can be solved is for the solver to say.

use model::arena::{Cell, Cells, Ground, Heading, Picture, Room, RoomName};

use crate::dice::Dice;

/// What is settled about a room before it is furnished.
pub struct Plan {
    pub name: RoomName,
    /// How many doors lie between it and the first room.
    pub level: u8,
    pub doors: Cells,
    pub start: Cell,
}

/// How much of each thing a room gets.
struct Recipe {
    /// The holes in a row before the gem. Each takes a crate.
    moat: usize,
    crates: usize,
    walls: u8,
    stray_holes: u8,
    ice_streaks: u8,
}

impl Recipe {
    fn for_level(level: u8) -> Self {
        let (moat, crates) = match level {
            0 => (0, 1),
            1 | 2 => (1, 1),
            3 | 4 => (1, 2),
            _ => (2, 2),
        };
        let walls = if level == 0 { 10 } else { 5 };
        Self { moat, crates, walls, stray_holes: 1 + level / 3, ice_streaks: level.div_ceil(3) }
    }
}

/// The things on a room's floor, and the cells that are still free for more.
struct Floor {
    laid: Vec<(Cell, Ground)>,
    free: Vec<Cell>,
}

impl Floor {
    fn lay(&mut self, cell: Cell, ground: Ground) {
        if let Some(index) = self.free.iter().position(|&free| free == cell) {
            self.laid.push((self.free.swap_remove(index), ground));
        }
    }

    /// Walls the gem in on three sides, with the moat on the fourth.
    fn lay_vault(&mut self, gem: Cell, opening: Heading, moat: usize) {
        let way = std::iter::successors(Some(gem), |cell| cell.step(opening));
        for (index, cell) in way.clone().take(moat + 3).enumerate() {
            self.lay(cell, if (1..=moat).contains(&index) { Ground::Hole } else { Ground::Floor });
        }
        let walled = way.take(moat.max(1));
        for wall in walled.flat_map(|cell| Heading::ALL.iter().flat_map(move |&it| cell.step(it))) {
            self.lay(wall, Ground::Wall);
        }
    }
}

impl Plan {
    pub fn draft(&self, dice: &mut Dice) -> Room {
        let recipe = Recipe::for_level(self.level);
        let mut floor = self.empty_floor();

        let gem = dice.pick(&floor.free);
        let roomy = |heading: &Heading| {
            let way = std::iter::successors(Some(gem), |cell| cell.step(*heading));
            way.take_while(|cell| !cell.is_edge()).count() >= 4
        };
        let openings: Vec<_> = Heading::ALL.iter().copied().filter(roomy).collect();
        floor.lay_vault(gem, dice.pick(&openings), recipe.moat);

        let mut crates = Cells::default();
        for _ in 0..recipe.crates {
            // Along a wall, a crate could never be pushed away from it.
            let is_inner = |cell: &Cell| neighbours(*cell).all(|beside| !beside.is_edge());
            let inner: Vec<_> = floor.free.iter().copied().filter(is_inner).collect();
            let cell = dice.pick(&inner);
            floor.lay(cell, Ground::Floor);
            crates = crates.with(cell);
        }
        for (count, ground) in [(recipe.walls, Ground::Wall), (recipe.stray_holes, Ground::Hole)] {
            for _ in 0..count {
                floor.lay(dice.pick(&floor.free), ground);
            }
        }
        for _ in 0..recipe.ice_streaks {
            let (first, heading) = (dice.pick(&floor.free), dice.pick(Heading::ALL));
            for cell in std::iter::successors(Some(first), |cell| cell.step(heading)).take(4) {
                floor.lay(cell, Ground::Ice);
            }
        }
        self.room(&floor, crates, gem)
    }

    /// A room with nothing in the way, which needs no proof.
    pub fn bare(&self) -> Room {
        let floor = self.empty_floor();
        self.room(&floor, Cells::default(), floor.free[0])
    }

    fn empty_floor(&self) -> Floor {
        let is_doorstep = |cell| neighbours(cell).any(|beside| self.doors.contains(beside));
        let is_free = |&cell: &Cell| !cell.is_edge() && cell != self.start && !is_doorstep(cell);
        Floor { laid: Vec::new(), free: Cell::all().filter(is_free).collect() }
    }

    fn room(&self, floor: &Floor, crates: Cells, gem: Cell) -> Room {
        let ground = |cell| match floor.laid.iter().find(|(laid, _)| *laid == cell) {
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
