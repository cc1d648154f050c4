//! Writes a blueprint file in every format, for `scripts/check-blueprints`.

use std::path::PathBuf;

use blockdeck_world::blueprint::Blueprint;
use model::{BlueprintFormat, UnixTime};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [file, folder] = [1, 2].map(|place| std::env::args_os().nth(place).map(PathBuf::from));
    let (file, folder) = file.zip(folder).ok_or("Usage: convert FILE FOLDER")?;
    let blueprint = Blueprint::from_file(&std::fs::read(file)?)?;
    for &format in BlueprintFormat::ALL {
        match blueprint.to_file(format, "Export", UnixTime(0)) {
            Ok(bytes) => std::fs::write(folder.join(format!("export.{format}")), bytes)?,
            Err(why) => println!("Skipped .{format}: {why}"),
        }
    }
    Ok(())
}
