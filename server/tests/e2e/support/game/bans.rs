//! The game's ban list, which it keeps in memory and writes whole at each change.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Bans {
    pub(super) file: PathBuf,
    /// Added to the clock that dates a ban.
    pub clock_offset: SignedDuration,
    by_name: BTreeMap<String, Value>,
}

impl Bans {
    pub fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(&name.to_lowercase())
    }

    /// Says whether the player was not banned before.
    pub fn add(&mut self, name: &str, reason: &str) -> bool {
        if self.contains(name) {
            return false;
        }
        let created = (Timestamp::now() + self.clock_offset).strftime("%F %T %z").to_string();
        let ban = json!({
            "name": name, "created": created, "source": "Rcon", "expires": "forever", "reason": reason,
        });
        self.by_name.insert(name.to_lowercase(), ban);
        self.save();
        true
    }

    /// Says whether the player was banned.
    pub fn remove(&mut self, name: &str) -> bool {
        self.by_name.remove(&name.to_lowercase()).inspect(|_| self.save()).is_some()
    }

    pub fn save(&self) {
        fs::write(&self.file, Value::from_iter(self.by_name.values().cloned()).to_string())
            .unwrap();
    }
}
