//! Writes the smallest world that the game could have saved.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use fastnbt::nbt;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::game::ALEX_UUID;

/// Saves Alex, with an enchanted sword whose name is markup.
pub fn save_alex(world_dir: &Path) {
    let sword = nbt!({ "Slot": 0_i8, "id": "minecraft:diamond_sword", "count": 1, "components": {
        "minecraft:custom_name": "\"<b>Edge</b>\"",
        "minecraft:enchantments": { "levels": { "minecraft:sharpness": 5 } },
    }});
    let stack = |slot: i8, id: &str, count: i32| nbt!({ "Slot": slot, "id": format!("minecraft:{id}"), "count": count });
    let alex = nbt!({
        "Pos": [10.5, 64.0, -3.5], "Dimension": "minecraft:overworld", "Health": 17.0_f32, "foodLevel": 18,
        "XpLevel": 30, "playerGameType": 0, "EnderItems": [stack(4, "emerald", 12)],
        "Inventory": [sword, stack(1, "oak_log", 64), stack(20, "bread", 7), stack(103, "iron_helmet", 1)],
    });
    save_nbt(&world_dir.join(format!("playerdata/{ALEX_UUID}.dat")), &alex);
}

pub fn save_nbt(file: &Path, value: &fastnbt::Value) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    GzEncoder::new(File::create(file).unwrap(), Compression::fast())
        .write_all(&fastnbt::to_bytes(value).unwrap())
        .unwrap();
}

/// Saves the `level.dat` of a 1.21.1 world.
pub fn save_level(world_dir: &Path, seed: i64) {
    let level = nbt!({ "Data": {
        "DataVersion": 3955, "Version": { "Id": 3955, "Name": "1.21.1" }, "WorldGenSettings": { "seed": seed },
    }});
    save_nbt(&world_dir.join("level.dat"), &level);
}

/// Saves a dimension with one chunk, at the origin, that is solid `block` from y = 0 to 15.
pub fn save_cube(dimension_dir: &Path, block: &str, seconds_ago: i64) {
    let chunk = nbt!({
        "DataVersion": 3955, "xPos": 0, "zPos": 0, "Status": "minecraft:full",
        "sections": [{ "Y": 0_i8, "block_states": { "palette": [{ "Name": format!("minecraft:{block}") }] } }],
    });
    let mut payload = ZlibEncoder::new(Vec::new(), Compression::fast());
    payload.write_all(&fastnbt::to_bytes(&chunk).unwrap()).unwrap();
    let payload = payload.finish().unwrap();

    let mut region = vec![0; 8192];
    region[..4].copy_from_slice(&[0, 0, 2, 1]);
    region[4096..4100].copy_from_slice(&((panel::now().0 - seconds_ago) as u32).to_be_bytes());
    region.extend([&(payload.len() as u32 + 1).to_be_bytes()[..], &[2], &payload].concat());
    fs::create_dir_all(dimension_dir.join("region")).unwrap();
    fs::write(dimension_dir.join("region/r.0.0.mca"), region).unwrap();
}
