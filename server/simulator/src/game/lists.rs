//! The JSON lists. The game reads them when it starts, and then writes each whole from memory.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::Game;
use crate::text::text;

const CACHE_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);

/// One of the lists.
pub struct List {
    file: PathBuf,
    /// The field that tells entries apart, in any letter case.
    key: &'static str,
    entries: Vec<Value>,
}

/// The lists of a server.
pub struct Lists {
    /// `banned-players.json`.
    pub bans: List,
    /// `banned-ips.json`.
    pub ip_bans: List,
    /// `ops.json`.
    pub ops: List,
    /// `whitelist.json`.
    pub whitelist: List,
    /// Added to the clock that dates an entry.
    pub clock_offset: SignedDuration,
    user_cache: List,
}

pub struct Profile {
    pub name: String,
    pub uuid: Uuid,
}

impl List {
    fn open(file: PathBuf, key: &'static str) -> Self {
        let entries = fs::read(&file).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let list = Self { file, key, entries: entries.unwrap_or_default() };
        if !list.file.exists() {
            list.save();
        }
        list
    }

    /// The names or addresses in it.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| entry[self.key].as_str())
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.entries
            .iter()
            .position(|it| it[self.key].as_str().is_some_and(|it| it.eq_ignore_ascii_case(key)))
    }

    /// Whether this name or address is in it.
    pub fn contains(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    /// Says whether the entry is new.
    pub(crate) fn add(&mut self, entry: Value) -> bool {
        let is_new = entry[self.key].as_str().is_some_and(|key| !self.contains(key));
        if is_new {
            self.entries.push(entry);
            self.save();
        }
        is_new
    }

    /// Removes a name or an address, and says whether it was there.
    pub fn remove(&mut self, key: &str) -> bool {
        let Some(index) = self.position(key) else { return false };
        self.entries.remove(index);
        self.save();
        true
    }

    /// Overwrites the file in place. Like the game, this goes on if that fails.
    pub fn save(&self) {
        _ = fs::write(&self.file, format!("{:#}", Value::from(&self.entries[..])));
    }
}

impl Lists {
    pub(super) fn open(dir: &Path) -> Self {
        let open = |file, key| List::open(dir.join(file), key);
        Self {
            bans: open("banned-players.json", "name"),
            ip_bans: open("banned-ips.json", "ip"),
            ops: open("ops.json", "name"),
            whitelist: open("whitelist.json", "name"),
            clock_offset: SignedDuration::ZERO,
            user_cache: open("usercache.json", "name"),
        }
    }

    fn date(&self, from_now: SignedDuration) -> String {
        let time = Timestamp::now() + self.clock_offset + from_now;
        time.to_zoned_datetime(TimeZone::system()).strftime("%F %T %z").to_string()
    }

    pub(crate) fn ban_entry(&self, mut entry: Value, reason: &str) -> Value {
        entry["created"] = self.date(SignedDuration::ZERO).into();
        entry["source"] = "Rcon".into();
        entry["expires"] = "forever".into();
        entry["reason"] = reason.into();
        entry
    }
}

impl Profile {
    /// `fields` with the name and the UUID added.
    pub fn entry(&self, mut fields: Value) -> Value {
        fields["uuid"] = self.uuid.to_string().into();
        fields["name"] = self.name.clone().into();
        fields
    }
}

impl Game {
    /// Gives a name this UUID in `usercache.json`. Any other name gets one that is made from it.
    pub fn register_player(&mut self, name: &str, uuid: Uuid) {
        let expiry = json!({ "expiresOn": self.lists.date(CACHE_LIFETIME) });
        self.lists.user_cache.remove(name);
        self.lists.user_cache.add(Profile { name: name.to_owned(), uuid }.entry(expiry));
    }

    pub(crate) fn profile(&mut self, name: &str) -> Profile {
        let cache = &self.lists.user_cache;
        let cached = cache.position(name).map(|index| &cache.entries[index]).and_then(|entry| {
            Some(Profile {
                name: entry["name"].as_str()?.into(),
                uuid: entry["uuid"].as_str()?.parse().ok()?,
            })
        });
        cached.unwrap_or_else(|| {
            let hash = Sha256::digest(name.to_lowercase());
            let uuid =
                uuid::Builder::from_random_bytes(std::array::from_fn(|i| hash[i])).into_uuid();
            self.register_player(name, uuid);
            Profile { name: name.to_owned(), uuid }
        })
    }

    /// Bans and disconnects a player, and says whether they were not banned before.
    pub fn ban(&mut self, name: &str, reason: &str) -> bool {
        let who = self.profile(name).entry(json!({}));
        let is_new = self.lists.bans.add(self.lists.ban_entry(who, reason));
        if is_new {
            self.disconnect(name, &text!("multiplayer.disconnect.banned"));
        }
        is_new
    }
}
