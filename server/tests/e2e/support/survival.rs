//! The real survival world at its four moments, and an independent reader of its files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::real_data;

/// Every file under `dir`, by its path from there.
pub fn files_under(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap().map(|entry| PathBuf::from(entry.unwrap().file_name()));
    let inside = |name: PathBuf| match dir.join(&name).is_dir() {
        true => files_under(&dir.join(&name)).into_iter().map(|it| name.join(it)).collect(),
        false => vec![name],
    };
    let mut files: Vec<_> = entries.flat_map(inside).collect();
    files.sort();
    files
}

/// Writes the files of a moment over those of the one before, in a server that is not running.
pub fn advance(server_dir: &Path, moment: u32) {
    let from = real_data(&format!("survival/{moment}"));
    for name in files_under(&from) {
        let to = server_dir.join("world").join(&name);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::write(to, fs::read(from.join(name)).unwrap()).unwrap();
    }
    fs::write(server_dir.join("server.properties"), "level-name=world\n").unwrap();
}

pub fn last_moment() -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    (1..=4).for_each(|moment| advance(dir.path(), moment));
    dir
}

/// The NBT of each chunk in a region file, by its x and z there, as `fastanvil` reads it.
pub fn chunks_of(file: &Path) -> BTreeMap<(usize, usize), Vec<u8>> {
    if fs::metadata(file).unwrap().len() == 0 {
        return BTreeMap::new();
    }
    let mut region = fastanvil::Region::from_stream(File::open(file).unwrap()).unwrap();
    region.iter().map(Result::unwrap).map(|chunk| ((chunk.x, chunk.z), chunk.data)).collect()
}
