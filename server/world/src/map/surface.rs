//! Finds the block that the map shows in each column of a chunk.

use std::sync::Arc;

use model::BlockState;

use super::colours::{Look, ModColours, Tint, look};
use crate::chunk::Chunk;
use crate::palette::{Cell, Palette};
use crate::{ChunkPos, Unknown};

/// Bedrock from this height up is a roof, as the Nether has.
const ROOF_HEIGHT: i32 = 120;

#[derive(Clone, Copy)]
pub(super) struct Top {
    /// That of the water's surface, if there is water.
    pub y: i16,
    /// The block under any water.
    pub cell: Cell,
    pub look: Look,
    pub water_depth: u8,
}

pub(super) struct Surface {
    /// Row by row. A column of nothing but air has none.
    pub columns: [Option<Top>; 256],
    /// One for each square of four blocks a side.
    pub biomes: [String; 16],
}

/// The square of biomes that a column is in.
pub(super) fn biome_cell(column: usize) -> usize {
    column / 64 * 4 + column % 16 / 4
}

/// How far the way down through a column has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Descent {
    InAir,
    InRoof,
    UnderRoof,
    InWater,
    Landed,
}

pub(super) struct Surveyor {
    mod_colours: ModColours,
    palette: Palette,
    /// One for each state of the palette.
    looks: Vec<Option<Look>>,
}

impl Surveyor {
    pub fn new(mod_colours: ModColours) -> Self {
        Self { mod_colours, palette: Palette::default(), looks: Vec::new() }
    }

    pub fn block_of(&self, top: Option<Top>) -> &Arc<BlockState> {
        self.palette.state(top.map_or(Cell::AIR, |top| top.cell))
    }

    pub fn survey(&mut self, nbt: &[u8], pos: ChunkPos) -> Result<Surface, Unknown> {
        let mut chunk = Chunk::open(nbt, pos)?;
        chunk.sections.sort_unstable_by_key(|section| std::cmp::Reverse(section.y));
        let (mut columns, mut descents) = ([None; 256], [Descent::InAir; 256]);
        for section in &chunk.sections {
            if descents == [Descent::Landed; 256] {
                break;
            }
            let blocks = section.blocks(&mut self.palette)?;
            let new_states = &self.palette.states[self.looks.len()..];
            self.looks.extend(new_states.iter().map(|state| look(state, &self.mod_colours)));
            let is_bedrock = |cell| {
                section.y * 16 + 15 >= ROOF_HEIGHT && self.palette.state(cell).name() == "bedrock"
            };
            let blocks = blocks
                .map(|cell| Some((cell, (*self.looks.get(cell.0 as usize)?)?, is_bedrock(cell))));
            if blocks.entries.iter().all(Option::is_none) && !descents.contains(&Descent::InRoof) {
                continue;
            }
            for (column, (top, descent)) in columns.iter_mut().zip(&mut descents).enumerate() {
                for up in (0..16).rev() {
                    if *descent == Descent::Landed {
                        break;
                    }
                    let block = blocks.get(up << 8 | column).copied().flatten();
                    *descent = descend(*descent, top, block, (section.y * 16 + up as i32) as i16);
                }
            }
        }
        let biomes = std::array::from_fn(|cell| {
            let y = columns[cell / 4 * 64 + cell % 4 * 4].map_or(64, |top: Top| i32::from(top.y));
            let biomes = chunk
                .sections
                .iter()
                .find(|section| section.y == y >> 4)
                .and_then(|it| it.biomes());
            biomes
                .and_then(|it| Some(it.get((y as usize >> 2 & 3) << 4 | cell)?.to_string()))
                .unwrap_or_default()
        });
        Ok(Surface { columns, biomes })
    }
}

/// Takes one step down, into a block that has its cell, its look, and whether it is a roof's bedrock.
fn descend(
    descent: Descent,
    top: &mut Option<Top>,
    block: Option<(Cell, Look, bool)>,
    y: i16,
) -> Descent {
    let Some((cell, look, is_roof)) = block else {
        return if descent == Descent::InRoof { Descent::UnderRoof } else { descent };
    };
    let (is_water, found) = (look.tint == Tint::Water, Top { y, cell, look, water_depth: 0 });
    match (descent, *top) {
        (Descent::InWater, Some(water)) => {
            let water_depth = (water.y - y + i16::from(is_water)).min(255) as u8;
            *top = Some(Top { y: water.y, water_depth, ..found });
        }
        // Where the roof reaches the ground, the map shows its rock as a wall.
        (Descent::InRoof, Some(roof)) => {
            if i32::from(y) >= ROOF_HEIGHT - 8 && !is_roof {
                *top = Some(Top { y: roof.y, ..found });
            }
            return Descent::InRoof;
        }
        _ => *top = Some(Top { water_depth: is_water.into(), ..found }),
    }
    match descent {
        _ if is_water => Descent::InWater,
        Descent::InAir | Descent::UnderRoof if is_roof => Descent::InRoof,
        _ => Descent::Landed,
    }
}
