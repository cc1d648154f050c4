//! One jar, on disk or inside another.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;

use model::ResourceId;
use zip::ZipArchive;

/// Inner jars are held in memory while the catalog is built. Those of 360 mods take a tenth of this.
const MAX_INNER_BYTES: u64 = 256 * 1024 * 1024;

/// Real jars nest two or three deep.
const MAX_DEPTH: usize = 5;

/// Where Fabric, and Forge and NeoForge, look for the mods that a mod brings along.
const INNER_FOLDERS: [&str; 2] = ["META-INF/jars/", "META-INF/jarjar/"];

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

pub(super) struct Archive {
    /// Its path, or its place in another jar.
    pub name: String,
    zip: ZipArchive<Box<dyn Source>>,
}

/// The jars that have assets, in order, and why each of those that could not be read is missing.
pub(super) fn open_all(paths: &[PathBuf]) -> (Vec<Archive>, Vec<String>) {
    let mut opener = Opener { archives: Vec::new(), problems: Vec::new(), room: MAX_INNER_BYTES };
    for path in paths {
        let file = File::open(path).map(|file| Box::new(BufReader::new(file)) as _);
        opener.add(path.display().to_string(), file, 0);
    }
    (opener.archives, opener.problems)
}

struct Opener {
    archives: Vec<Archive>,
    problems: Vec<String>,
    /// What is left of [`MAX_INNER_BYTES`].
    room: u64,
}

impl Opener {
    /// Says whether the jar is kept.
    fn add(&mut self, name: String, source: io::Result<Box<dyn Source>>, depth: usize) -> bool {
        let mut archive = match source.and_then(|source| Ok(ZipArchive::new(source)?)) {
            Ok(zip) => Archive { name, zip },
            Err(cause) => {
                self.problems.push(format!("Cannot read {name}: {cause}."));
                return false;
            }
        };
        let is_inner = |entry: &&str| {
            entry.ends_with(".jar") && INNER_FOLDERS.iter().any(|folder| entry.starts_with(folder))
        };
        let inner: Vec<_> = archive.zip.file_names().filter(is_inner).map(str::to_owned).collect();
        for entry in inner {
            let bytes = match depth < MAX_DEPTH {
                true => archive.read(&entry, self.room).map(Option::unwrap_or_default),
                false => Err(io::Error::other("it is nested too deep")),
            };
            let size = bytes.as_ref().map_or(0, |it| it.len() as u64);
            self.room -= size;
            let source = bytes.map(|bytes| Box::new(Cursor::new(bytes)) as _);
            if !self.add(format!("{entry} in {}", archive.name), source, depth + 1) {
                self.room += size;
            }
        }
        let has_assets = !archive.namespaces().is_empty();
        self.archives.extend(has_assets.then_some(archive));
        has_assets
    }
}

impl Archive {
    /// The namespace, and the rest of the path, of each asset.
    fn assets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.zip.file_names().filter_map(|name| name.strip_prefix("assets/")?.split_once('/'))
    }

    pub fn namespaces(&self) -> BTreeSet<&str> {
        self.assets().map(|(namespace, _)| namespace).collect()
    }

    /// The id of each item model, and whether it is certainly an item's. In `models/item` there are
    /// also the models of an item's states, such as a drawn bow.
    pub fn item_models(&self) -> impl Iterator<Item = (ResourceId, bool)> {
        self.assets().filter_map(|(namespace, path)| {
            let path = path.strip_suffix(".json")?;
            let defined = path.strip_prefix("items/");
            let item = defined.or(path.strip_prefix("models/item/"))?;
            Some((format!("{namespace}:{item}").parse().ok()?, defined.is_some()))
        })
    }

    /// The bytes of an entry, or `None` if there is no such entry.
    pub fn read(&mut self, entry: &str, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let Some(index) = self.zip.index_for_name(entry) else { return Ok(None) };
        let mut bytes = Vec::new();
        if self.zip.by_index(index)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(io::Error::other(format!("it is larger than {limit} bytes")));
        }
        Ok(Some(bytes))
    }
}
