//! Writes the smallest world that the game could have saved.

use std::fs;
use std::io::Write;
use std::path::Path;

use fastnbt::nbt;
use flate2::Compression;
use flate2::write::ZlibEncoder;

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
