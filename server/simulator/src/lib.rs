//! A simulated Minecraft server: a folder of files, an RCON port, and a thread that ticks.
//!
//! [`Server::start`] runs one. [`Server::game`] locks its [`Game`], through which a test or a demo
//! plays the part of the players and looks at the truth.
//!
//! Invariant: it uses no other crate of this workspace and none of its tables, so that it cannot
//! share a mistake with the panel.

mod blocks;
mod chunk;
mod commands;
mod game;
mod geometry;
mod inventory;
mod level;
mod mode;
mod nbt;
mod rcon;
mod region;
mod server;
mod settings;
mod text;

pub use self::blocks::State;
pub use self::commands::InvalidBlock;
pub use self::game::{Clock, Game, List, Lists, Player, Stats};
pub use self::geometry::{ChunkPos, Pos};
pub use self::level::{Debris, Dropped, Fired, Firing, Level};
pub use self::mode::{END, Mode, NETHER, OVERWORLD};
pub use self::nbt::Compound;
pub use self::server::{Handle, Server};
pub use self::settings::{Config, Delivery, Faults, Layer, Reply, Settings, Terrain};
