//! A build that is kept apart from any world, and the files that hold one.

mod block_entity;
mod file;
mod litematic;
mod materials;
mod placing;
mod sponge;
mod structure;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use model::{BlockBox, BlockPos, BlockState, Error, ErrorCode, Result};

pub use self::placing::{Contents, Placed, Placing};
use crate::sample::AIR;
use crate::{BlockData, Sample, is_barred, suggestion_for};

const MAX_SIDE: usize = 256;
const MAX_VOLUME: usize = 1 << 21;

/// The volume, air included, that one edit can place of a blueprint or a copy.
pub const MAX_PLACED_VOLUME: usize = 524_288;

/// Finding the nearest id takes a thousand comparisons.
const MAX_FAULTS_NAMED: usize = 20;

/// More than twice the states of the game's own blocks.
const MAX_STATES: usize = 1 << 16;

/// The game's own word for "leave what is there".
static VOID: LazyLock<Arc<BlockState>> = LazyLock::new(|| {
    Arc::new(BlockState { id: "minecraft:structure_void".to_owned(), ..BlockState::air() })
});

/// A box of blocks whose lowest corner is at zero.
#[derive(Debug, Clone)]
pub struct Blueprint {
    area: BlockBox,
    palette: Vec<Arc<BlockState>>,
    indices: HashMap<Arc<BlockState>, u16>,
    /// Indices into the palette, in the order of [`BlockBox::positions`].
    cells: Vec<u16>,
    data: BTreeMap<BlockPos, BlockData>,
    data_version: i32,
    /// How many entities its file has. They are never placed.
    entities: usize,
}

impl Blueprint {
    /// One that is all `state`.
    fn filled(size: [i64; 3], state: &Arc<BlockState>, data_version: i32) -> Result<Self> {
        let [x, y, z] = size;
        if size.iter().any(|&side| !(1..=MAX_SIDE as i64).contains(&side))
            || x * y * z > MAX_VOLUME as i64
        {
            return Err(Error::invalid(format!(
                "It is {x} by {y} by {z} blocks. A blueprint can be 1 to {MAX_SIDE} blocks along each side, and hold {MAX_VOLUME} in all. Split it into parts."
            )));
        }
        let area = BlockBox::between(
            BlockPos::ZERO,
            BlockPos::ZERO.plus(size.map(|side| side as i32 - 1)),
        );
        Ok(Self {
            area,
            palette: vec![state.clone()],
            indices: HashMap::from([(state.clone(), 0)]),
            cells: vec![0; area.volume()],
            data: BTreeMap::new(),
            data_version,
            entities: 0,
        })
    }

    /// Takes `area` out of a sample that was read with block data.
    pub fn of_sample(sample: &Sample, area: BlockBox, data_version: i32) -> Result<Self> {
        let mut blueprint = Self::filled(area.size().map(|side| side as i64), &AIR, data_version)?;
        let unknown = |pos, what| {
            ErrorCode::UnknownChunks.because(format!("Nothing was copied, because {what} at {pos} is unknown. Let a player go near it, and try again."))
        };
        let mut last = (&*AIR, 0);
        for (pos, local) in area.positions().zip(blueprint.area.positions()) {
            let state = sample.block(pos).ok_or_else(|| unknown(pos, "the block"))?;
            if state.name() == "moving_piston" {
                return Err(ErrorCode::Conflict.because(format!(
                    "Nothing was copied, because a piston is moving a block at {pos}. Switch the machine off, and try again."
                )));
            }
            if !Arc::ptr_eq(state, last.0) {
                last = (state, blueprint.index_of(state.clone())?);
            }
            blueprint.set(local, last.1);
            blueprint.data.extend(
                sample
                    .data(pos)
                    .map_err(|_| unknown(pos, "the block's data"))?
                    .map(|data| (local, data)),
            );
        }
        Ok(blueprint)
    }

    fn index_of(&mut self, state: Arc<BlockState>) -> Result<u16> {
        let state = if state.is_air() { AIR.clone() } else { state };
        if let Some(&index) = self.indices.get(&state) {
            return Ok(index);
        }
        let index = u16::try_from(self.palette.len()).map_err(|_| {
            Error::invalid(format!(
                "It has more than {MAX_STATES} kinds of block. Split it into parts."
            ))
        })?;
        self.palette.push(state.clone());
        self.indices.insert(state, index);
        Ok(index)
    }

    fn set(&mut self, pos: BlockPos, index: u16) {
        self.cells[self.area.index_of(pos)] = index;
    }

    fn state(&self, pos: BlockPos) -> &Arc<BlockState> {
        &self.palette[usize::from(self.cells[self.area.index_of(pos)])]
    }

    /// Its length along x, y and z.
    pub fn size(&self) -> [usize; 3] {
        self.area.size()
    }

    /// Each state that it would place, but air, with how often.
    pub fn count_states(&self) -> impl Iterator<Item = (&BlockState, usize)> {
        let mut counts = vec![0; self.palette.len()];
        self.cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
        let counted = self.palette.iter().map(Arc::as_ref).zip(counts);
        counted.filter(|&(state, count)| count > 0 && !is_nothing(state))
    }

    /// Its blocks, to draw.
    pub fn to_sample(&self) -> Sample {
        let visible =
            |state: &Arc<BlockState>| if *state == *VOID { AIR.clone() } else { state.clone() };
        Sample::from_fn(self.area, self.palette.iter().map(visible).collect(), |pos| {
            self.cells[self.area.index_of(pos)].into()
        })
    }

    /// What a game of this data version would refuse of it, and what is never placed.
    pub fn warnings(&self, data_version: i32) -> Vec<String> {
        let barred = |id: &str| {
            is_barred(id).then(|| format!("It has {id}, which only an admin can place."))
        };
        let (mut warnings, mut named) = (Vec::new(), BTreeSet::new());
        for (state, _) in self.count_states() {
            if named.contains(&state.id) {
                continue;
            }
            if let Some(fault) = suggestion_for(state, data_version).or_else(|| barred(&state.id)) {
                if named.len() == MAX_FAULTS_NAMED {
                    warnings.push("Further kinds of block have such faults.".to_owned());
                    break;
                }
                named.insert(&state.id);
                warnings.push(fault);
            }
        }
        if self.area.volume() > MAX_PLACED_VOLUME {
            warnings.push(
                "It is too large to place, with more than 524,288 blocks, air included. Its \
                 materials and its files still work."
                    .to_owned(),
            );
        }
        if self.entities > 0 {
            warnings.push(format!("Its file also has entities, such as minecarts or item frames ({}). They are not placed or exported.", self.entities));
        }
        warnings
    }
}

fn is_nothing(state: &BlockState) -> bool {
    state.is_air() || *state == **VOID
}
