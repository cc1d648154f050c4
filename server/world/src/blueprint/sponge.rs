//! Sponge's `.schem`, in versions 2 and 3.

use std::collections::HashMap;
use std::sync::Arc;

use fastnbt::{ByteArray, IntArray, Value, nbt};
use model::{BlockPos, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file::{Compound, misfit, not_a_block, too_old, unreadable};
use super::{Blueprint, block_entity};
use crate::sample::AIR;

/// The fields of both versions. Version 3 has moved three of them into `Blocks`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Schematic {
    version: i32,
    data_version: Option<i32>,
    width: i16,
    height: i16,
    length: i16,
    blocks: Option<Blocks>,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
    #[serde(default)]
    palette: HashMap<String, i32>,
    block_data: Option<ByteArray>,
    #[serde(default)]
    block_entities: Vec<Compound>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Blocks {
    palette: HashMap<String, i32>,
    data: ByteArray,
    #[serde(default)]
    block_entities: Vec<Compound>,
}

#[derive(Deserialize)]
pub(super) struct RootV3 {
    #[serde(rename = "Schematic")]
    schematic: Schematic,
}

pub(super) fn read_v2(mut file: Schematic) -> Result<Blueprint> {
    let (palette, block_entities) =
        (std::mem::take(&mut file.palette), std::mem::take(&mut file.block_entities));
    file.blocks = file.block_data.take().map(|data| Blocks { palette, data, block_entities });
    read(file)
}

pub(super) fn read_v3(root: RootV3) -> Result<Blueprint> {
    read(root.schematic)
}

/// The data version is not checked: converters give 1343 with the ids of today.
fn read(file: Schematic) -> Result<Blueprint> {
    let data_version = match (file.version, file.data_version) {
        (2 | 3, Some(data_version)) => data_version,
        (1, _) => return Err(too_old("a .schem file of version 1")),
        (version, _) => {
            return Err(unreadable(format!("it has version {version}, or no data version")));
        }
    };
    let size = [file.width, file.height, file.length].map(|side| i64::from(side as u16));
    let mut blueprint =
        Blueprint { entities: file.entities.len(), ..Blueprint::filled(size, &AIR, data_version)? };
    let blocks = file.blocks.ok_or_else(|| unreadable("it holds no blocks"))?;

    let mut entries: Vec<_> = blocks.palette.into_iter().collect();
    entries.sort_unstable_by_key(|&(_, number)| number);
    let mut palette = HashMap::new();
    for (text, number) in entries {
        palette.insert(
            number as u32,
            blueprint.index_of(Arc::new(text.parse().map_err(|_| not_a_block(&text))?))?,
        );
    }
    let mut bytes = blocks.data.iter().map(|&byte| byte as u8);
    for cell in &mut blueprint.cells {
        *cell = *varint(&mut bytes).and_then(|it| palette.get(&it)).ok_or_else(misfit)?;
    }

    for mut entry in blocks.block_entities {
        let pos = match entry.get("Pos") {
            Some(Value::IntArray(pos)) => <[i32; 3]>::try_from(&pos[..]).ok(),
            _ => None,
        };
        let pos = pos.ok_or_else(|| unreadable("a block entity has no position"))?;
        if file.version == 3
            && let Some(Value::Compound(data)) = entry.remove("Data")
        {
            entry = data;
        }
        blueprint.add_data(BlockPos::ZERO.plus(pos), entry);
    }
    Ok(blueprint)
}

fn varint(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let mut number = 0;
    for shift in (0..32).step_by(7) {
        let byte = bytes.next()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

pub(super) fn write_v2(blueprint: &Blueprint) -> Value {
    let mut root = header(blueprint, 2);
    root.insert("PaletteMax".into(), Value::Int(blueprint.palette.len() as i32));
    root.insert("Palette".into(), palette(blueprint));
    root.insert("BlockData".into(), varints(blueprint));
    root.insert("BlockEntities".into(), block_entities(blueprint, |fields| fields));
    Value::Compound(root)
}

pub(super) fn write_v3(blueprint: &Blueprint) -> Value {
    let nested = |fields| Compound::from([("Data".into(), Value::Compound(fields))]);
    let blocks = nbt!({ "Palette": palette(blueprint), "Data": varints(blueprint), "BlockEntities": block_entities(blueprint, nested) });
    let mut root = header(blueprint, 3);
    root.insert("Blocks".into(), blocks);
    nbt!({ "Schematic": Value::Compound(root) })
}

fn header(blueprint: &Blueprint, version: i32) -> Compound {
    let [width, height, length] = blueprint.size().map(|side| Value::Short(side as i16));
    let fields = [
        ("Version", version.into()),
        ("DataVersion", blueprint.data_version.into()),
        ("Width", width),
        ("Height", height),
        ("Length", length),
        ("Offset", int_array(BlockPos::ZERO)),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn int_array(pos: BlockPos) -> Value {
    Value::IntArray(IntArray::new(vec![pos.x, pos.y, pos.z]))
}

fn palette(blueprint: &Blueprint) -> Value {
    Value::Compound(
        blueprint
            .palette
            .iter()
            .zip(0..)
            .map(|(state, number)| (state.to_string(), Value::Int(number)))
            .collect(),
    )
}

fn varints(blueprint: &Blueprint) -> Value {
    let mut bytes = Vec::with_capacity(blueprint.cells.len());
    for mut number in blueprint.cells.iter().copied() {
        while number >= 0x80 {
            bytes.push((number | 0x80) as i8);
            number >>= 7;
        }
        bytes.push(number as i8);
    }
    Value::ByteArray(ByteArray::new(bytes))
}

fn block_entities(blueprint: &Blueprint, wrap: fn(Compound) -> Compound) -> Value {
    let entry = |(pos, id, fields): (BlockPos, String, Compound)| {
        let mut entry = wrap(fields);
        entry.extend([("Pos".to_owned(), int_array(pos)), ("Id".to_owned(), id.into())]);
        Value::Compound(entry)
    };
    Value::List(block_entity::all(blueprint).map(entry).collect())
}
