//! Where a world keeps each dimension: in the game's layouts, and in Bukkit's.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use model::{DimensionId, ErrorCode, Result};

use crate::Level;
use crate::region::{Archive, Regions};

/// The path of a dimension's id rarely has even one slash.
const MAX_ID_DEPTH: usize = 4;

/// An error names this many dimensions.
const MAX_SUGGESTED: usize = 20;

/// The folder in which one dimension of a world is saved.
#[derive(Debug, Clone)]
pub struct Dimension {
    dir: PathBuf,
    archive: Option<Arc<dyn Archive>>,
}

impl Dimension {
    /// Finds the dimension `id` of the world in `world_dir`.
    pub fn find(world_dir: &Path, id: &DimensionId) -> Result<Self> {
        Self::locate(world_dir, id).ok_or_else(|| {
            let ids = Self::list(world_dir);
            let others: Vec<_> = ids.iter().take(MAX_SUGGESTED).map(DimensionId::as_str).collect();
            let why = match ids.contains(id) {
                true => "Nobody has been there yet, or the game has not saved since.".to_owned(),
                false => format!("Check the id. This world has {}.", others.join(", ")),
            };
            ErrorCode::NotFound
                .because(format!("The world has no saved regions for the dimension {id}. {why}"))
        })
    }

    /// The game's own three dimensions, and then every other that has been saved.
    pub fn list(world_dir: &Path) -> Vec<DimensionId> {
        let mut others = BTreeSet::new();
        for (namespace, dir) in folders_in(&world_dir.join("dimensions")) {
            collect_ids(&dir, &format!("{namespace}:"), MAX_ID_DEPTH, &mut others);
        }
        // Bukkit gives each world a `uid.dat`. One without it is a copy that the server does not run.
        let is_run = |dir: &Path| dir.join("uid.dat").exists() || !dir.join("level.dat").exists();
        let beside = bukkit_worlds(world_dir).filter(|(_, dir)| is_run(dir));
        others
            .extend(beside.filter(|(_, dir)| Self::in_bukkit_world(dir).is_some()).map(|it| it.0));

        let vanilla = DimensionId::vanilla();
        others.retain(|id| !vanilla.contains(id));
        vanilla.into_iter().chain(others).collect()
    }

    fn locate(world_dir: &Path, id: &DimensionId) -> Option<Self> {
        let (namespace, name) = id.parts();
        // Since 26.1 every dimension is here, and a converted world may keep its old folders.
        let newest = Self::at(world_dir.join("dimensions").join(namespace).join(name));
        newest.or_else(|| match (namespace, name) {
            ("minecraft", "overworld") => Self::at(world_dir.to_owned()),
            ("minecraft", "the_nether") => Self::inside_or_beside(world_dir, "DIM-1", "_nether"),
            ("minecraft", "the_end") => Self::inside_or_beside(world_dir, "DIM1", "_the_end"),
            _ => bukkit_worlds(world_dir)
                .filter(|(its_id, _)| its_id == id)
                .find_map(|(_, dir)| Self::in_bukkit_world(&dir)),
        })
    }

    fn at(dir: PathBuf) -> Option<Self> {
        dir.join("region").is_dir().then_some(Self { dir, archive: None })
    }

    /// A server that has changed its kind can have both folders, and uses only one.
    fn inside_or_beside(world_dir: &Path, folder: &str, suffix: &str) -> Option<Self> {
        let beside = Self::at(with_suffix(world_dir, suffix).join(folder));
        match (Self::at(world_dir.join(folder)), beside) {
            (Some(inside), Some(beside)) => {
                let is_bukkit = Level::read(world_dir).is_none_or(|level| level.is_bukkit);
                Some(if is_bukkit { beside } else { inside })
            }
            (inside, beside) => inside.or(beside),
        }
    }

    /// A Bukkit world holds one dimension, in the folder that is usual for its kind.
    fn in_bukkit_world(dir: &Path) -> Option<Self> {
        let name = dir.file_name()?.to_string_lossy().to_lowercase();
        let folders = match name.rsplit('_').next() {
            Some("nether") => ["DIM-1", "", "DIM1"],
            Some("end") => ["DIM1", "", "DIM-1"],
            _ => ["", "DIM-1", "DIM1"],
        };
        folders.into_iter().find_map(|folder| Self::at(dir.join(folder)))
    }

    /// Whether the panel's user may list the regions, and open one.
    pub fn check_readable(&self) -> Result<()> {
        let dir = self.dir.join("region");
        let open_one = || dir.read_dir()?.next().map(|entry| File::open(entry?.path())).transpose();
        open_one().map(drop).map_err(|cause| {
            ErrorCode::NoServer.because(format!(
                "Cannot read the regions in {}: {cause}. Give the panel's user permission to read them.",
                dir.display()
            ))
        })
    }

    /// The dimension that a backup has in the folder `dir`.
    pub fn archived(archive: Arc<dyn Archive>, dir: PathBuf) -> Self {
        Self { dir, archive: Some(archive) }
    }

    /// Every dimension of the world in `world_dir` that has been saved.
    pub fn all(world_dir: &Path) -> Vec<(DimensionId, Self)> {
        let found = |id| Self::locate(world_dir, &id).map(|dimension| (id, dimension));
        Self::list(world_dir).into_iter().filter_map(found).collect()
    }

    /// Its folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub(crate) fn blocks(&self) -> Regions {
        Regions::new(self.dir.join("region"), self.archive.clone())
    }

    pub(crate) fn entities(&self) -> Regions {
        Regions::new(self.dir.join("entities"), self.archive.clone())
    }
}

fn with_suffix(world_dir: &Path, suffix: &str) -> PathBuf {
    let mut sibling = world_dir.components().as_path().as_os_str().to_owned();
    sibling.push(suffix);
    sibling.into()
}

fn folders_in(dir: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let paths = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|it| it.is_dir()).filter_map(|it| Some((it.file_name()?.to_str()?.to_owned(), it)))
}

/// The folders beside the main world and its two siblings, each with the id that Bukkit would give it.
fn bukkit_worlds(world_dir: &Path) -> impl Iterator<Item = (DimensionId, PathBuf)> {
    let own = ["", "_nether", "_the_end"].map(|suffix| with_suffix(world_dir, suffix));
    let others = world_dir.parent().into_iter().flat_map(folders_in);
    others.filter(move |(_, dir)| !own.contains(dir)).filter_map(|(name, dir)| {
        Some((format!("minecraft:{}", name.replace(' ', "_")).parse().ok()?, dir))
    })
}

fn collect_ids(dir: &Path, prefix: &str, depth: usize, ids: &mut BTreeSet<DimensionId>) {
    for (name, dir) in folders_in(dir).filter(|_| depth > 0) {
        match Dimension::at(dir.clone()) {
            Some(_) => ids.extend(format!("{prefix}{name}").parse()),
            None => collect_ids(&dir, &format!("{prefix}{name}/"), depth - 1, ids),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const LAYOUTS: [(&str, &str); 6] = [
        ("overworld", "world/dimensions/minecraft/overworld"),
        ("the_nether", "world/DIM-1"),
        ("the_end", "world_the_end/DIM1"),
        ("creative", "Creative"),
        ("hub_nether", "hub_nether/DIM-1"),
        ("mod:deep/dark", "world/dimensions/mod/deep/dark"),
    ];

    fn server() -> tempfile::TempDir {
        let server = tempfile::tempdir().unwrap();
        for folder in LAYOUTS.map(|(_, folder)| folder).into_iter().chain(["world", "old copy"]) {
            fs::create_dir_all(server.path().join(folder).join("region")).unwrap();
        }
        fs::write(server.path().join("old copy/level.dat"), "").unwrap();
        server
    }

    #[test]
    fn every_folder_layout_is_found() {
        let server = server();
        for (id, folder) in LAYOUTS {
            let found = Dimension::find(&server.path().join("world"), &id.parse().unwrap());
            assert_eq!(found.unwrap().dir, server.path().join(folder));
        }
    }

    #[test]
    fn every_dimension_is_listed_but_no_copy_of_a_world() {
        let ids = LAYOUTS.map(|(id, _)| id.parse().unwrap());
        assert_eq!(Dimension::list(&server().path().join("world")), ids);
    }

    #[test]
    fn a_wrong_id_is_told_the_right_ones() {
        let found = Dimension::find(&server().path().join("world"), &"creativ".parse().unwrap());
        assert!(found.unwrap_err().message.contains("minecraft:creative, "));
    }
}
