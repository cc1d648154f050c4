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

    /// The folder of that file, and of the logs that the game has rotated.
    pub fn logs_dir(&self) -> PathBuf {
        self.0.join("logs")
    }

    /// The folder of the game's crash reports.
    pub fn crash_reports_dir(&self) -> PathBuf {
        self.0.join("crash-reports")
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

    /// Whether the game echoes RCON's commands to operators and to its log, as it does by default.
    /// This reads a file, and gives `None` if there is none.
    pub fn broadcasts_rcon(&self) -> Result<Option<bool>> {
        const KEY: &str = "broadcast-rcon-to-ops";
        // The game takes any value but "true" as false, also one with a space after it.
        let is_on = |value: &str| value.eq_ignore_ascii_case("true");
        Ok(self.properties()?.map(|properties| properties.raw(KEY).is_none_or(is_on)))
    }

    /// The server's settings.
    pub fn properties_file(&self) -> PathBuf {
        self.0.join("server.properties")
    }

    pub(crate) fn properties(&self) -> Result<Option<Properties>> {
        Properties::load(&self.properties_file())
    }
}
