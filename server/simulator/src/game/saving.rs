//! Saving the world, and `level.dat`.

use std::io;
use std::path::PathBuf;

use fastnbt::Value;

use super::Game;
use crate::nbt::{self, Compound, Fields, compound};

impl Game {
    /// Writes everything at once, as `save-all flush` does, but takes no time and is not counted.
    pub fn flush(&mut self) -> io::Result<()> {
        self.queue_save()?;
        self.levels.iter_mut().try_for_each(|level| level.advance_writes(u64::MAX))?;
        self.log("ThreadedAnvilChunkStorage: All dimensions are saved");
        Ok(())
    }

    /// Writes the players and `level.dat`, but only queues the chunks.
    pub(crate) fn queue_save(&mut self) -> io::Result<()> {
        for level in &mut self.levels {
            level.queue_writes(self.settings.write_delay_ticks, |_, _| true);
        }
        self.players.iter().try_for_each(|player| self.save_player(player))?;
        self.write_level_dat()
    }

    pub(super) fn save_in_background(&mut self) -> io::Result<()> {
        for level in &mut self.levels {
            level.advance_writes(1)?;
            if self.is_saving {
                level.unload_chunks(self.settings.write_delay_ticks);
            }
        }
        let is_due = self.stats.ticks.is_multiple_of(self.settings.autosave_ticks);
        if is_due && self.is_saving { self.queue_save() } else { Ok(()) }
    }

    fn level_dat(&self) -> PathBuf {
        self.dir.join("world/level.dat")
    }

    fn read_level_dat(&self) -> Option<Compound> {
        nbt::read_file(&self.level_dat())?.child("Data").cloned()
    }

    pub(super) fn open_level_dat(&mut self) -> io::Result<()> {
        let Some(data) = self.read_level_dat() else { return self.write_level_dat() };
        let number = |key| data.integer(key).unwrap_or(0);
        (self.clock.game_time, self.clock.day_time) = (number("Time"), number("DayTime"));
        self.spawn = ["SpawnX", "SpawnY", "SpawnZ"].map(|key| number(key) as i32);
        self.seed =
            data.child("WorldGenSettings").and_then(|it| it.integer("seed")).unwrap_or(self.seed);
        Ok(())
    }

    /// Only the times are changed in a file that exists, since the simulator models little else of it.
    fn write_level_dat(&self) -> io::Result<()> {
        let version = self.mode.version();
        let mut data = self.read_level_dat().unwrap_or_else(|| {
            let [x, y, z] = self.spawn.map(Value::Int);
            compound([
                ("DataVersion", version.data_version().into()),
                (
                    "Version",
                    fastnbt::nbt!({ "Id": version.data_version(), "Name": version.name() }),
                ),
                ("LevelName", "world".into()),
                ("WorldGenSettings", fastnbt::nbt!({ "seed": self.seed })),
                ("SpawnX", x),
                ("SpawnY", y),
                ("SpawnZ", z),
            ])
        });
        data.extend(compound([
            ("Time", self.clock.game_time.into()),
            ("DayTime", self.clock.day_time.into()),
        ]));
        nbt::write_file(&self.level_dat(), compound([("Data", Value::Compound(data))]))
    }
}
