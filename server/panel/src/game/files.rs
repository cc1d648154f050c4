//! The server's folder. It is read when asked, since an admin can change it at any time, and always
//! off the async runtime, since its disk can be slow.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use minecraft::ServerDir;
use model::{DimensionId, ErrorCode, GameVersion, Result};
use parking_lot::Mutex;
use world::{Dimension, Level};

use super::GameServer;
use crate::core::error::blocking;

/// What a `level.dat` held, with its path and the time at which the game wrote it.
#[derive(Default)]
pub(super) struct LevelCache(Mutex<Option<((PathBuf, SystemTime), Level)>>);

impl LevelCache {
    /// Blocks. Every page asks, so the file is only decoded when the game has written it again.
    pub fn read(&self, world_dir: &Path) -> Option<Level> {
        let written =
            world_dir.join("level.dat").metadata().and_then(|file| file.modified()).ok()?;
        let key = (world_dir.to_owned(), written);
        if let Some((_, level)) = self.0.lock().as_ref().filter(|(known, _)| *known == key) {
            return Some(level.clone());
        }
        let level = Level::read(world_dir)?;
        *self.0.lock() = Some((key, level.clone()));
        Some(level)
    }
}

/// What the status says about the server's folder.
pub struct ServerFiles {
    pub world_dir: Result<PathBuf>,
    pub log: Result<PathBuf>,
    pub version: Option<GameVersion>,
}

impl GameServer {
    pub fn dir(&self) -> Result<&ServerDir> {
        self.dir.as_ref().ok_or_else(|| {
            ErrorCode::NoServer.because(
                "The panel does not know the server's folder. Start Blockdeck with --server-dir \
                 and the folder that holds server.properties.",
            )
        })
    }

    /// Runs `read` on the server's folder, on a thread where it may block.
    pub async fn read_files<T: Send + 'static>(
        &self,
        read: impl FnOnce(&ServerDir) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let dir = self.dir()?.clone();
        blocking(move || read(&dir)).await?
    }

    pub async fn world_dir(&self) -> Result<PathBuf> {
        self.read_files(readable_world_dir).await
    }

    /// The dimensions to offer. Without the world's folder, those are the game's own three.
    pub async fn dimensions(&self) -> Vec<DimensionId> {
        let listed = self.read_files(|dir| Ok(Dimension::list(&dir.world_dir()?))).await;
        listed.unwrap_or_else(|_| DimensionId::vanilla().into())
    }

    /// The version that last saved the world.
    pub async fn version(&self) -> Option<GameVersion> {
        self.level().await.map(|level| level.version)
    }

    /// The format in which the game takes and saves blocks.
    pub async fn data_version(&self) -> i32 {
        self.version().await.map_or(GameVersion::ASSUMED, |version| version.data_version)
    }

    pub async fn files(&self) -> ServerFiles {
        let level = self.level.clone();
        let files = self.read_files(move |dir| {
            let world_dir = readable_world_dir(dir);
            let level = world_dir.as_ref().ok().and_then(|world| level.read(world));
            Ok(ServerFiles {
                world_dir,
                log: readable_log(dir),
                version: level.map(|it| it.version),
            })
        });
        files.await.unwrap_or_else(|problem| ServerFiles {
            world_dir: Err(problem.clone()),
            log: Err(problem),
            version: None,
        })
    }
}

fn readable_world_dir(dir: &ServerDir) -> Result<PathBuf> {
    let world = dir.world_dir()?;
    world.read_dir().map_err(|cause| {
        ErrorCode::NoServer.because(format!(
            "Cannot read the world in {}: {cause}. Check level-name in server.properties, and \
             that the panel's user may read the folder. If the world is elsewhere, name its \
             folder with --world-dir.",
            world.display()
        ))
    })?;
    Ok(world)
}

fn readable_log(dir: &ServerDir) -> Result<PathBuf> {
    let log = dir.log_file();
    std::fs::File::open(&log).map_err(|cause| {
        ErrorCode::NoServer.because(format!(
            "Cannot read {}: {cause}. The console follows it as soon as it can.",
            log.display()
        ))
    })?;
    Ok(log)
}
