//! Works out the blocks that put a blueprint into a world.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::{
    BlockBox, BlockNames, BlockPos, BlockState, Error, ErrorCode, PropertyText, ResourceId, Result,
    counted,
};

use super::{Blueprint, VOID, block_entity};
use crate::edit::Block;
use crate::live::TrackedSample;
use crate::{BlockData, Orientation, table};

const MAX_NAMED: usize = 5;

/// How much of a block's data comes along.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// All of it. This is for an admin, and for data from the server's own world.
    Exact,
    /// What `set_blocks` would take.
    Allowed,
}

/// Where and how to place a blueprint.
#[derive(Debug, Clone)]
pub struct Placing {
    /// The lowest corner of the result.
    pub to: BlockPos,
    /// How it is turned.
    pub orientation: Orientation,
    /// Whether its air leaves the world as it is.
    pub skip_air: bool,
    /// Other blocks for some of its ids.
    pub swap: BlockNames,
    /// How much data comes along.
    pub contents: Contents,
}

/// A blueprint's blocks at their positions in the world.
#[derive(Debug)]
pub struct Placed {
    /// The blocks.
    pub blocks: Vec<(BlockPos, Block)>,
    /// Where the result may differ from the blueprint.
    pub warnings: Vec<String>,
}

impl Placing {
    /// The box that a source of this size ends up in.
    pub fn area_for(&self, source: BlockBox) -> BlockBox {
        let place = self.orientation.placing(source, self.to);
        BlockBox::between(place(source.min), place(source.max))
    }

    fn swaps(&self) -> Result<Vec<(String, BlockState)>> {
        let swap = |(old, new): (&String, &String)| {
            Ok((old.parse::<ResourceId>()?.to_string(), new.parse()?))
        };
        self.swap
            .iter()
            .map(swap)
            .collect::<Result<_>>()
            .map_err(|error: Error| error.in_field("swap"))
    }
}

impl Blueprint {
    /// Its own box, which starts at zero.
    pub fn area(&self) -> BlockBox {
        self.area
    }

    /// Refuses a move whose source has changed since it was read: it would lose or double items.
    pub fn check_is_at(&self, world: &TrackedSample<'_>, source: BlockBox) -> Result<()> {
        for (pos, local) in source.positions().zip(self.area.positions()) {
            let (now, then) = (world.block_with_data(pos)?, self.state(local));
            let is_same = (now.state.id == then.id || now.state.is_air() && then.is_air())
                && now.contents()
                    == self.data.get(&local).map(BlockData::contents).unwrap_or_default();
            if !is_same {
                return Err(ErrorCode::Conflict.because(format!(
                    "Nothing was moved, because the block at {pos} or its contents have just changed. Try again when all is still."
                )));
            }
        }
        Ok(())
    }

    /// The blocks that place it in a game of this data version.
    pub fn place(&self, placing: &Placing, data_version: i32) -> Result<Placed> {
        let swaps = placing.swaps()?;
        let convert = |state: &Arc<BlockState>| {
            let new = swaps
                .iter()
                .find(|(old, _)| *old == state.id)
                .map(|(_, new)| swapped(state, new, data_version));
            let state = placing.orientation.state(new.as_ref().unwrap_or(state), data_version);
            (state != **VOID && !(placing.skip_air && state.is_air())).then(|| Arc::new(state))
        };
        let palette: Vec<_> = self.palette.iter().map(convert).collect();

        let place = placing.orientation.placing(self.area, placing.to);
        let (mut blocks, mut reduced, mut emptied) = (Vec::new(), Vec::new(), Vec::new());
        for (pos, &cell) in self.area.positions().zip(&self.cells) {
            let Some(state) = palette[usize::from(cell)].clone() else { continue };
            let named = || format!("{} at {}", state.name(), place(pos));
            let data = self.data.get(&pos).and_then(|data| {
                if block_entity::id_for(self.state(pos)) != block_entity::id_for(&state) {
                    emptied.extend((!data.contents().is_empty()).then(named));
                    return None;
                }
                let (data, has_lost) = carried(data, &state, placing.contents, data_version);
                reduced.extend(has_lost.then(named));
                Some(Box::new(data))
            });
            blocks.push((place(pos), Block { state, data }));
        }

        let mut warnings = Vec::new();
        if !emptied.is_empty() {
            warnings.push(format!(
                "A block that is swapped for another kind gets no contents: {}.",
                some_of(emptied)
            ));
        }
        if !reduced.is_empty() {
            warnings.push(format!(
                "Some data of {} is left out, because only plain items, names, enchantments, sign text and banner patterns come along: {}.",
                counted(reduced.len(), "block"),
                some_of(reduced)
            ));
        }
        let of_mods = self.count_states().filter(|(state, _)| {
            !state.id.starts_with("minecraft:") && !state.properties.is_empty()
        });
        let of_mods = BTreeSet::from_iter(of_mods.map(|(state, _)| state.id.clone()));
        if placing.orientation != Orientation::default() && !of_mods.is_empty() {
            warnings.push(format!(
                "A mod's blocks are turned by their usual properties, such as facing and axis, and not by their data. Check these: {}.",
                some_of(of_mods)
            ));
        }
        Ok(Placed { blocks, warnings })
    }
}

/// Stairs of another wood still face the same way.
fn swapped(old: &BlockState, new: &BlockState, data_version: i32) -> BlockState {
    let known = table::properties_in(&new.id, data_version);
    let fits = |(name, value): &(PropertyText, PropertyText)| {
        known.is_none_or(|all| {
            all.iter().any(|(it, mut values)| it == name && values.any(|it| it == value))
        })
    };
    let kept = old.properties.clone().into_iter().filter(fits);
    BlockState { id: new.id.clone(), properties: kept.chain(new.properties.clone()).collect() }
}

/// The data that is written, and whether it lacks anything that a player would miss.
fn carried(
    data: &BlockData,
    state: &BlockState,
    contents: Contents,
    data_version: i32,
) -> (BlockData, bool) {
    if contents == Contents::Exact && data.is_compatible_with(data_version) {
        return (data.clone(), false);
    }
    let (plain, has_lost) = data.plain(data_version);
    // Any field of a mod's block may matter.
    let lacks_mods_data =
        !state.id.starts_with("minecraft:") && plain.fields.len() < data.fields.len();
    (plain, has_lost || lacks_mods_data)
}

fn some_of(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(MAX_NAMED).collect::<Vec<_>>().join("; ");
    if names.next().is_some() { first + "; and more" } else { first }
}
