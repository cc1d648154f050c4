//! What `scripts/run --demo` runs: a simulated Minecraft server, and the real panel beside it.
//!
//! Invariant: it reaches the panel only as a user does, through its command line and its API.
//! Invariant: it takes no folder, server or login from the user's settings.

mod folder;
mod game;
mod item;
mod options;
mod panel;
mod players;
mod samples;
mod welcome;
mod world;

use std::process::ExitCode;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};

use crate::folder::DemoFolder;
use crate::game::DemoGame;
use crate::options::Options;
use crate::panel::Panel;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("blockdeck-demo: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run() -> Result<()> {
    let options = Options::read()?;
    // This comes first, so that a signal during the start also leads to the clean-up.
    let stop_requested = stop_signal()?;
    let folder = DemoFolder::create()?;
    let mut game = DemoGame::start(&folder.server_dir()).context("Cannot start the simulator")?;
    let mut panel = Panel::start(&options, &folder).await?;

    let (url, password) = (panel.url.clone(), panel.password.clone());
    let introduce_and_wait = async {
        welcome::print_login(&url, &password, &folder);
        welcome::print_suggestions(&url, samples::add(&url, &password).await);
        if options.open {
            welcome::open_browser(&url);
        }
        panel.ended().await
    };
    let outcome = tokio::select! {
        () = stop_requested => Ok(()),
        outcome = introduce_and_wait => outcome,
        outcome = game.play() => outcome,
    };
    // The game is still running, so that the panel can finish what it is doing there.
    panel.stop().await;
    outcome
}

/// Resolves at Ctrl+C, at SIGTERM, or when the terminal closes. It listens from this call on.
fn stop_signal() -> Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

/// Letters and digits that nobody can guess. The panel's login gives a real shell.
fn random_text() -> String {
    use rand::distr::{Alphanumeric, SampleString};
    Alphanumeric.sample_string(&mut rand::rng(), 16)
}
