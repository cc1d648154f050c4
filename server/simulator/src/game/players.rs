//! Players, who do only what the owner of the server makes them do.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::{fs, io};

use fastnbt::{IntArray, Value};
use uuid::Uuid;

use super::Game;
use crate::geometry::{block_containing, chunk_of, chunks_around};
use crate::inventory::Inventory;
use crate::mode::{END, Mode, NETHER, OVERWORLD};
use crate::nbt::{self, Compound, Fields, compound};
use crate::text::{Text, text};

pub const MAX_PLAYERS: usize = 20;

const CUSTOM: &str = "minecraft:custom";
const DEATHS: &str = "minecraft:deaths";

/// A player who is online.
pub struct Player {
    /// The name.
    pub name: String,
    /// The UUID.
    pub uuid: Uuid,
    /// Where their feet are.
    pub pos: [f64; 3],
    /// The address that they have connected from, in a range that is reserved for examples.
    pub address: IpAddr,
    /// The fields of their file that the simulator does not use, such as `Health` and `EnderItems`.
    pub data: Compound,
    pub(crate) dimension: usize,
    pub(crate) game_mode: i32,
    deaths: i64,
    pub(crate) inventory: Inventory,
}

/// The `Pos` of an entity's data.
pub fn position(data: &Compound) -> Option<[f64; 3]> {
    let [x, y, z] = data.list("Pos") else { return None };
    Some([x.as_f64()?, y.as_f64()?, z.as_f64()?])
}

impl Player {
    pub(crate) fn saved(&self, mode: Mode) -> Compound {
        let uuid = self.uuid.as_bytes().as_chunks().0.iter().map(|&it| i32::from_be_bytes(it));
        let mut data = self.data.clone();
        data.extend(compound([
            ("DataVersion", mode.version().data_version().into()),
            ("UUID", Value::IntArray(IntArray::new(uuid.collect()))),
            ("Pos", Value::List(self.pos.map(Value::Double).into())),
            ("Dimension", [OVERWORLD, NETHER, END][self.dimension].into()),
            ("playerGameType", self.game_mode.into()),
        ]));
        self.inventory.write(&mut data, "Inventory");
        data
    }
}

fn newcomer() -> Compound {
    compound([
        ("Health", Value::Float(20.0)),
        ("foodLevel", Value::Int(20)),
        ("XpLevel", Value::Int(0)),
        ("SelectedItemSlot", Value::Int(0)),
        ("Rotation", Value::List(vec![Value::Float(0.0); 2])),
        ("EnderItems", Value::List(Vec::new())),
    ])
}

impl Game {
    /// Who is online, in the order that they joined.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The online player with this name, in any letter case. Change their `pos` to move them.
    pub fn player(&mut self, name: &str) -> Option<&mut Player> {
        self.players.iter_mut().find(|it| it.name.eq_ignore_ascii_case(name))
    }

    /// Lets a player join in the overworld, whatever the lists say, unless they are online.
    pub fn join(&mut self, name: &str, pos: [f64; 3]) {
        if self.player(name).is_some() {
            return;
        }
        let uuid = self.profile(name).uuid;
        let data = nbt::read_file(&self.player_file(uuid)).unwrap_or_else(newcomer);
        let (bytes, [x, y, z]) = (uuid.as_bytes(), pos);
        let address = Ipv4Addr::new(198, 51, 100, bytes[0]).into();
        let (port, entity_id) = (50_000 + u16::from(bytes[1]), self.stats.ticks + 1);
        self.log_as("User Authenticator #1/INFO", &format!("UUID of player {name} is {uuid}"));
        self.log(&format!("{name}[/{address}:{port}] logged in with entity id {entity_id} at ({x:?}, {y:?}, {z:?})"));
        self.log(&format!("{name} joined the game"));
        self.players.push(Player {
            name: name.to_owned(),
            uuid,
            pos,
            address,
            dimension: 0,
            deaths: self.statistics(uuid)["stats"][CUSTOM][DEATHS].as_i64().unwrap_or(0),
            game_mode: data.integer("playerGameType").unwrap_or(0) as i32,
            inventory: Inventory::read(&data, "Inventory", self.mode.version()),
            data,
        });
        self.update_chunk_tickets();
    }

    /// Lets a player die and respawn at once. What they carried is gone.
    pub fn kill_player(&mut self, name: &str) {
        let Some(player) = self.player(name) else { return };
        player.inventory.slots.clear();
        player.deaths += 1;
        self.log(&format!("{name} was killed"));
    }

    /// Logs a line of chat.
    pub fn chat(&self, name: &str, message: &str) {
        self.log(&format!("<{name}> {message}"));
    }

    /// Lets a player leave, and saves their file.
    pub fn leave(&mut self, name: &str) {
        self.disconnect(name, &text!("multiplayer.disconnect.generic"));
    }

    pub(crate) fn disconnect(&mut self, name: &str, reason: &Text) {
        let Some(player) =
            self.players.extract_if(.., |it| it.name.eq_ignore_ascii_case(name)).next()
        else {
            return;
        };
        self.log(&format!("{} lost connection: {}", player.name, reason.render(self.mode)));
        self.log(&format!("{} left the game", player.name));
        if let Err(error) = self.save_player(&player) {
            self.log_error(&format!("Failed to save player data for {}: {error}", player.name));
        }
    }

    fn player_file(&self, uuid: Uuid) -> PathBuf {
        self.mode.player_dir(&self.dir).join(format!("{uuid}.dat"))
    }

    fn statistics_file(&self, uuid: Uuid) -> PathBuf {
        self.mode.player_dir(&self.dir).with_file_name("stats").join(format!("{uuid}.json"))
    }

    fn statistics(&self, uuid: Uuid) -> serde_json::Value {
        serde_json::from_slice(&fs::read(self.statistics_file(uuid)).unwrap_or_default())
            .unwrap_or_default()
    }

    /// Of the statistics, only the deaths are counted.
    pub(super) fn save_player(&self, player: &Player) -> io::Result<()> {
        nbt::write_file(&self.player_file(player.uuid), player.saved(self.mode))?;
        let (path, mut statistics) =
            (self.statistics_file(player.uuid), self.statistics(player.uuid));
        statistics["stats"][CUSTOM][DEATHS] = player.deaths.into();
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, statistics.to_string())
    }

    /// Loads the chunks that players, `forceload` and the owner want.
    pub(crate) fn update_chunk_tickets(&mut self) {
        for (index, level) in self.levels.iter_mut().enumerate() {
            let present = self.players.iter().filter(|player| player.dimension == index);
            level.has_players = present.clone().next().is_some();
            let views = present.filter_map(|player| {
                Some(chunks_around(
                    chunk_of(block_containing(player.pos)),
                    self.settings.view_distance?.into(),
                ))
            });
            level.near_players = views.flatten().collect();
            level.border_chunks = self.settings.border_chunks.into();
            level.game_time = self.clock.game_time;
            level.load_ticking_chunks();
        }
    }
}
