use std::path::{Path, PathBuf};

use model::Result;

use crate::properties::Properties;

/// The folder that a Minecraft server runs in.
///
/// Nothing is cached: the admin may fix a setting and restart the game while the panel runs.
#[derive(Debug, Clone)]
pub struct ServerDir(PathBuf);

impl ServerDir {
    /// The server in `path`.
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    /// The server in `path`, if that folder looks like one.
    pub fn detect(path: PathBuf) -> Option<Self> {
        Some(Self(path)).filter(|dir| dir.properties_file().is_file())
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file that the game is logging to.
    pub fn log_file(&self) -> PathBuf {
        self.0.join("logs/latest.log")
    }

    /// The folder of the server's mods.
    pub fn mods_dir(&self) -> PathBuf {
        self.0.join("mods")
    }

    /// The folder of the world, by `level-name`. It may not exist yet. This reads a file.
    pub fn world_dir(&self) -> Result<PathBuf> {
        let properties = self.properties()?.unwrap_or_default();
        Ok(self.0.join(properties.trimmed("level-name").unwrap_or("world")))
    }

    /// The server's settings.
    pub fn properties_file(&self) -> PathBuf {
        self.0.join("server.properties")
    }

    pub(crate) fn properties(&self) -> Result<Option<Properties>> {
        Properties::load(&self.properties_file())
    }
}
