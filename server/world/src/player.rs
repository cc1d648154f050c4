//! Players' files, of any age. The game converts one only when its player next joins.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use fastnbt::Value;
use flate2::read::GzDecoder;
use model::{GameMode, ModSlots, SavedPlayer, SlotItem, UnixTime};
use uuid::Uuid;

use crate::item::{at, find_stacks, read_stack};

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

    /// The UUID of everyone who has a file, and when that was written. The game's half-written
    /// `<uuid>-123.dat` has none.
    pub fn list(&self) -> Vec<(String, UnixTime)> {
        let entry = |file: fs::DirEntry| {
            let uuid = Uuid::try_parse(file.file_name().to_str()?.strip_suffix(".dat")?).ok()?;
            Some((uuid.to_string(), written_at(&file.metadata().ok()?)))
        };
        fs::read_dir(&self.data).into_iter().flatten().flatten().filter_map(entry).collect()
    }

    /// A player's state, or `None` if the game has never saved them.
    pub fn read(&self, uuid: &str) -> io::Result<Option<SavedPlayer>> {
        self.load(uuid)?.map(|(saved, at)| decode(&saved, at)).transpose()
    }

    /// The name that a Bukkit server has noted in a player's file, and their state, as far as it can be read.
    pub fn name_and_state(&self, uuid: &str) -> (Option<String>, Option<SavedPlayer>) {
        let Ok(Some((saved, written))) = self.load(uuid) else { return (None, None) };
        let name = at(&saved, &["bukkit", "lastKnownName"]).and_then(Value::as_str);
        (name.map(str::to_owned), decode(&saved, written).ok())
    }

    /// A player's file as it is on disk, and when that was written.
    pub fn bytes(&self, uuid: &str) -> io::Result<(Vec<u8>, UnixTime)> {
        let uuid = Uuid::try_parse(uuid).map_err(io::Error::other)?;
        let (file, mut bytes) = (File::open(self.data.join(format!("{uuid}.dat")))?, Vec::new());
        let written = written_at(&file.metadata()?);
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map(|_| (bytes, written))
    }

    /// The game saves with two renames, between which only the old file is there. It also falls back
    /// on that one when the newer is damaged.
    fn load(&self, uuid: &str) -> io::Result<Option<(Value, UnixTime)>> {
        let uuid = Uuid::try_parse(uuid).map_err(io::Error::other)?;
        let load = |ending: &str| match File::open(self.data.join(format!("{uuid}.{ending}"))) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            file => {
                file.and_then(|file| Ok(Some((inflate(&file)?, written_at(&file.metadata()?)))))
            }
        };
        match load("dat") {
            Ok(None) => load("dat_old"),
            Err(damage) => load("dat_old").ok().flatten().map(Some).ok_or(damage),
            loaded => loaded,
        }
    }

    fn stats(&self, uuid: &str) -> Option<serde_json::Value> {
        let file =
            File::open(self.stats.join(format!("{}.json", Uuid::try_parse(uuid).ok()?))).ok()?;
        serde_json::from_reader(io::BufReader::new(file.take(MAX_FILE_BYTES))).ok()
    }

    /// How often a player has died. The game writes that together with their file.
    pub fn deaths(&self, uuid: &str) -> Option<i64> {
        Some(
            self.stats(uuid)?["stats"]["minecraft:custom"]["minecraft:deaths"]
                .as_i64()
                .unwrap_or(0),
        )
    }

    /// How long a player has played.
    pub fn play_seconds(&self, uuid: &str) -> Option<u64> {
        let stats = self.stats(uuid)?;
        let custom = &stats["stats"]["minecraft:custom"];
        // Since 1.17, since 1.13, and before. All three count ticks.
        let places = [
            &custom["minecraft:play_time"],
            &custom["minecraft:play_one_minute"],
            &stats["stat.playOneMinute"],
        ];
        Some(places.into_iter().find_map(serde_json::Value::as_u64)? / TICKS_PER_SECOND)
    }
}

/// Head to feet and the off hand: their keys in `equipment`, and their slots before 1.21.5.
pub(crate) const EQUIPMENT: [(&str, u8); 5] =
    [("head", 103), ("chest", 102), ("legs", 101), ("feet", 100), ("offhand", 150)];

pub(crate) const INVENTORY_SLOTS: u8 = 36;

/// The keys under which loaders keep the data of all mods.
const MOD_DATA: [&str; 8] = [
    "ForgeCaps",
    "ForgeData",
    "NeoForgeData",
    "neoforge:attachments",
    "fabric:attachments",
    "cardinal_components",
    "PlayerPersisted",
    "BukkitValues",
];

fn written_at(file: &fs::Metadata) -> UnixTime {
    let since_epoch = file.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
    UnixTime(since_epoch.unwrap_or_default().as_secs() as i64)
}

pub(crate) fn inflate(file: impl Read) -> io::Result<Value> {
    let mut nbt = Vec::new();
    GzDecoder::new(file).take(MAX_FILE_BYTES).read_to_end(&mut nbt)?;
    crate::nbt::build(&nbt).map_err(|why| io::Error::other(format!("it {why}")))
}

pub(crate) fn decode(saved: &Value, saved_at: UnixTime) -> io::Result<SavedPlayer> {
    let list = |key| match at(saved, &[key]) {
        Some(Value::List(items)) => &items[..],
        _ => &[],
    };
    let number = |key| at(saved, &[key]).and_then(Value::as_f64);
    let position: Vec<_> = list("Pos").iter().filter_map(Value::as_f64).collect();
    let position =
        position.try_into().map_err(|_| io::Error::other("its position is not three numbers"))?;

    let stacks = |key| list(key).iter().filter_map(read_stack);
    let (inventory, mut worn): (Vec<_>, Vec<_>) =
        stacks("Inventory").partition(|it| it.slot < INVENTORY_SLOTS);
    let equipment = (0..).zip(EQUIPMENT).filter_map(|(slot, (key, old_slot))| {
        let old = worn.extract_if(.., |it| it.slot == old_slot).last();
        Some(SlotItem { slot, ..at(saved, &["equipment", key]).and_then(read_stack).or(old)? })
    });
    let equipment = equipment.collect();

    let mut of_mods = BTreeMap::from([("Inventory".to_owned(), worn)]);
    add_mod_slots(saved, &mut of_mods);
    of_mods.retain(|_, items| !items.is_empty());
    Ok(SavedPlayer {
        saved_at,
        position,
        dimension: dimension(at(saved, &["Dimension"])),
        health: number("Health").unwrap_or(20.0) as f32,
        food: number("foodLevel").unwrap_or(20.0) as i32,
        level: number("XpLevel").unwrap_or_default() as i32,
        game_mode: number("playerGameType").and_then(|it| GameMode::ALL.get(it as usize).copied()),
        inventory,
        equipment,
        ender_chest: stacks("EnderItems").collect(),
        mod_slots: of_mods.into_iter().map(|(name, items)| ModSlots { name, items }).collect(),
    })
}

/// Before 1.16 a dimension is a number, and those of mods have no id.
fn dimension(saved: Option<&Value>) -> String {
    match saved.map(|it| (it.as_str(), it.as_i64())) {
        Some((Some(id), _)) => id.to_owned(),
        Some((_, Some(-1))) => "minecraft:the_nether".to_owned(),
        Some((_, Some(1))) => "minecraft:the_end".to_owned(),
        Some((_, Some(number @ (..-1 | 2..)))) => format!("DIM{number}"),
        _ => "minecraft:overworld".to_owned(),
    }
}

fn add_mod_slots(data: &Value, slots: &mut BTreeMap<String, Vec<SlotItem>>) {
    let Value::Compound(fields) = data else { return };
    for (key, value) in fields {
        match key.as_str() {
            "Inventory" | "EnderItems" | "SelectedItem" => {}
            key if EQUIPMENT.iter().any(|&(worn, _)| worn == key) => {}
            key if key == "equipment" || MOD_DATA.contains(&key) => add_mod_slots(value, slots),
            key => slots.entry(key.to_owned()).or_default().extend(find_stacks(key, value)),
        }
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
            assert_eq!(files.list().len(), usize::from(file.ends_with(".dat")));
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

    #[test]
    fn a_file_from_before_1_16_has_its_dimension_as_a_number() {
        let saved = nbt!({ "Pos": [1.0, 2.0, 3.0], "Dimension": -1, "Health": 7_i16 });
        let player = decode(&saved, UnixTime(0)).unwrap();
        assert_eq!((&*player.dimension, player.health), ("minecraft:the_nether", 7.0));
    }

    #[test]
    fn stacks_in_the_slots_of_mods_are_found() {
        let ring = nbt!({ "Slot": -56_i8, "id": "a:ring", "count": 1 });
        let curios =
            nbt!({ "Curios": [{ "StacksHandler": { "Stacks": { "Items": [ring.clone()] } } }] });
        let saved = nbt!({
            "Pos": [1.0, 2.0, 3.0], "Inventory": [ring], "neoforge:attachments": { "curios:inventory": curios },
        });
        let slots = decode(&saved, UnixTime(0)).unwrap().mod_slots;
        let found: Vec<_> = slots.iter().map(|it| (&*it.name, &*it.items[0].id)).collect();
        assert_eq!(found, [("Inventory", "a:ring"), ("curios:inventory", "a:ring")]);
    }
}
