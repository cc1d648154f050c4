use std::path::{Path, PathBuf};

use model::Result;

use crate::properties::Properties;

/// The folder that a Minecraft server runs in.
///
/// Nothing is cached: the admin may fix a setting and restart the game while the panel runs.
#[derive(Debug, Clone)]
pub struct ServerDir {
    path: PathBuf,
    /// The main world, where the admin has said that.
    world: Option<PathBuf>,
}

impl ServerDir {
    /// The server in `path`.
    pub fn new(path: PathBuf) -> Self {
        Self { path, world: None }
    }

    /// The same server, with its main world in `world` whatever its settings say.
    pub fn with_world(self, world: Option<PathBuf>) -> Self {
        Self { world, ..self }
    }

    /// The server in `path`, if that folder looks like one.
    pub fn detect(path: PathBuf) -> Option<Self> {
        Some(Self::new(path)).filter(|dir| dir.properties_file().is_file())
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that the game is logging to.
    pub fn log_file(&self) -> PathBuf {
        self.path.join("logs/latest.log")
    }

    /// The folder of that file, and of the logs that the game has rotated.
    pub fn logs_dir(&self) -> PathBuf {
        self.path.join("logs")
    }

    /// The folder of the game's crash reports.
    pub fn crash_reports_dir(&self) -> PathBuf {
        self.path.join("crash-reports")
    }

    /// The folder of the server's mods.
    pub fn mods_dir(&self) -> PathBuf {
        self.path.join("mods")
    }

    /// The folder of the main world, by the server's settings. It may not exist yet. This reads files.
    pub fn world_dir(&self) -> Result<PathBuf> {
        if let Some(world) = &self.world {
            return Ok(world.clone());
        }
        let properties = self.properties()?.unwrap_or_default();
        let name = properties.trimmed("level-name").unwrap_or("world");
        let contained = self.world_container().map(|container| container.join(name));
        // A server that has left Bukkit can still have its `bukkit.yml`.
        Ok(contained.filter(|world| world.is_dir()).unwrap_or_else(|| self.path.join(name)))
    }

    /// The folder in which a Bukkit server has been told to keep its worlds.
    fn world_container(&self) -> Option<PathBuf> {
        let settings = std::fs::read(self.path.join("bukkit.yml")).ok()?;
        let settings = String::from_utf8_lossy(&settings);
        let line =
            settings.lines().find_map(|line| line.trim().strip_prefix("world-container:"))?;
        let value = line.split(" #").next()?.trim().trim_matches(['"', '\'']);
        Some(self.path.join(value))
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
        self.path.join("server.properties")
    }

    pub(crate) fn properties(&self) -> Result<Option<Properties>> {
        Properties::load(&self.properties_file())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_world_is_in_bukkits_container() {
        let dir = tempfile::tempdir().unwrap();
        let world = dir.path().join("my worlds/world");
        fs::create_dir_all(&world).unwrap();
        let settings =
            "settings:\r\n  # world-container: old\r\n  world-container: 'my worlds' # SSD\r\n";
        fs::write(dir.path().join("bukkit.yml"), settings).unwrap();
        assert_eq!(ServerDir::new(dir.path().to_owned()).world_dir().unwrap(), world);
    }
}
