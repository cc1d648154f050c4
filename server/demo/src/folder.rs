//! The temporary folder that holds the simulated server and the panel's data.

use std::fs::{self, DirBuilder};
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

/// Dropping it deletes it.
pub struct DemoFolder(PathBuf);

impl DemoFolder {
    pub fn create() -> Result<Self> {
        // The name is short, because the path of the tmux socket inside can have only 103 bytes.
        let name = format!("blockdeck-demo-{:06x}", rand::random_range(0..1 << 24));
        let path = path::absolute(std::env::temp_dir().join(name))?;
        DirBuilder::new().mode(0o700).create(&path).with_context(|| {
            format!("Cannot make {}. Set TMPDIR to a folder that you can write to", path.display())
        })?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn server_dir(&self) -> PathBuf {
        self.0.join("server")
    }

    pub fn data_dir(&self) -> PathBuf {
        self.0.join("data")
    }
}

impl Drop for DemoFolder {
    fn drop(&mut self) {
        delete(&self.0);
    }
}

/// Deletes a folder that the demo has made, or else says that it is still there.
pub fn delete(folder: &Path) {
    if let Err(cause) = fs::remove_dir_all(folder)
        && cause.kind() != ErrorKind::NotFound
    {
        eprintln!("Warning: cannot delete {} ({cause}). Nothing needs it.", folder.display());
    }
}
