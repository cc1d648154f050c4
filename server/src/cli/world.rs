//! `blockdeck world`: the records that are held for other worlds.

use anyhow::{Result, bail};
use clap::Subcommand;
use model::{AdoptWorld, ForgetWorld, GetStatus, WorldId};

use super::{Options, run_alone};

#[derive(Subcommand)]
pub enum WorldCommand {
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
