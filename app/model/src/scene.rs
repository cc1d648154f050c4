//! Blocks as coloured boxes, and a renderer for them that the server and the browser share.

mod axes;
mod camera;
mod frame;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::camera::Camera;
pub use self::frame::Frame;

/// A box of blocks, ready to be drawn. Its cells run along x first, then z, then y.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    /// The position of its first cell.
    pub corner: [i32; 3],
    /// Its length along x, y and z.
    pub size: [usize; 3],
    /// The kinds of block in it.
    pub looks: Vec<Look>,
    /// Its cells at first, as runs: a place in `looks`, and a length.
    pub runs: Vec<[u32; 2]>,
    /// What happens then, in order: a tick, a cell, and its new place in `looks`.
    pub changes: Vec<[u32; 3]>,
    /// The block that the feet of a marked player are in.
    pub player: Option<[i32; 3]>,
}

/// One kind of block.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Look {
    /// Its id and properties.
    pub name: String,
    /// Its shape. Air has none.
    pub parts: Vec<Part>,
}

/// One box of a shape, in sixteenths of a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Part {
    /// Its lower north-west corner.
    pub min: [u8; 3],
    /// The opposite one.
    pub max: [u8; 3],
    /// As `0xRRGGBB`.
    pub colour: u32,
}

impl Scene {
    /// The place in `looks` of each cell, after the changes up to `tick`.
    pub fn cells_at(&self, tick: u32) -> Vec<u32> {
        let mut cells: Vec<_> = self
            .runs
            .iter()
            .flat_map(|&[look, length]| std::iter::repeat_n(look, length as usize))
            .collect();
        for &[_, cell, look] in self.changes.iter().take_while(|change| change[0] <= tick) {
            cells.get_mut(cell as usize).into_iter().for_each(|it| *it = look);
        }
        cells
    }

    /// How far a cell is from the first along x, y and z.
    pub fn offset_of(&self, cell: usize) -> [usize; 3] {
        let [width, _, depth] = self.size;
        [cell % width, cell / width / depth, cell / width % depth]
    }

    /// The cell at a position in the world, if that is inside.
    pub fn cell_at(&self, pos: [i32; 3]) -> Option<usize> {
        let offset = |axis: usize| {
            usize::try_from(pos[axis] - self.corner[axis]).ok().filter(|&it| it < self.size[axis])
        };
        Some((offset(1)? * self.size[2] + offset(2)?) * self.size[0] + offset(0)?)
    }
}
