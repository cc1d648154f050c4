//! Which files a backup takes.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use model::{DimensionId, ErrorCode};
use world::Dimension;

use crate::Result;
use crate::error::AtPath;
use crate::manifest::{BESIDE, SERVER, WORLD};

const SERVER_FILES: [&str; 8] = [
    "server.properties",
    "ops.json",
    "whitelist.json",
    "banned-players.json",
    "banned-ips.json",
    "usercache.json",
    "bukkit.yml",
    "spigot.yml",
];

/// A large world has some tens of thousands.
const MAX_FILES: usize = 500_000;

/// The folders of one server.
#[derive(Debug, Clone)]
pub struct Sources {
    /// The one with `server.properties`.
    pub server_dir: PathBuf,
    /// The main world's.
    pub world_dir: PathBuf,
    /// The panel's own folders, in case they are inside a world.
    pub left_out: Vec<PathBuf>,
}

/// What is in the folders at one moment. Each file and folder has its path in a backup first.
#[derive(Default)]
pub(crate) struct Listing {
    pub dimensions: Vec<(DimensionId, String)>,
    pub folders: Vec<String>,
    pub files: Vec<(String, PathBuf, u64)>,
    /// What has to be left out, and why.
    pub warnings: Vec<String>,
    /// The folders that are not to be entered: those above the current one, and the panel's own.
    barred: Vec<(u64, u64)>,
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

impl Sources {
    /// How many bytes there are to back up.
    pub fn size(&self) -> Result<u64> {
        Ok(self.list()?.files.iter().map(|(.., size)| size).sum())
    }

    pub(crate) fn list(&self) -> Result<Listing> {
        let barred = self
            .left_out
            .iter()
            .filter_map(|dir| dir.metadata().ok())
            .map(|it| identity(&it))
            .collect();
        let mut listing = Listing { barred, ..Listing::default() };
        self.world_dir.read_dir().at(&self.world_dir)?;
        let mut roots = vec![(WORLD.to_owned(), self.world_dir.clone())];
        for (id, dimension) in Dimension::all(&self.world_dir) {
            let parent = self.world_dir.parent().unwrap_or(&self.world_dir);
            let Ok(inner) = dimension.dir().strip_prefix(parent) else { continue };
            let mut parts = inner.iter().map(|part| part.to_string_lossy());
            let folder = parts.next().unwrap_or_default();
            let root = match dimension.dir().starts_with(&self.world_dir) {
                true => WORLD.to_owned(),
                false => format!("{BESIDE}/{folder}"),
            };
            if roots.iter().all(|(known, _)| *known != root) {
                roots.push((root.clone(), parent.join(&*folder)));
            }
            listing.dimensions.push((id, parts.fold(root, |path, part| format!("{path}/{part}"))));
        }
        roots.extend(
            SERVER_FILES.map(|name| (format!("{SERVER}/{name}"), self.server_dir.join(name))),
        );
        roots.into_iter().try_for_each(|(name, path)| listing.add(name, &path))?;
        Ok(listing)
    }
}

impl Listing {
    /// Links are followed, since admins move dimensions to other disks that way.
    fn add(&mut self, name: String, path: &Path) -> Result<()> {
        let file = match fs::metadata(path) {
            // The game makes and renames temporary files.
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            file => file.at(path)?,
        };
        if self.files.len() + self.folders.len() >= MAX_FILES {
            return Err(ErrorCode::TooLarge
                .because("The world has more than 500,000 files, which is the limit for a backup.")
                .into());
        }
        if file.is_file() {
            self.files.push((name, path.to_owned(), file.len()));
        } else if file.is_dir() && !self.barred.contains(&identity(&file)) {
            self.barred.push(identity(&file));
            for entry in path.read_dir().at(path)? {
                let entry = entry.at(path)?;
                match entry.file_name().to_str() {
                    Some(inner) => self.add(format!("{name}/{inner}"), &entry.path())?,
                    None => self.warnings.push(format!(
                        "{} was left out, since its name is not UTF-8. Rename it.",
                        entry.path().display()
                    )),
                }
            }
            self.barred.pop();
            self.folders.push(name);
        }
        Ok(())
    }
}
