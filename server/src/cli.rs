//! The commands.

mod arena;
mod background;
mod backups;
mod computer;
mod doctor;
mod instance;
mod options;
mod serve;
mod token;
mod world;

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use model::action::Action;
use model::{InstallDatapack, Login, MakeDatapack, TerminalName};
use panel::{Caller, Panel, Settings};
use tokio::signal::unix::{SignalKind, signal};

use self::instance::Instance;
pub use self::options::Options;
use self::serve::Start;
use self::token::TokenCommand;
use crate::environment;

/// An admin panel, in-game terminals and MCP tools beside a running Minecraft server.
#[derive(Parser)]
#[command(version, after_help = environment::HELP)]
pub struct Cli {
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the panel (the default)
    Serve(Start),
    /// Say whether a panel is running on the data folder
    Status,
    /// Stop that panel, and leave its terminals running
    Stop,
    /// Stop it, and start it in the background with the settings that it last had
    Restart,
    /// Copy the database to a new file, also while the panel runs
    Backup {
        /// Where to write the copy. To restore it, see docs/setup.md
        file: PathBuf,
    },
    /// Serve MCP on stdio, forwarding to the panel at BLOCKDECK_URL with BLOCKDECK_TOKEN
    Mcp {
        /// Serve the arena's tools instead of the world's
        #[arg(long)]
        arena: bool,
    },
    /// Copy files to and from in-game computers, and run programs there. It uses BLOCKDECK_URL and BLOCKDECK_TOKEN
    #[command(subcommand)]
    Computer(computer::ComputerCommand),
    /// Play or show a maze offline, and export or replay a stored run
    #[command(subcommand)]
    Arena(arena::ArenaCommand),
    /// Check each outside part, and print the fix for what is wrong
    Doctor(doctor::Doctor),
    /// Reset the admin's password: to BLOCKDECK_PASSWORD if that is set, or else to a new one
    Password,
    /// Make, list and revoke agents' tokens
    #[command(subcommand)]
    Token(TokenCommand),
    /// Back up, export or draw the world, or settle the records of an earlier one
    #[command(subcommand)]
    World(world::WorldCommand),
    /// Make the datapack with which new CC:Tweaked computers offer to connect
    Datapack {
        /// Where to write it
        #[arg(long, short, value_name = "FILE", default_value = "blockdeck.zip")]
        output: PathBuf,
        /// Put it into the world's datapacks folder instead
        #[arg(long, conflicts_with = "output")]
        install: bool,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// What the browser terminals run
    #[command(hide = true)]
    Browse {
        folder: PathBuf,
        terminal: TerminalName,
        #[arg(long)]
        unconfined: bool,
    },
}

impl Cli {
    /// Reads the arguments, the environment and `.env.local`.
    pub fn read() -> Result<Self> {
        // An agent runs these in its own project, whose `.env.local` is not about us.
        let is_client =
            matches!(Self::parse_now().command, Some(Command::Mcp { .. } | Command::Computer(_)));
        if !is_client || environment::variable("BLOCKDECK_TOKEN")?.is_none() {
            environment::load_env_file()?;
        }
        Ok(Self::parse_now())
    }

    pub fn is_adapter(&self) -> bool {
        matches!(self.command, Some(Command::Mcp { .. }))
    }

    /// As in a file of settings that are yet to be filled in, an empty variable counts as unset.
    fn parse_now() -> Self {
        let is_empty = |name: &OsStr| std::env::var_os(name).is_some_and(|value| value.is_empty());
        let unset =
            |flag: Arg| if flag.get_env().is_some_and(is_empty) { flag.env(None) } else { flag };
        Self::from_arg_matches(&Self::command().mut_args(unset).get_matches())
            .unwrap_or_else(|error| error.exit())
    }

    pub async fn run(self) -> Result<()> {
        let Self { options, start, command } = self;
        match command.unwrap_or(Command::Serve(start)) {
            Command::Serve(own) => serve::run(&options, start.and(own)).await,
            Command::Status => background::status(&options.data_dir()?),
            Command::Stop => background::stop(&options.data_dir()?),
            Command::Restart => background::restart(&options),
            Command::Backup { file } => {
                panel::back_up(&options.data_dir()?, &file).await?;
                println!(
                    "Wrote {}. Keep it private: it holds the addresses for alerts, and the hashes \
                     of every password and token.",
                    file.display()
                );
                Ok(())
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "blockdeck", &mut script);
                print!("{}", String::from_utf8(script)?);
                Ok(())
            }
            Command::Mcp { arena: false } => crate::mcp::adapter::run().await,
            Command::Mcp { arena: true } => crate::mcp::arena::run_adapter().await,
            Command::Computer(command) => command.run().await,
            Command::Arena(command) => command.run(&options).await,
            Command::Doctor(doctor) => doctor.run(&options).await,
            Command::Password => password(&options).await,
            Command::Token(command) => command.run(&options).await,
            Command::World(command) => command.run(&options).await,
            Command::Datapack { output, install } => datapack(&options, output, install).await,
            Command::Browse { folder, terminal, unconfined } => {
                match panel::browser::exec(&folder, terminal, unconfined)? {}
            }
        }
    }
}

/// Runs one action on the data folder, whether or not a panel is serving it.
async fn run_alone<A: Action>(settings: Settings, action: A) -> Result<A::Output> {
    if settings.data_dir.join(panel::DATABASE_FILE).try_exists().is_ok_and(|exists| !exists) {
        eprintln!(
            "Warning: no panel has run on {} yet. If yours keeps its data elsewhere, run this as \
             the panel's user, or give --data-dir.",
            settings.data_dir.display()
        );
    }
    // The lock keeps a panel from starting while this migrates the database.
    let unserved = Instance::lock_if_unserved(&settings.data_dir)?;
    let is_served_by_another = unserved.is_none();
    let panel = Panel::open(Settings { is_served_by_another, ..settings }).await?;
    drop(unserved);
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let operator = Caller::operator();
    let output = tokio::select! {
        output = panel.run(&operator, action) => Some(output),
        _ = terminate.recv() => None,
        _ = interrupt.recv() => None,
    };
    if output.is_none() {
        panel.stop().await;
    }
    panel.close().await;
    Ok(output.context("It was interrupted.")??)
}

async fn password(options: &Options) -> Result<()> {
    let Login { name, password, .. } =
        run_alone(options.data_only()?, environment::admin_login()?).await?;
    match password {
        Some(password) => println!("User      {name}\nPassword  {password}"),
        None => println!("The password of {name} is now the one in BLOCKDECK_PASSWORD."),
    }
    Ok(())
}

async fn datapack(options: &Options, output: PathBuf, install: bool) -> Result<()> {
    let url = options.game_address()?.url;
    let settings = Settings { game_url: url.clone(), ..options.data_only()? };
    if install {
        let settings = Settings { server_dir: options.server_dir()?, ..settings };
        let install = InstallDatapack { url: settings.game_url.clone() };
        println!("Installed {}.", run_alone(settings, install).await?.display());
    } else {
        let zip = run_alone(settings, MakeDatapack {}).await?;
        std::fs::write(&output, zip)
            .with_context(|| format!("Cannot write {}", output.display()))?;
        println!("Wrote {}. Put it into the world's datapacks folder.", output.display());
    }
    println!("Run /reload in the game. New computers then offer to connect to {url}.");
    Ok(())
}
