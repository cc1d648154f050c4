//! Joins what each source says of the players.
//!
//! The first source to name a player decides their name and UUID, so sources come newest first. The
//! lists come last: they keep old names, and in offline mode, UUIDs of names in the wrong case.

use std::collections::{HashMap, HashSet};

use minecraft::{ListContents, ListEntry, PlayerListFile, ServerDir};
use model::Player;
use world::PlayerFiles;

use super::file_facts::{Facts, FileFacts};

const MAX_WARNINGS: usize = 10;

#[derive(Default)]
pub struct Known {
    players: Vec<Player>,
    /// By UUID, and by name in lower case.
    places: HashMap<String, usize>,
    warnings: Vec<String>,
}

impl Known {
    /// The player with this UUID or else this name, who is added if there is none.
    pub fn find(&mut self, name: String, uuid: Option<String>) -> &mut Player {
        let (key, uuid) = (name.to_lowercase(), uuid.map(|uuid| uuid.to_lowercase()));
        let place = uuid.iter().chain([&key]).find_map(|key| self.places.get(key).copied());
        let place = place.unwrap_or_else(|| {
            self.places.insert(key, self.players.len());
            self.players.push(Player { name, ..Player::default() });
            self.players.len() - 1
        });
        let player = &mut self.players[place];
        if let (None, Some(uuid)) = (&player.uuid, uuid) {
            self.places.insert(player.uuid.insert(uuid).clone(), place);
        }
        player
    }

    /// The player with this UUID. They go by it unless they have a name that is nobody else's.
    fn find_by_uuid(&mut self, uuid: String, name: Option<String>) -> &mut Player {
        let name = name.filter(|name| self.other_uuid_of(name, &uuid).is_none());
        let place = self.places.get(&uuid).copied();
        if let (Some(place), Some(name)) = (place, &name)
            && self.players[place].name == uuid
        {
            self.places.insert(name.to_lowercase(), place);
            self.players[place].name = name.clone();
        }
        self.find(name.unwrap_or_else(|| uuid.clone()), Some(uuid))
    }

    fn other_uuid_of(&self, name: &str, uuid: &str) -> Option<&String> {
        self.players[*self.places.get(&name.to_lowercase())?].uuid.as_ref().filter(|it| *it != uuid)
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    pub fn add_files(&mut self, dir: &ServerDir, file_facts: &FileFacts) {
        use PlayerListFile::*;
        // These only give names, and the game mends them by itself.
        for file in [UserCache, ForgeNames] {
            for ListEntry { name, uuid, .. } in self.read(file, dir).entries {
                if let Some(name) = name {
                    self.find(name, Some(uuid));
                }
            }
        }
        if let Ok(world) = dir.world_dir() {
            let (files, unread) = file_facts.read(&PlayerFiles::of(&world));
            for (uuid, Facts { saved_at, name, play_seconds, .. }) in files {
                let player = self.find_by_uuid(uuid, name);
                player.last_seen.get_or_insert(saved_at);
                player.play_seconds = play_seconds;
            }
            if unread > 0 {
                self.warn(format!(
                    "The names and play times of {unread} players are still being read."
                ));
            }
        }
        for file in [Ops, Whitelist, Bans] {
            let ListContents { entries, skipped } = self.read(file, dir);
            let listed: HashSet<_> = entries.iter().map(|entry| entry.uuid.clone()).collect();
            for ListEntry { name, uuid, .. } in entries {
                // The game goes by the UUID, so such an entry does nothing for the player of that name.
                if let Some(name) = name.as_ref().filter(|_| !self.places.contains_key(&uuid))
                    && let Some(real_uuid) = self.other_uuid_of(name, &uuid)
                {
                    if !listed.contains(real_uuid) {
                        self.warn(format!(
                            "{} lists {name} under another UUID, so that entry has no effect on them.",
                            file.name()
                        ));
                    }
                    continue;
                }
                let player = self.find_by_uuid(uuid, name);
                player.op |= file == Ops;
                player.whitelisted |= file == Whitelist;
                player.banned |= file == Bans;
            }
            self.warnings.extend(skipped);
        }
    }

    fn read(&mut self, file: PlayerListFile, dir: &ServerDir) -> ListContents {
        file.read(dir).unwrap_or_else(|cause| {
            self.warn(format!("Cannot read {}: {cause}.", file.name()));
            ListContents::default()
        })
    }

    /// The players, and the reasons why they may be incomplete.
    pub fn finish(mut self) -> (Vec<Player>, Vec<String>) {
        if let Some(more @ 1..) = self.warnings.len().checked_sub(MAX_WARNINGS) {
            self.warnings.truncate(MAX_WARNINGS);
            self.warn(format!("The lists have {more} more such problems."));
        }
        (self.players, self.warnings)
    }
}
