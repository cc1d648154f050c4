use std::fs::File;
use std::path::{Path, PathBuf};

use model::{ErrorCode, ResourceId, Result};

/// The folder in which one dimension of a world is saved.
#[derive(Debug, Clone)]
pub struct Dimension(PathBuf);

impl Dimension {
    /// Finds the dimension `id` of the world in `world_dir`.
    pub fn find(world_dir: &Path, id: &ResourceId) -> Result<Self> {
        let (namespace, name) = id.parts();
        // Since 26.1 every dimension is here, and a converted world may keep its old folders.
        let mut candidates = vec![world_dir.join("dimensions").join(namespace).join(name)];
        let paper_sibling = |suffix: &str| {
            let mut sibling = world_dir.as_os_str().to_owned();
            sibling.push(suffix);
            PathBuf::from(sibling)
        };
        match (namespace, name) {
            ("minecraft", "overworld") => candidates.push(world_dir.to_owned()),
            ("minecraft", "the_nether") => {
                candidates.extend([paper_sibling("_nether/DIM-1"), world_dir.join("DIM-1")]);
            }
            ("minecraft", "the_end") => {
                candidates.extend([paper_sibling("_the_end/DIM1"), world_dir.join("DIM1")]);
            }
            _ => {}
        }
        candidates.into_iter().find(|dir| dir.join("region").is_dir()).map(Self).ok_or_else(|| {
            ErrorCode::NotFound.because(format!(
                "The world has no saved regions for the dimension {id}. Either nobody has been \
                 there, or the id is wrong: the game's own are minecraft:overworld, \
                 minecraft:the_nether and minecraft:the_end."
            ))
        })
    }

    /// Whether the panel's user may list the regions, and open one.
    pub fn check_readable(&self) -> Result<()> {
        let dir = self.blocks_dir();
        let open_one = || dir.read_dir()?.next().map(|entry| File::open(entry?.path())).transpose();
        open_one().map(drop).map_err(|cause| {
            ErrorCode::NoServer.because(format!(
                "Cannot read the regions in {}: {cause}. Give the panel's user permission to read them.",
                dir.display()
            ))
        })
    }

    pub(crate) fn blocks_dir(&self) -> PathBuf {
        self.0.join("region")
    }

    pub(crate) fn entities_dir(&self) -> PathBuf {
        self.0.join("entities")
    }
}
