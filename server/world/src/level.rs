use std::fs::File;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use model::{BlockPos, GameVersion};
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
    #[serde(rename = "Bukkit.Version")]
    bukkit_version: Option<String>,
    spawn_x: Option<i32>,
    spawn_y: Option<i32>,
    spawn_z: Option<i32>,
    /// Since 1.21.9.
    #[serde(rename = "spawn")]
    spawn: Option<Spawn>,
}

#[derive(Deserialize)]
struct Spawn {
    pos: fastnbt::IntArray,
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
    /// Whether a Bukkit server, such as Paper, last saved it.
    pub is_bukkit: bool,
    /// Where new players appear.
    pub spawn: Option<BlockPos>,
}

impl Level {
    /// Reads the file, which blocks. Gives `None` if it is missing or damaged.
    pub fn read(world_dir: &Path) -> Option<Self> {
        let mut nbt = Vec::new();
        let file = File::open(world_dir.join("level.dat")).ok()?;
        GzDecoder::new(file).take(MAX_LEVEL_BYTES).read_to_end(&mut nbt).ok()?;
        let data = crate::nbt::build::<LevelFile>(&nbt).ok()?.data;
        let old_spawn =
            || [data.spawn_x, data.spawn_y, data.spawn_z].into_iter().flatten().collect();
        let spawn: Vec<i32> = data.spawn.map_or_else(old_spawn, |it| it.pos.to_vec());
        Some(Self {
            version: GameVersion { name: data.version.name, data_version: data.version.id },
            seed: data.world_gen_settings.and_then(|settings| settings.seed),
            is_bukkit: data.bukkit_version.is_some(),
            spawn: spawn.try_into().ok(),
        })
    }
}
