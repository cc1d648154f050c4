use std::fs::File;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use model::GameVersion;
use serde::Deserialize;

/// A large modpack's registries make it a few megabytes.
const MAX_LEVEL_BYTES: u64 = 32 * 1024 * 1024;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Level {
    data: Data,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Data {
    version: Version,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Version {
    name: String,
    id: i32,
}

/// The version in the world's `level.dat`, which the game writes at every start.
pub fn version(world_dir: &Path) -> Option<GameVersion> {
    let mut nbt = Vec::new();
    let file = File::open(world_dir.join("level.dat")).ok()?;
    GzDecoder::new(file).take(MAX_LEVEL_BYTES).read_to_end(&mut nbt).ok()?;
    let Version { name, id } = crate::nbt::build::<Level>(&nbt).ok()?.data.version;
    Some(GameVersion { name, data_version: id })
}
