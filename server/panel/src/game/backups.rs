//! The world's files at one moment: as they are, or as a backup has them.

use std::sync::Arc;

use backup::Backup;
use model::{BackupId, DimensionId, ErrorCode, Result};
use world::{Dimension, Level};

use super::GameServer;
use crate::core::error::blocking;

impl GameServer {
    /// What the world's `level.dat` says.
    pub async fn level(&self) -> Option<Level> {
        let level = self.level.clone();
        self.read_files(move |dir| Ok(level.read(&dir.world_dir()?))).await.ok()?
    }

    /// Whether a backup with this seed can be of the world that the server has now.
    pub async fn is_own_seed(&self) -> impl Fn(&Option<String>) -> bool + use<> {
        let own = self.level().await.and_then(|level| level.seed).map(|seed| seed.to_string());
        move |seed| own.is_none() || seed.is_none() || *seed == own
    }

    /// Opens a backup of this world.
    pub async fn backup(&self, id: BackupId) -> Result<Arc<Backup>> {
        let store = self.backups.clone();
        let backup = blocking(move || store.open(id)).await??;
        match self.is_own_seed().await(&backup.info.seed) {
            true => Ok(backup),
            false => Err(ErrorCode::Conflict.because(format!(
                "Backup {id} is of an earlier world, with another seed. `blockdeck world export` can write it to a folder."
            ))),
        }
    }

    /// One dimension, on disk or in a backup.
    pub async fn dimension(&self, id: &DimensionId, backup: Option<BackupId>) -> Result<Dimension> {
        if let Some(backup) = backup {
            return self.backup(backup).await?.dimension(id);
        }
        let (world, id) = (self.world_dir().await?, id.clone());
        blocking(move || Dimension::find(&world, &id)).await?
    }

    /// Every dimension that has been saved, on disk or in a backup.
    pub async fn all_dimensions(
        &self,
        backup: Option<BackupId>,
    ) -> Result<Vec<(DimensionId, Dimension)>> {
        if let Some(backup) = backup {
            return Ok(self.backup(backup).await?.dimensions());
        }
        let world = self.world_dir().await?;
        blocking(move || Dimension::all(&world)).await
    }

    /// Each player's UUID with their file, on disk or in a backup. Taking the next one blocks, and
    /// gives no bytes for a file that cannot be read.
    pub async fn player_files(
        &self,
        backup: Option<BackupId>,
    ) -> Result<Box<dyn Iterator<Item = (String, Vec<u8>)> + Send>> {
        if let Some(backup) = backup {
            let backup = self.backup(backup).await?;
            let paths: Vec<_> =
                backup.players().map(|(uuid, path)| (uuid.to_owned(), path.to_owned())).collect();
            return Ok(Box::new(
                paths
                    .into_iter()
                    .map(move |(uuid, path)| (uuid, backup.file(&path).unwrap_or_default().0)),
            ));
        }
        let world = self.world_dir().await?;
        let (listed, files) = blocking(move || {
            let files = world::PlayerFiles::of(&world);
            (files.list(), files)
        })
        .await?;
        Ok(Box::new(listed.into_iter().map(move |(uuid, _)| {
            let (bytes, _) = files.bytes(&uuid).unwrap_or_default();
            (uuid, bytes)
        })))
    }
}
