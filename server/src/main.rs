//! The `blockdeck` binary: the command line, and the doors onto the panel.
//!
//! Invariant: a door only translates. What a caller may do is decided in the `panel` crate.

mod cli;
mod mcp;
mod web;

use std::process::ExitCode;
use std::time::Duration;

use tokio::runtime::Builder;
use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// The game nests NBT up to 512 deep, and its decoder recurses. Only touched pages cost memory.
const THREAD_STACK_BYTES: usize = 16 * 1024 * 1024;

fn main() -> ExitCode {
    // `println!` panics when its reader, such as `head`, has had enough.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.payload_as_str() {
        Some(text) if text.starts_with("failed printing to stdout: Broken pipe") => {
            std::process::exit(141)
        }
        _ => report(panic),
    }));
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("blockdeck: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    // Before there are threads, since it changes the environment.
    let cli = cli::Cli::read()?;
    // The MCP library logs every message, which would drown the panel's own few lines.
    let levels = Targets::new().with_default(Level::INFO).with_target("rmcp", LevelFilter::OFF);
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        // It would report a log on a full disk to that same log, and panic.
        .log_internal_errors(false)
        .finish()
        .with(levels)
        .init();

    // On one thread, an adapter's calls begin in the order in which they came.
    let mut threads =
        if cli.is_adapter() { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    let runtime = threads.thread_stack_size(THREAD_STACK_BYTES).enable_all().build()?;
    let outcome = runtime.block_on(cli.run());
    // A thread that is blocked on standard input would otherwise keep the process alive.
    runtime.shutdown_timeout(Duration::from_millis(500));
    outcome
}
