//! A house with a door to the south, windows, a gabled roof, and some furniture.

use anyhow::Result;
use simulator::{Game, Pos};

use super::blocks::{fill, place_chest, place_sign};
use crate::item::Item;

/// How far each wall is from the middle.
const REACH: i32 = 3;
const WALL_HEIGHT: i32 = 3;

pub struct House {
    /// The block of air on the middle of its floor.
    pub middle: Pos,
    /// The wood of its walls and its door.
    pub wood: &'static str,
    /// The stairs and slabs of its roof, such as `brick`.
    pub roof: &'static str,
    pub sign: [&'static str; 4],
    pub chest: &'static [Item],
}

impl House {
    pub fn build(&self, game: &mut Game) -> Result<()> {
        self.build_walls(game)?;
        self.build_roof(game)?;
        self.furnish(game)
    }

    fn at(&self, offset: Pos) -> Pos {
        std::array::from_fn(|axis| self.middle[axis] + offset[axis])
    }

    fn fill(&self, game: &mut Game, min: Pos, max: Pos, block: &str) -> Result<()> {
        fill(game, self.at(min), self.at(max), block)
    }

    fn set(&self, game: &mut Game, offset: Pos, block: &str) -> Result<()> {
        self.fill(game, offset, offset, block)
    }

    fn build_walls(&self, game: &mut Game) -> Result<()> {
        let (wood, top, inner) = (self.wood, WALL_HEIGHT - 1, REACH - 1);
        self.fill(game, [-REACH, -1, -REACH], [REACH, -1, REACH], "cobblestone")?;
        self.fill(game, [-REACH, 0, -REACH], [REACH, top, REACH], &format!("{wood}_planks"))?;
        self.fill(game, [-inner, 0, -inner], [inner, top, inner], "air")?;
        for side in [-REACH, REACH] {
            self.fill(game, [side, 1, -1], [side, 1, 1], "glass")?;
            for x in [-REACH, REACH] {
                self.fill(game, [x, 0, side], [x, top, side], &format!("{wood}_log"))?;
            }
            for x in [-inner, inner] {
                self.set(game, [x, 1, side], "glass")?;
            }
        }
        self.set(game, [0, 0, REACH], &format!("{wood}_door[facing=north,half=lower]"))?;
        self.set(game, [0, 1, REACH], &format!("{wood}_door[facing=north,half=upper]"))
    }

    /// The ridge runs from north to south, and the roof overhangs by one block.
    fn build_roof(&self, game: &mut Game) -> Result<()> {
        let (roof, eaves) = (self.roof, REACH + 1);
        for step in 0..eaves {
            let (x, y) = (eaves - step, WALL_HEIGHT - 1 + step);
            self.fill(
                game,
                [-x, y, -eaves],
                [-x, y, eaves],
                &format!("{roof}_stairs[facing=east]"),
            )?;
            self.fill(game, [x, y, -eaves], [x, y, eaves], &format!("{roof}_stairs[facing=west]"))?;
            for z in [-REACH, REACH].into_iter().filter(|_| y >= WALL_HEIGHT) {
                self.fill(game, [1 - x, y, z], [x - 1, y, z], &format!("{}_planks", self.wood))?;
            }
        }
        let ridge = WALL_HEIGHT + REACH - 1;
        self.fill(game, [0, ridge, -eaves], [0, ridge, eaves], &format!("{roof}_slab[type=double]"))
    }

    fn furnish(&self, game: &mut Game) -> Result<()> {
        self.set(game, [-2, 0, -2], "red_bed[facing=north,part=head]")?;
        self.set(game, [-2, 0, -1], "red_bed[facing=north,part=foot]")?;
        self.set(game, [1, 0, -2], "crafting_table")?;
        self.set(game, [1, 1, -2], "lantern")?;
        self.set(game, [2, 0, -2], "furnace[facing=south]")?;
        place_chest(game, self.at([0, 0, -2]), self.chest)?;
        place_sign(game, self.at([1, 0, REACH + 1]), self.sign)
    }
}
