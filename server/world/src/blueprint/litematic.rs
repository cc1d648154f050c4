//! Litematica's `.litematic`. Its regions are joined into one box.

use std::collections::BTreeMap;

use fastnbt::{LongArray, Value, nbt};
use model::{BlockBox, BlockPos, Result, UnixTime};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file::{Compound, PaletteEntry, check_named, misfit, unreadable};
use super::{Blueprint, MAX_VOLUME, VOID, block_entity};

/// The last version that every Litematica for 1.18 and later opens.
const VERSION: i32 = 6;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Litematic {
    #[serde(default)]
    minecraft_data_version: i32,
    regions: BTreeMap<String, Region>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region {
    position: Vector,
    /// Negative where the region extends downwards from its position.
    size: Vector,
    block_state_palette: Vec<PaletteEntry>,
    block_states: LongArray,
    #[serde(default)]
    tile_entities: Vec<Compound>,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

impl Region {
    fn area(&self) -> Result<BlockBox> {
        let (start, size) = (self.position, self.size);
        if [start.x, start.y, start.z, size.x, size.y, size.z]
            .iter()
            .any(|it| it.unsigned_abs() > 1 << 26)
            || [size.x, size.y, size.z].contains(&0)
        {
            return Err(unreadable("a region is empty, or outside any world"));
        }
        let start = BlockPos { x: start.x, y: start.y, z: start.z };
        Ok(BlockBox::between(
            start,
            start.plus([size.x, size.y, size.z].map(|side| side - side.signum())),
        ))
    }
}

pub(super) fn read(file: Litematic) -> Result<Blueprint> {
    check_named(file.minecraft_data_version)?;
    let areas: Vec<_> = file.regions.values().map(Region::area).collect::<Result<_>>()?;
    let whole = areas
        .iter()
        .copied()
        .reduce(BlockBox::union)
        .ok_or_else(|| unreadable("it has no regions"))?;
    let mut blueprint = Blueprint::filled(
        whole.size().map(|side| side as i64),
        &VOID,
        file.minecraft_data_version,
    )?;
    if areas.iter().map(|area| area.volume()).sum::<usize>() > 4 * MAX_VOLUME {
        return Err(unreadable("its regions overlap many times"));
    }
    for (region, area) in file.regions.into_values().zip(areas) {
        let local = |pos: BlockPos| pos.plus([-whole.min.x, -whole.min.y, -whole.min.z]);
        let (bits, palette) = (
            bits_for(region.block_state_palette.len()),
            blueprint.add_palette(region.block_state_palette)?,
        );
        for (place, pos) in area.positions().enumerate() {
            let index = unpack(&region.block_states, bits, place).and_then(|it| palette.get(it));
            blueprint.set(local(pos), *index.ok_or_else(misfit)?);
        }
        for fields in region.tile_entities {
            let offset =
                ["x", "y", "z"].map(|axis| i16::try_from(fields.get(axis)?.as_i64()?).ok());
            let [Some(x), Some(y), Some(z)] = offset else {
                return Err(unreadable("a block entity has no position"));
            };
            blueprint.add_data(local(area.min).plus([x, y, z].map(i32::from)), fields);
        }
        blueprint.entities += region.entities.len();
    }
    Ok(blueprint)
}

fn bits_for(palette_length: usize) -> usize {
    palette_length.next_power_of_two().ilog2().max(2) as usize
}

/// Unlike in a chunk, a value may span two longs.
fn unpack(longs: &[i64], bits: usize, place: usize) -> Option<usize> {
    let long = |bit: usize| longs.get(bit / 64).map(|&long| u128::from(long as u64));
    let first = place * bits;
    let pair = long(first)? | long(first + bits - 1)? << 64;
    Some((pair >> (first % 64)) as usize & ((1 << bits) - 1))
}

fn pack(values: &[usize], bits: usize) -> LongArray {
    let mut longs = vec![0; (values.len() * bits).div_ceil(64)];
    for (place, &value) in values.iter().enumerate() {
        let (first, pair) = (place * bits, (value as u128) << (place * bits % 64));
        longs[first / 64] |= pair as i64;
        longs[(first + bits - 1) / 64] |= (pair >> 64) as i64;
    }
    LongArray::new(longs)
}

pub(super) fn write(blueprint: &Blueprint, name: &str, at: UnixTime) -> Value {
    // Litematica takes the first entry for air, and would ask a player to place structure voids.
    let mut palette = vec![&*crate::sample::AIR];
    let renumber = |state| {
        if super::is_nothing(std::sync::Arc::as_ref(state)) {
            return 0;
        }
        palette.push(state);
        palette.len() - 1
    };
    let numbers: Vec<_> = blueprint.palette.iter().map(renumber).collect();
    let cells: Vec<_> = blueprint.cells.iter().map(|&cell| numbers[usize::from(cell)]).collect();

    let block_entity = |(pos, id, mut fields): (BlockPos, String, Compound)| {
        fields.extend(
            [("x", pos.x.into()), ("y", pos.y.into()), ("z", pos.z.into()), ("id", id.into())]
                .map(|(key, value)| (key.to_owned(), value)),
        );
        Value::Compound(fields)
    };
    let [x, y, z] = blueprint.size().map(|side| side as i32);
    let (size, millis) = (nbt!({ "x": x, "y": y, "z": z }), at.0 * 1000);
    let region = nbt!({
        "Position": { "x": 0, "y": 0, "z": 0 },
        "Size": size,
        "BlockStates": pack(&cells, bits_for(palette.len())),
        "BlockStatePalette": palette.into_iter().map(PaletteEntry::from).collect::<Vec<_>>(),
        "TileEntities": block_entity::all(blueprint).map(block_entity).collect::<Vec<_>>(),
        "Entities": [],
        "PendingBlockTicks": [],
        "PendingFluidTicks": [],
    });
    nbt!({
        "Version": VERSION,
        "MinecraftDataVersion": blueprint.data_version,
        "Metadata": {
            "Name": name,
            "Author": "",
            "Description": "",
            "RegionCount": 1,
            "TotalVolume": x * y * z,
            "TotalBlocks": cells.iter().filter(|&&cell| cell != 0).count() as i32,
            "EnclosingSize": size,
            "TimeCreated": millis,
            "TimeModified": millis,
        },
        "Regions": { "Main": region },
    })
}
