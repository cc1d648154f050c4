//! Turns the operations of a build into blocks.

mod halves;
mod mix;
mod roof;
mod shapes;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use model::{
    BlockBox, BlockNames, BlockPos, BlockState, Build, BuildOperation, Error, ErrorCode, Result,
    Shape, quoted,
};

use self::mix::Mix;
use crate::edit::Block;
use crate::sample::AIR;
use crate::{BlockData, Orientation};

const MAX_OPERATIONS: usize = 1000;

/// How far from the origin an operation can reach.
const MAX_REACH: i32 = 512;

/// The limit on the boxes of all operations and their repeats together.
const MAX_VOLUME: usize = 1_048_576;

/// The limit on the data of all blocks together, as JSON.
const MAX_DATA_BYTES: usize = 4 << 20;

/// Data is written a block at a time, so a little of it counts as this much.
const LEAST_DATA_BYTES: usize = 1024;

/// Blocks by their positions relative to the origin.
type Drawing = BTreeMap<BlockPos, Block>;

/// The blocks of a build, each at its place in the world, for a game of this data version.
pub fn blocks(build: &Build, data_version: i32) -> Result<Vec<(BlockPos, Block)>> {
    if !(1..=MAX_OPERATIONS).contains(&build.operations.len()) {
        return Err(Error::invalid("Give from 1 to 1,000 operations."));
    }
    let mut builder = Builder {
        palette: palette(&build.palette)?,
        drawing: Drawing::new(),
        volume_left: MAX_VOLUME,
        data_left: MAX_DATA_BYTES,
        data_version,
    };
    for (index, operation) in build.operations.iter().enumerate() {
        builder
            .apply(operation)
            .map_err(|why| why.code.because(format!("Operation {index}: {why}")))?;
    }
    halves::complete(&mut builder.drawing);

    let (orientation, mut turned) =
        (Orientation { mirror: None, rotation: build.rotation }, HashMap::new());
    let place = |(pos, Block { state, data })| {
        let state: &Arc<_> = turned
            .entry(state)
            .or_insert_with_key(|it| Arc::new(orientation.state(it, data_version)));
        (build.origin.plus(orientation.pos(pos).into()), Block { state: state.clone(), data })
    };
    Ok(builder.drawing.into_iter().map(place).collect())
}

fn palette(names: &BlockNames) -> Result<BTreeMap<&str, Mix>> {
    let mut palette = BTreeMap::from([(".", Mix::of(AIR.clone()))]);
    for (symbol, block) in names {
        palette.insert(
            symbol,
            block.parse().map_err(|why| {
                Error::invalid(format!("The palette's {}: {why}", quoted(symbol)))
            })?,
        );
    }
    Ok(palette)
}

struct Builder<'a> {
    palette: BTreeMap<&'a str, Mix>,
    drawing: Drawing,
    volume_left: usize,
    data_left: usize,
    data_version: i32,
}

/// The blocks that an operation names.
struct Mixes {
    block: Option<Mix>,
    gable: Option<Mix>,
}

impl Builder<'_> {
    fn apply(&mut self, operation: &BuildOperation) -> Result<()> {
        let step: [i32; 3] = match (operation.repeat, operation.step) {
            (Some(0), _) => {
                return Err(Error::invalid(
                    "repeat counts the first time too, so it is at least 1.",
                ));
            }
            (Some(2..), None) | (None, Some(_)) => {
                return Err(Error::invalid("Give both repeat and step, or neither."));
            }
            (_, step) => step.map_or([0; 3], Into::into),
        };
        let data = operation
            .data
            .as_ref()
            .filter(|it| !it.is_empty())
            .map(|it| BlockData::allowed(it, self.data_version));
        let (data, mut offset) = (data.transpose()?.map(Box::new), [0; 3]);
        let data_bytes =
            data.as_ref().map_or(0, |it| it.to_json().to_string().len().max(LEAST_DATA_BYTES));
        let mixes = Mixes {
            block: self.mix(operation.block.as_deref())?,
            gable: self.mix(operation.gable.as_deref())?,
        };
        for _ in 0..operation.repeat.unwrap_or(1) {
            let (from, to) =
                (operation.from.plus(offset), operation.to.unwrap_or(operation.from).plus(offset));
            for (pos, state) in self.draw(operation, &mixes, from, to)? {
                let data = match &data {
                    Some(data) if !state.is_air() => {
                        self.spend_data(data_bytes).map(|()| Some(data.clone()))?
                    }
                    _ => None,
                };
                self.drawing.insert(pos, Block { state, data });
            }
            offset = std::array::from_fn(|axis| offset[axis] + step[axis]);
        }
        Ok(())
    }

    fn draw(
        &mut self,
        operation: &BuildOperation,
        mixes: &Mixes,
        from: BlockPos,
        to: BlockPos,
    ) -> Result<Vec<(BlockPos, Arc<BlockState>)>> {
        let area = BlockBox::between(from, to);
        if [from, to].into_iter().flat_map(<[i32; 3]>::from).any(|it| it.abs() > MAX_REACH) {
            return Err(Error::invalid(
                "Its positions are relative to the origin, and within 512 blocks of that.",
            ));
        }
        if operation.layers.is_empty() == (operation.shape == Shape::Layers) {
            return Err(Error::invalid("The shape \"layers\" and the field layers go together."));
        }
        let block = || mixes.block.as_ref().ok_or_else(|| Error::invalid("It needs a block."));
        let [width, height, depth] = area.size();
        let cells = match operation.shape {
            Shape::Layers => {
                self.spend(operation.layers.iter().map(|layer| layer.len() + 1).sum())?;
                return self.layers(&operation.layers, from);
            }
            Shape::GableRoof | Shape::HipRoof => {
                let roof = roof::Roof::new(operation, area)?;
                self.spend(roof.volume())?;
                return Ok(roof.blocks(block()?, mixes.gable.as_ref()));
            }
            Shape::Line => {
                self.spend(width.max(height).max(depth)).map(|()| shapes::line(from, to))?
            }
            solid => {
                self.spend(area.volume()).map(|()| shapes::solid(solid, area, operation.hollow))?
            }
        };
        let mix = block()?;
        Ok(cells
            .into_iter()
            .map(|(pos, is_air)| (pos, if is_air { AIR.clone() } else { mix.at(pos).clone() }))
            .collect())
    }

    fn spend(&mut self, volume: usize) -> Result<()> {
        let too_large = || {
            ErrorCode::TooLarge.because(
                "The operations cover more than 1,048,576 blocks in all. Build it in parts.",
            )
        };
        self.volume_left = self.volume_left.checked_sub(volume.max(1)).ok_or_else(too_large)?;
        Ok(())
    }

    fn spend_data(&mut self, bytes: usize) -> Result<()> {
        let too_much = || {
            ErrorCode::TooLarge.because(
                "At most 4,096 blocks of a build can have data, and 4 MiB of it in all. Build it in parts.",
            )
        };
        self.data_left = self.data_left.checked_sub(bytes).ok_or_else(too_much)?;
        Ok(())
    }

    fn mix(&self, block: Option<&str>) -> Result<Option<Mix>> {
        block.map(|it| self.palette.get(it).cloned().map_or_else(|| it.parse(), Ok)).transpose()
    }

    fn layers(
        &self,
        layers: &[String],
        corner: BlockPos,
    ) -> Result<Vec<(BlockPos, Arc<BlockState>)>> {
        let mut blocks = Vec::new();
        for (y, layer) in (0..).zip(layers) {
            for (z, row) in (0..).zip(layer.split(['/', '\n'])) {
                for (x, symbol) in (0..).zip(row.chars()).filter(|(_, it)| !it.is_whitespace()) {
                    let unknown = || {
                        Error::invalid(format!(
                            "The palette has no \"{symbol}\", which is in row {z} of layer {y}."
                        ))
                    };
                    let pos = corner.plus([x, y, z]);
                    blocks.push((
                        pos,
                        self.palette.get(&*symbol.to_string()).ok_or_else(unknown)?.at(pos).clone(),
                    ));
                }
            }
        }
        Ok(blocks)
    }
}
