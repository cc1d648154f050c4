//! The datapack with which new computers offer to connect. It holds an address and no secret.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use model::{Error, Permission, Result};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::action::Permit;
use crate::setup::lua_string;
use crate::{Action, OrInternal};

/// 48 is 1.21.1's format. The two ranges are how older and newer games are told "and later".
const PACK_MCMETA: &str = r#"{
  "pack": {
    "description": "Blockdeck: terminals on CC:Tweaked computers",
    "pack_format": 48,
    "supported_formats": [48, 999],
    "min_format": 48,
    "max_format": 999
  }
}
"#;

const OFFER: &str = include_str!("../../../assets/lua/datapack/offer.lua");
const COMMAND: &str = include_str!("../../../assets/lua/datapack/command.lua");

fn zip(url: &str) -> ZipResult<Vec<u8>> {
    let command = COMMAND.replace("\"PANEL_URL\"", &lua_string(url));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in [
        ("pack.mcmeta", PACK_MCMETA),
        ("data/computercraft/lua/rom/autorun/blockdeck.lua", OFFER),
        ("data/computercraft/lua/rom/programs/blockdeck.lua", &command),
    ] {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Asks for the datapack, as a zip file.
pub struct MakeDatapack {
    /// The panel's address, as the game reaches it.
    pub url: String,
}

impl Action for MakeDatapack {
    type Output = Vec<u8>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, _: Permit<'_>) -> Result<Vec<u8>> {
        zip(&self.url).or_internal()
    }
}

/// Puts the datapack into the world: the only write that the panel makes to the server's folder.
pub struct InstallDatapack(pub MakeDatapack);

impl Action for InstallDatapack {
    type Output = PathBuf;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("datapack.install".into(), self.0.url.clone()))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<PathBuf> {
        let folder = permit.panel.game.world_dir()?.join("datapacks");
        let (draft, path) = (folder.join(".blockdeck.new"), folder.join("blockdeck.zip"));
        let zip = self.0.perform(permit).await?;
        // A running game has the old file open, so it is replaced rather than overwritten.
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&draft, zip))
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|cause| {
                Error::invalid(format!(
                    "Cannot write {}: {cause}. Run this as the server's user.",
                    path.display()
                ))
            })?;
        Ok(path)
    }
}
