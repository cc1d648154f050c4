//! `blockdeck world`: its backups and its map, and the records that are held for other worlds.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Subcommand;
use model::{AdoptWorld, BackupId, CreateBackup, ForgetWorld, GetStatus, Label, WorldId, counted};

use super::{Options, backups, run_alone};

#[derive(Subcommand)]
pub enum WorldCommand {
    /// Make a backup of the world, and print its id
    Backup {
        /// What to call it
        #[arg(long)]
        label: Option<Label>,
        /// Keep it for good
        #[arg(long)]
        pin: bool,
    },
    /// List the backups, newest first
    List,
    /// Write a backup as a world folder
    Export {
        /// The backup's number, from `blockdeck world list`
        id: i64,
        /// A new or empty folder
        dir: PathBuf,
        /// Also write server.properties, the lists and any further worlds into this folder
        #[arg(long, value_name = "DIR")]
        server_files: Option<PathBuf>,
    },
    /// Read every backup back, and check it against its hashes
    Verify,
    /// Draw the whole map ahead of time
    Render,
    /// Say that the current world is an earlier one that has moved, so that its records apply again
    Adopt {
        /// The earlier world's number. It can be left out if only one is held
        id: Option<i64>,
    },
    /// Delete what is held for an earlier world
    Forget {
        /// The earlier world's number, from the Overview page or `blockdeck doctor`
        id: i64,
    },
}

impl WorldCommand {
    pub async fn run(self, options: &Options) -> Result<()> {
        match self {
            Self::Backup { label, pin } => {
                backups::create(options, CreateBackup { label, pinned: pin }).await?
            }
            Self::List => backups::list(options)?,
            Self::Export { id, dir, server_files } => {
                backups::export(options, BackupId(id), &dir, server_files.as_deref())?
            }
            Self::Verify => backups::verify(options)?,
            Self::Render => panel::render_map(&options.settings()?, |id, regions, chunks| {
                eprintln!(
                    "Drew {id}: it has {}, and {} had to be read.",
                    counted(regions, "region"),
                    counted(chunks, "chunk")
                );
            })?,
            Self::Adopt { id } => {
                let id = match id {
                    Some(id) => WorldId(id),
                    None => only_held_world(options).await?,
                };
                let world = run_alone(options.data_only()?, AdoptWorld { id }).await?;
                println!(
                    "These were held for {}, and now apply to the current world: {}.",
                    world.location,
                    world.contents()
                );
            }
            Self::Forget { id } => {
                let world =
                    run_alone(options.data_only()?, ForgetWorld { id: WorldId(id) }).await?;
                println!("Deleted what was held for {}: {}.", world.location, world.contents());
            }
        }
        Ok(())
    }
}

async fn only_held_world(options: &Options) -> Result<WorldId> {
    match &run_alone(options.data_only()?, GetStatus {}).await?.held_worlds[..] {
        [] => bail!(
            "Nothing is held for another world. If the world has moved, start the panel on its new folder first, and then run this."
        ),
        [only] => Ok(only.id),
        several => {
            let lines = several
                .iter()
                .map(|it| format!("\n  {}  {}: {}", it.id, it.location, it.contents()));
            bail!(
                "Records are held for several worlds. Give the number of one:{}",
                lines.collect::<String>()
            )
        }
    }
}
