//! Players' files, in the layouts from 1.18 to 26.1.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use fastnbt::Value;
use flate2::read::GzDecoder;
use model::{GameMode, SavedPlayer, SlotItem, UnixTime};
use serde::Deserialize;
use uuid::Uuid;

/// An inventory full of shulker boxes full of books is a few megabytes.
const MAX_FILE_BYTES: u64 = 32 * 1024 * 1024;

const TICKS_PER_SECOND: u64 = 20;

/// Where a world keeps its players.
#[derive(Debug)]
pub struct PlayerFiles {
    data: PathBuf,
    stats: PathBuf,
}

impl PlayerFiles {
    /// The players of the world in `world_dir`.
    pub fn of(world_dir: &Path) -> Self {
        let [data, stats] = match world_dir.join("players/data").is_dir() {
            true => ["players/data", "players/stats"],
            false => ["playerdata", "stats"],
        };
        Self { data: world_dir.join(data), stats: world_dir.join(stats) }
    }

    /// The UUID of everyone who has a file. The game's half-written `<uuid>-123.dat` has none.
    pub fn uuids(&self) -> Vec<String> {
        let names =
            fs::read_dir(&self.data).into_iter().flatten().flatten().map(|it| it.file_name());
        let uuid = |name: &str| Some(Uuid::try_parse(name.strip_suffix(".dat")?).ok()?.to_string());
        names.filter_map(|name| uuid(name.to_str()?)).collect()
    }

    /// A player's state, or `None` if the game has never saved them.
    pub fn read(&self, uuid: &str) -> io::Result<Option<SavedPlayer>> {
        let uuid = Uuid::try_parse(uuid).map_err(io::Error::other)?;
        // The game saves with two renames, between which only the old file is there.
        for ending in ["dat", "dat_old"] {
            match File::open(self.data.join(format!("{uuid}.{ending}"))) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                file => return decode(file?).map(Some),
            }
        }
        Ok(None)
    }

    /// How long a player has played.
    pub fn play_seconds(&self, uuid: &str) -> Option<u64> {
        let file =
            File::open(self.stats.join(format!("{}.json", Uuid::try_parse(uuid).ok()?))).ok()?;
        let stats: serde_json::Value =
            serde_json::from_reader(io::BufReader::new(file.take(MAX_FILE_BYTES))).ok()?;
        Some(stats["stats"]["minecraft:custom"]["minecraft:play_time"].as_u64()? / TICKS_PER_SECOND)
    }
}

#[derive(Deserialize)]
struct Saved {
    #[serde(rename = "Pos")]
    position: Vec<f64>,
    #[serde(rename = "Dimension")]
    dimension: String,
    #[serde(rename = "Health")]
    health: f32,
    #[serde(rename = "foodLevel")]
    food: i32,
    #[serde(rename = "XpLevel")]
    level: i32,
    #[serde(rename = "playerGameType")]
    game_mode: Option<usize>,
    #[serde(rename = "Inventory", default)]
    inventory: Vec<Value>,
    #[serde(rename = "EnderItems", default)]
    ender_chest: Vec<Value>,
    /// Since 1.21.5. Before that, these are slots of the inventory.
    #[serde(default)]
    equipment: HashMap<String, Value>,
}

/// Head to feet and the off hand: their keys in `equipment`, and their slots before that.
const EQUIPMENT: [(&str, u8); 5] =
    [("head", 103), ("chest", 102), ("legs", 101), ("feet", 100), ("offhand", 150)];

fn decode(file: File) -> io::Result<SavedPlayer> {
    let written = file.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let mut nbt = Vec::new();
    GzDecoder::new(file).take(MAX_FILE_BYTES).read_to_end(&mut nbt)?;
    let saved: Saved =
        crate::nbt::build(&nbt).map_err(|why| io::Error::other(format!("it {why}")))?;

    let items = |stacks: &[Value]| stacks.iter().filter_map(item).collect::<Vec<_>>();
    let (inventory, worn): (Vec<_>, Vec<_>) =
        items(&saved.inventory).into_iter().partition(|it| it.slot < 100);
    let equipment = (0..).zip(EQUIPMENT).filter_map(|(slot, (key, old_slot))| {
        let old = || worn.iter().find(|it| it.slot == old_slot).cloned();
        Some(SlotItem { slot, ..saved.equipment.get(key).and_then(item).or_else(old)? })
    });
    Ok(SavedPlayer {
        saved_at: UnixTime(written.as_secs() as i64),
        equipment: equipment.collect(),
        inventory,
        ender_chest: items(&saved.ender_chest),
        position: saved
            .position
            .try_into()
            .map_err(|_| io::Error::other("its position is not three numbers"))?,
        dimension: saved.dimension,
        health: saved.health,
        food: saved.food,
        level: saved.level,
        game_mode: saved.game_mode.and_then(|mode| GameMode::ALL.get(mode).copied()),
    })
}

fn at<'a>(value: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, key| match value {
        Value::Compound(fields) => fields.get(*key),
        _ => None,
    })
}

/// Someone who has not joined since 1.20.5 still has `Count` and `tag` in a newer world.
fn item(stack: &Value) -> Option<SlotItem> {
    let first = |paths: &[&[&str]]| paths.iter().find_map(|path| at(stack, path));
    let name = first(&[&["components", "minecraft:custom_name"], &["tag", "display", "Name"]]);
    let enchanted = first(&[
        &["components", "minecraft:enchantments"],
        &["components", "minecraft:stored_enchantments"],
        &["tag", "Enchantments"],
        &["tag", "StoredEnchantments"],
    ]);
    let mut enchantments: Vec<_> = match enchanted.map(|it| at(it, &["levels"]).unwrap_or(it)) {
        Some(Value::Compound(levels)) => {
            levels.iter().filter_map(|(id, level)| Some((id.clone(), level.as_i64()?))).collect()
        }
        Some(Value::List(list)) => {
            let entry =
                |it| Some((at(it, &["id"])?.as_str()?.to_owned(), at(it, &["lvl"])?.as_i64()?));
            list.iter().filter_map(entry).collect()
        }
        _ => Vec::new(),
    };
    enchantments.sort();
    Some(SlotItem {
        // The slot is a signed byte, so the off hand's 150 is stored as -106.
        slot: at(stack, &["Slot"]).and_then(Value::as_i64).unwrap_or_default() as u8,
        id: at(stack, &["id"])?.as_str()?.to_owned(),
        count: first(&[&["count"], &["Count"]]).and_then(Value::as_i64).unwrap_or(1),
        has_icon: false,
        custom_name: name.map(|name| model::shortened(&name_text(name), 100)),
        enchantments,
    })
}

/// The plain text of a name, which is JSON in a string before 1.21.5, and NBT since.
pub(crate) fn name_text(name: &Value) -> String {
    if let Value::List(lines) = name {
        return lines.iter().map(name_text).collect();
    }
    let as_json =
        name.as_str().filter(|text| text.starts_with(['"', '{', '['])).map(serde_json::from_str);
    words(
        &as_json
            .and_then(Result::ok)
            .or_else(|| serde_json::to_value(name).ok())
            .unwrap_or_default(),
    )
}

fn words(text: &serde_json::Value) -> String {
    match text {
        serde_json::Value::String(words) => words.clone(),
        serde_json::Value::Array(parts) => parts.iter().map(words).collect(),
        // A list of mixed NBT wraps its plain strings under an empty key.
        serde_json::Value::Object(_) => {
            ["", "text", "translate", "extra"].map(|key| words(&text[key])).concat()
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use fastnbt::nbt;
    use flate2::write::GzEncoder;

    use super::*;

    const UUID: &str = "1fe4561d-90c3-4590-a846-b82bd11d0383";

    #[test]
    fn the_same_helmet_is_found_in_every_layout() {
        let before_1_20_5 = nbt!({ "Slot": 103_i8, "id": "a:hat", "Count": 1_i8, "tag": {
            "display": { "Name": r#"{"text":"Old ","extra":["Hat"]}"# },
            "Enchantments": [{ "id": "a:luck", "lvl": 2_i16 }],
        }});
        let in_1_20_5 = nbt!({ "Slot": 103_i8, "id": "a:hat", "count": 1, "components": {
            "minecraft:custom_name": "\"Old Hat\"", "minecraft:enchantments": { "levels": { "a:luck": 2 } },
        }});
        let in_1_21_5 = |name: Value| {
            nbt!({ "head": { "id": "a:hat", "components": {
                "minecraft:custom_name": name, "minecraft:enchantments": { "a:luck": 2 },
            }}})
        };
        let shield = nbt!({ "Slot": -106_i8, "id": "a:shield" });
        for (file, worn, equipment) in [
            (format!("playerdata/{UUID}.dat"), before_1_20_5, nbt!({})),
            (format!("playerdata/{UUID}.dat_old"), in_1_20_5, nbt!({})),
            (format!("playerdata/{UUID}.dat"), shield.clone(), in_1_21_5("Old Hat".into())),
            (
                format!("players/data/{UUID}.dat"),
                shield.clone(),
                in_1_21_5(nbt!({ "text": "Old ", "extra": [{ "": "Hat" }] })),
            ),
        ] {
            let player = nbt!({
                "Pos": [1.0, 2.0, 3.0], "Dimension": "a:b", "Health": 9.5_f32, "foodLevel": 20, "XpLevel": 3,
                "playerGameType": 2, "Inventory": [worn, shield.clone()], "equipment": equipment,
            });
            let world = tempfile::tempdir().unwrap();
            let path = world.path().join(&file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path.with_file_name(format!("{UUID}-123.dat")), "").unwrap();
            let mut gzip = GzEncoder::new(File::create(path).unwrap(), Default::default());
            gzip.write_all(&fastnbt::to_bytes(&player).unwrap())
                .and_then(|()| gzip.try_finish())
                .unwrap();

            let files = PlayerFiles::of(world.path());
            assert_eq!(files.uuids().len(), usize::from(file.ends_with(".dat")));
            let saved = files.read(UUID).unwrap().unwrap();
            let [hat, off_hand] = &saved.equipment[..] else { panic!("{saved:?}") };
            assert_eq!(
                (hat.slot, hat.count, hat.custom_name.as_deref()),
                (0, 1, Some("Old Hat")),
                "{file}"
            );
            assert_eq!(
                (&hat.enchantments[..], off_hand.slot),
                (&[("a:luck".to_owned(), 2)][..], 4)
            );
            assert_eq!((saved.game_mode, saved.inventory.len()), (Some(GameMode::Adventure), 0));
        }
    }
}
