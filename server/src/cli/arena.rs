//! `blockdeck arena`: the maze offline, and stored runs.

mod play;
mod record;
mod show;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use model::arena::{RoomName, RunId};

use super::Options;

#[derive(Subcommand)]
pub enum ArenaCommand {
    /// Play by keys or typed commands. Nothing is recorded
    Play {
        #[command(flatten)]
        place: Place,
        /// Read a line of commands at a time, as when the input is not a terminal
        #[arg(long)]
        typed: bool,
    },
    /// Show a room as an agent finds it
    Show(show::Show),
    /// Write a stored run to a folder: its manifest, world, actions and summary
    Export {
        /// Its id, such as run-12
        run: RunId,
        /// The folder, which must be new or empty [default: the run's id]
        #[arg(long, short, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Check a run's record against the rules, and make a video of it
    Replay {
        /// A stored run's id, or the folder of an export
        run: String,
        /// Write an animated .gif, or with ffmpeg installed a video, such as .mp4 or .webm
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

/// A room of a generated world.
#[derive(Args)]
pub struct Place {
    /// What the world is generated from
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The room: its column and its row, from AxA to ExE
    #[arg(long, value_name = "CxD", default_value_t = RoomName::FIRST)]
    level: RoomName,
}

impl ArenaCommand {
    pub async fn run(self, options: &Options) -> Result<()> {
        match self {
            Self::Play { place, typed } => play::run(&place, typed),
            Self::Show(show) => show.run(),
            Self::Export { run, output } => record::export(options, run, output).await,
            Self::Replay { run, output } => record::replay(options, &run, output.as_deref()).await,
        }
    }
}
