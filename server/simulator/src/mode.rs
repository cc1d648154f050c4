//! The kinds of server that can be simulated, and how their versions differ.

use std::path::{Path, PathBuf};

/// The id of the overworld.
pub const OVERWORLD: &str = "minecraft:overworld";
/// The id of the Nether.
pub const NETHER: &str = "minecraft:the_nether";
/// The id of the End.
pub const END: &str = "minecraft:the_end";

/// A kind of server.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// Vanilla 1.21.1.
    #[default]
    Vanilla,
    /// Paper 1.21.1 with EssentialsX.
    Paper,
    /// Vanilla 1.20.1, which has no `tick` command.
    V1_20,
    /// 1.20.1 with Carpet, whose `tick freeze` is a toggle.
    Carpet1_20,
    /// Vanilla 26.1.
    V26,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V1_20,
    V1_21,
    V26,
}

impl Mode {
    pub(crate) fn version(self) -> Version {
        match self {
            Self::V1_20 | Self::Carpet1_20 => Version::V1_20,
            Self::Vanilla | Self::Paper => Version::V1_21,
            Self::V26 => Version::V26,
        }
    }

    /// The folder that holds the `region` and `entities` folders of `dimension`.
    pub(crate) fn dimension_dir(self, server_dir: &Path, dimension: &str) -> PathBuf {
        server_dir.join(match (self, dimension) {
            (Self::V26, _) => format!("world/dimensions/{}", dimension.replace(':', "/")),
            (Self::Paper, NETHER) => "world_nether/DIM-1".into(),
            (Self::Paper, END) => "world_the_end/DIM1".into(),
            (_, NETHER) => "world/DIM-1".into(),
            (_, END) => "world/DIM1".into(),
            _ => "world".into(),
        })
    }

    pub(crate) fn player_dir(self, server_dir: &Path) -> PathBuf {
        server_dir.join(if self == Self::V26 { "world/players/data" } else { "world/playerdata" })
    }
}

impl Version {
    pub const ALL: [Self; 3] = [Self::V1_20, Self::V1_21, Self::V26];

    pub fn name(self) -> &'static str {
        match self {
            Self::V1_20 => "1.20.1",
            Self::V1_21 => "1.21.1",
            Self::V26 => "26.1",
        }
    }

    pub fn data_version(self) -> i32 {
        match self {
            Self::V1_20 => 3465,
            Self::V1_21 => 3955,
            Self::V26 => 4786,
        }
    }

    /// The rows of a table in `data` that hold for this version, without their first column.
    pub fn rows<const N: usize>(
        self,
        table: &'static str,
    ) -> impl Iterator<Item = [&'static str; N]> {
        table.lines().filter_map(move |line| {
            let mut columns = line.split('\t');
            let holds = columns.next()?.split(' ').any(|version| version == self.name());
            holds.then(|| std::array::from_fn(|_| columns.next().unwrap_or_default()))
        })
    }
}
