//! What the formats share: gzipped NBT, and the ways in which a file can be wrong.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Read;
use std::sync::Arc;

use fastnbt::{SerOpts, Value};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use model::{BlockPos, BlockState, BlueprintFormat, Error, ErrorCode, Result, UnixTime, shortened};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::{Blueprint, litematic, sponge, structure};
use crate::{BlockData, Unknown, nbt};

const MAX_UNPACKED_BYTES: u64 = 32 << 20;

/// The data version of 1.13, which gave blocks their names of today.
const NAMED_BLOCKS: i32 = 1519;

pub(super) type Compound = HashMap<String, Value>;

/// The fields that tell the formats apart. People rename files, so the extension does not.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Marks {
    schematic: Option<IgnoredAny>,
    block_data: Option<IgnoredAny>,
    regions: Option<IgnoredAny>,
    materials: Option<IgnoredAny>,
    #[serde(rename = "blocks")]
    blocks: Option<IgnoredAny>,
}

impl Blueprint {
    /// Reads a file in any of the formats.
    pub fn from_file(file: &[u8]) -> Result<Self> {
        let mut nbt = Vec::new();
        GzDecoder::new(file)
            .take(MAX_UNPACKED_BYTES + 1)
            .read_to_end(&mut nbt)
            .map_err(unreadable)?;
        if nbt.len() as u64 > MAX_UNPACKED_BYTES {
            return Err(Error::invalid(
                "The file unpacks to more than 32 MiB. Split the build into parts.",
            ));
        }
        match parse(&nbt)? {
            Marks { schematic: Some(_), .. } => sponge::read_v3(parse(&nbt)?),
            Marks { block_data: Some(_), .. } => sponge::read_v2(parse(&nbt)?),
            Marks { regions: Some(_), .. } => litematic::read(parse(&nbt)?),
            Marks { blocks: Some(_), .. } => structure::read(parse(&nbt)?),
            Marks { materials: Some(_), .. } => Err(too_old("an MCEdit .schematic file")),
            _ => Err(unreadable("it holds no blocks")),
        }
    }

    /// Writes it as a file. Some formats hold its name, and when it was made.
    pub fn to_file(&self, format: BlueprintFormat, name: &str, at: UnixTime) -> Result<Vec<u8>> {
        // A file names one version for all its data.
        if self.data.values().any(|it| !it.is_compatible_with(self.data_version)) {
            return Err(ErrorCode::Conflict.because(
                "Nothing was saved, because some chests or signs in the box were last saved by an \
                 older version of the game. Let a player go near them, and try again.",
            ));
        }
        match format {
            BlueprintFormat::Schem => pack("", &sponge::write_v3(self)),
            BlueprintFormat::SchemV2 => pack("Schematic", &sponge::write_v2(self)),
            BlueprintFormat::Litematic => pack("", &litematic::write(self, name, at)),
            BlueprintFormat::Structure => pack("", &structure::write(self)?),
        }
    }

    /// Adds a file's palette to its own, and gives the index that each entry now has.
    pub(super) fn add_palette(&mut self, entries: Vec<PaletteEntry>) -> Result<Vec<u16>> {
        let add = |entry: PaletteEntry| {
            let state =
                BlockState { id: entry.name.clone(), properties: entry.properties }.checked();
            self.index_of(Arc::new(state.map_err(|_| not_a_block(&entry.name))?))
        };
        entries.into_iter().map(add).collect()
    }

    /// Editors leave the data of removed blocks behind, which is ignored as they ignore it.
    pub(super) fn add_data(&mut self, pos: BlockPos, mut fields: Compound) {
        if self.area.holds(pos) && !self.state(pos).is_air() {
            fields.retain(|key, _| key != "Id" && key != "Pos");
            self.data.insert(pos, BlockData::new(fields, self.data_version));
        }
    }
}

/// A block state as the game saves it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct PaletteEntry {
    name: String,
    #[serde(default, skip_serializing_if = "is_empty")]
    properties: model::Properties,
}

fn is_empty(properties: &model::Properties) -> bool {
    properties.is_empty()
}

impl From<&Arc<BlockState>> for PaletteEntry {
    fn from(state: &Arc<BlockState>) -> Self {
        Self { name: state.id.clone(), properties: state.properties.clone() }
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    nbt::build(bytes).map_err(|why| match why {
        Unknown::Unreadable(why) => unreadable(why),
        other => unreadable(other),
    })
}

fn pack(root_name: &str, root: &impl Serialize) -> Result<Vec<u8>> {
    let failed = |why: &dyn Display| {
        ErrorCode::Internal.because(format!("The file could not be written: {why}."))
    };
    let nbt = fastnbt::to_bytes_with_opts(root, SerOpts::new().root_name(root_name))
        .map_err(|why| failed(&why))?;
    let mut file = Vec::new();
    GzEncoder::new(&*nbt, Compression::default())
        .read_to_end(&mut file)
        .map_err(|why| failed(&why))?;
    Ok(file)
}

pub(super) fn unreadable(why: impl Display) -> Error {
    Error::invalid(format!(
        "The file is damaged, or is not a .schem, .litematic or structure .nbt file ({}). Save it again from the program that made it.",
        shortened(&why.to_string(), 120)
    ))
}

pub(super) fn misfit() -> Error {
    unreadable("its blocks do not fit its size and palette")
}

pub(super) fn not_a_block(text: &str) -> Error {
    unreadable(format!("{text} is not a block"))
}

pub(super) fn too_old(what: &str) -> Error {
    Error::invalid(format!(
        "This is {what}, from before Minecraft 1.13, and its blocks have other ids now. Load it in a current WorldEdit or Litematica, and save it again."
    ))
}

/// Before 1.13, `minecraft:wool` with a colour was one block, and `minecraft:grass` was another than today.
pub(super) fn check_named(data_version: i32) -> Result<()> {
    if data_version < NAMED_BLOCKS { Err(too_old("an old file")) } else { Ok(()) }
}
