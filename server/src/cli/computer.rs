//! `blockdeck computer`: files and programs on in-game computers, through a running panel.

use std::fs;
use std::io::{Read, Write, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Subcommand;
use model::{
    ComputerListing, ComputerPath, Label, ListComputerFiles, MAX_COMPUTER_FILE_BYTES, ProgramState,
    PullFile, PushFile, RunProgram, StopProgram,
};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::sleep;

use crate::mcp::link::PanelLink;

const FOLLOW_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Subcommand)]
pub enum ComputerCommand {
    /// List the computers that take programs, or the files on one
    Ls {
        /// Its label, or its number in the game
        computer: Option<Label>,
        /// A folder on it
        path: Option<ComputerPath>,
    },
    /// Copy a file to a computer
    Push {
        /// Its label, or its number in the game
        computer: Label,
        /// The file here
        file: PathBuf,
        /// Its path there, or a folder with a slash at its end [default: the file's name]
        path: Option<String>,
    },
    /// Copy a file from a computer
    Pull {
        /// Its label, or its number in the game
        computer: Label,
        /// The file there
        path: ComputerPath,
        /// Where to write it, or - for standard output [default: its name, unless that file exists]
        file: Option<PathBuf>,
    },
    /// Run a program on a computer, and show its output. Ctrl+C stops it
    Run {
        /// Leave it running, and do not wait for it
        #[arg(long)]
        detach: bool,
        /// Its label, or its number in the game
        computer: Label,
        /// The program and its arguments. Without one, follow the program that was last started
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        program: Vec<String>,
    },
    /// Stop the program on a computer
    Stop {
        /// Its label, or its number in the game
        computer: Label,
    },
}

impl ComputerCommand {
    pub async fn run(self) -> Result<()> {
        let panel = PanelLink::from_environment()?;
        match self {
            Self::Ls { computer, path } => {
                print_listing(panel.run(&ListComputerFiles { computer, path }).await?);
            }
            Self::Push { computer, file, path } => push(&panel, computer, &file, path).await?,
            Self::Pull { computer, path, file } => pull(&panel, computer, path, file).await?,
            Self::Run { detach, computer, program } => {
                run(&panel, computer, program, detach).await?
            }
            Self::Stop { computer } => match panel.run(&StopProgram { computer }).await?.state {
                ProgramState::Stopped => println!("The program is stopped."),
                _ => println!("The program had already ended."),
            },
        }
        Ok(())
    }
}

fn print_listing(listing: ComputerListing) {
    match listing {
        ComputerListing::Computers { computers } if computers.is_empty() => {
            println!(
                "No computer has been granted programs. An admin does that on the Terminals page."
            );
        }
        ComputerListing::Computers { computers } => {
            for it in computers {
                let kind = if it.turtle { ", a turtle" } else { "" };
                let state = if it.connected { "ready" } else { "off, or not allowed there" };
                println!("{:>4}  {}{kind}: {state}", it.number, it.label);
            }
        }
        ComputerListing::Files { files, free } => {
            for file in files {
                let name = file.name.replace(char::is_control, "?");
                match file.size {
                    Some(size) => println!("{size:>8}  {name}"),
                    None => println!("{:>8}  {name}/", ""),
                }
            }
            if let Some(free) = free {
                eprintln!("{free} bytes are free.");
            }
        }
    }
}

async fn push(panel: &PanelLink, computer: Label, file: &Path, path: Option<String>) -> Result<()> {
    let mut path = path.unwrap_or_else(|| "/".to_owned());
    if path.ends_with('/') {
        path += &file.file_name().unwrap_or_default().to_string_lossy();
    }
    let mut bytes = Vec::new();
    fs::File::open(file)
        .and_then(|it| it.take(MAX_COMPUTER_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("Cannot read {}", file.display()))?;
    ensure!(
        bytes.len() <= MAX_COMPUTER_FILE_BYTES,
        "{} has over {MAX_COMPUTER_FILE_BYTES} bytes, which is the limit.",
        file.display()
    );
    let base64 = Some(BASE64_STANDARD.encode(bytes));
    let push = PushFile { computer, path: path.parse()?, text: None, base64 };
    let size = panel.run(&push).await?.size;
    println!("Pushed {path} to {} ({size} bytes).", push.computer);
    Ok(())
}

async fn pull(
    panel: &PanelLink,
    computer: Label,
    path: ComputerPath,
    file: Option<PathBuf>,
) -> Result<()> {
    let name = Path::new(path.as_str()).file_name().map(PathBuf::from).unwrap_or_default();
    let bytes = panel.run(&PullFile { computer, path }).await?.into_bytes()?;
    let file = match file {
        Some(file) if file == Path::new("-") => return Ok(stdout().write_all(&bytes)?),
        Some(file) if !file.is_dir() => file,
        folder => {
            let file = folder.unwrap_or_default().join(name);
            ensure!(
                !file.exists(),
                "{0} exists. To replace it, add {0} to the command.",
                file.display()
            );
            file
        }
    };
    // The old file stays until the new one is whole.
    let draft = file.with_added_extension("pulling");
    fs::write(&draft, &bytes)
        .and_then(|()| fs::rename(&draft, &file))
        .with_context(|| format!("Cannot write {}", file.display()))?;
    println!("Wrote {} ({} bytes).", file.display(), bytes.len());
    Ok(())
}

async fn run(panel: &PanelLink, computer: Label, words: Vec<String>, detach: bool) -> Result<()> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut words = words.into_iter();
    let (program, args) = (words.next(), Some(words.collect()));
    let mut request = RunProgram { computer, program, args, seconds: Some(0), from: None };
    loop {
        let report = panel.run(&request).await?;
        if let Some(skipped) = report.skipped {
            eprintln!("[{skipped} bytes of output are left out]");
        }
        print!("{}", report.output);
        stdout().flush()?;
        match report.state {
            ProgramState::Running if detach => {
                eprintln!(
                    "It is running. To stop it: blockdeck computer stop {:?}",
                    request.computer.as_str()
                );
                return Ok(());
            }
            ProgramState::Running => {}
            ProgramState::Ended => return Ok(()),
            ProgramState::Failed => bail!(report.error.unwrap_or_default()),
            ProgramState::Stopped => bail!("The program was stopped."),
        }
        request = RunProgram { program: None, from: Some(report.next), ..request };
        tokio::select! {
            () = sleep(FOLLOW_INTERVAL) => continue,
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        panel.run(&StopProgram { computer: request.computer.clone() }).await?;
    }
}
