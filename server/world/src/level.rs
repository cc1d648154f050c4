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
struct LevelFile {
    data: Data,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Data {
    version: Version,
    world_gen_settings: Option<WorldGenSettings>,
}

#[derive(Deserialize)]
struct WorldGenSettings {
    seed: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Version {
    name: String,
    id: i32,
}

/// What a world's `level.dat` says. The game writes that file at every start.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Level {
    /// The version that last saved the world.
    pub version: GameVersion,
    /// What the world is generated from, in the versions that keep that in this file.
    pub seed: Option<i64>,
}

impl Level {
    /// Reads the file, which blocks. Gives `None` if it is missing or damaged.
    pub fn read(world_dir: &Path) -> Option<Self> {
        let mut nbt = Vec::new();
        let file = File::open(world_dir.join("level.dat")).ok()?;
        GzDecoder::new(file).take(MAX_LEVEL_BYTES).read_to_end(&mut nbt).ok()?;
        let Data { version, world_gen_settings } = crate::nbt::build::<LevelFile>(&nbt).ok()?.data;
        Some(Self {
            version: GameVersion { name: version.name, data_version: version.id },
            seed: world_gen_settings.and_then(|settings| settings.seed),
        })
    }
}
