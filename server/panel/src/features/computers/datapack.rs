//! The datapack with which new computers offer to connect. It holds an address and no secret.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use model::{Error, InstallDatapack, MakeDatapack, Result};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::Computers;
use super::setup::lua_string;
use crate::core::call::Call;
use crate::core::error::{OrInternal, blocking};
use crate::core::registry::Handlers;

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

const OFFER: &str = include_str!("../../../../../assets/lua/datapack/offer.lua");
const COMMAND: &str = include_str!("../../../../../assets/lua/datapack/command.lua");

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

pub(super) fn register(handlers: &mut Handlers<'_, Computers>) {
    handlers.add(Computers::make_datapack);
    handlers.add(Computers::install_datapack);
}

impl Computers {
    async fn make_datapack(&self, _: &Call, _: MakeDatapack) -> Result<Vec<u8>> {
        zip(&self.game_url).or_internal("make the datapack")
    }

    async fn install_datapack(
        &self,
        _: &Call,
        InstallDatapack { url }: InstallDatapack,
    ) -> Result<PathBuf> {
        let folder = self.game.world_dir().await?.join("datapacks");
        let (draft, path) = (folder.join(".blockdeck.new"), folder.join("blockdeck.zip"));
        let zip = zip(&url).or_internal("make the datapack")?;
        // A running game has the old file open, so it is replaced rather than overwritten.
        let install = move || {
            let written = fs::create_dir_all(&folder)
                .and_then(|()| fs::write(&draft, zip))
                .and_then(|()| fs::rename(&draft, &path));
            let unwritable = |cause| {
                Error::invalid(format!(
                    "Cannot write {}: {cause}. Run this as the server's user.",
                    path.display()
                ))
            };
            written.map_err(unwritable).map(|()| path)
        };
        blocking(install).await?
    }
}
