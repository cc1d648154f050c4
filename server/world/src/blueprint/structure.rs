//! The `.nbt` of the game's structure blocks. A position that it does not list is left as it is.

use model::{BlockPos, Error, Result};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::file::{Compound, PaletteEntry, check_named, misfit, unreadable};
use super::{Blueprint, VOID, block_entity};

/// The format spends six tags on each block, so this is about what can be read back.
const MAX_VOLUME: usize = 150_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Structure<Entity = IgnoredAny> {
    #[serde(rename = "DataVersion", default)]
    data_version: i32,
    size: Vec<i32>,
    palette: Option<Vec<PaletteEntry>>,
    /// In place of `palette`, several for the game to choose from.
    #[serde(default, skip_serializing)]
    palettes: Vec<Vec<PaletteEntry>>,
    blocks: Vec<Entry>,
    #[serde(default = "Vec::new")]
    entities: Vec<Entity>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    pos: Vec<i32>,
    state: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    nbt: Option<Compound>,
}

fn triple(numbers: Vec<i32>) -> Result<[i32; 3]> {
    numbers.try_into().map_err(|_| unreadable("a position does not have three numbers"))
}

pub(super) fn read(file: Structure) -> Result<Blueprint> {
    check_named(file.data_version)?;
    let mut blueprint = Blueprint {
        entities: file.entities.len(),
        ..Blueprint::filled(triple(file.size)?.map(i64::from), &VOID, file.data_version)?
    };
    let palette = blueprint
        .add_palette(file.palette.or(file.palettes.into_iter().next()).unwrap_or_default())?;
    for entry in file.blocks {
        let pos = BlockPos::ZERO.plus(triple(entry.pos)?);
        let index = palette.get(entry.state as usize).filter(|_| blueprint.area.holds(pos));
        blueprint.set(pos, *index.ok_or_else(misfit)?);
        if let Some(fields) = entry.nbt {
            blueprint.add_data(pos, fields);
        }
    }
    Ok(blueprint)
}

pub(super) fn write(blueprint: &Blueprint) -> Result<Structure<Compound>> {
    if blueprint.cells.len() > MAX_VOLUME {
        return Err(Error::invalid(format!(
            "Its box has {} blocks, and a structure file can have {MAX_VOLUME}. Take it as .schem or .litematic.",
            blueprint.cells.len()
        )));
    }
    let with_id = |(pos, id, mut fields): (BlockPos, String, Compound)| {
        fields.insert("id".to_owned(), id.into());
        (pos, fields)
    };
    let mut data: std::collections::HashMap<_, _> =
        block_entity::all(blueprint).map(with_id).collect();
    let listed = blueprint
        .area
        .positions()
        .zip(&blueprint.cells)
        .filter(|&(pos, _)| *blueprint.state(pos) != *VOID);
    Ok(Structure {
        data_version: blueprint.data_version,
        size: blueprint.size().map(|side| side as i32).into(),
        palette: Some(blueprint.palette.iter().map(PaletteEntry::from).collect()),
        palettes: Vec::new(),
        blocks: listed
            .map(|(pos, &cell)| Entry {
                pos: vec![pos.x, pos.y, pos.z],
                state: cell.into(),
                nbt: data.remove(&pos),
            })
            .collect(),
        entities: Vec::new(),
    })
}
