//! Blockdeck's command line, and the transports that lead to the panel: HTTP and MCP.
//!
//! Invariant: a transport only translates. What a caller may do is decided in the `panel` crate.
//! Invariant: `web` and `mcp` do not use each other. `cli` joins them.

mod cli;
mod environment;
mod http_client;
mod logging;
mod mcp;
mod mojang;
#[cfg(test)]
mod reference;
mod web;
mod webhooks;

use std::process::ExitCode;
use std::time::Duration;

use tokio::runtime::Builder;

/// The game nests NBT up to 512 deep, and its decoder recurses. Only touched pages cost memory.
const THREAD_STACK_BYTES: usize = 16 * 1024 * 1024;

/// The longest usual body is a sequence of 1,000 arena actions.
const MAX_BODY_BYTES: usize = 64 * 1024;

/// An edit lists its blocks, at about 50 bytes each.
const MAX_EDIT_BODY_BYTES: usize = 4 * 1024 * 1024;

/// Does what the command line asks, and gives the exit code.
pub fn run() -> ExitCode {
    logging::report_panics();
    match try_run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("blockdeck: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn try_run() -> anyhow::Result<()> {
    // This changes the environment, so it comes before there are threads.
    let cli = cli::Cli::read()?;
    logging::start()?;

    // On one thread, an adapter's calls begin in the order in which they came.
    let mut threads =
        if cli.is_adapter() { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    let runtime = threads.thread_stack_size(THREAD_STACK_BYTES).enable_all().build()?;
    let outcome = runtime.block_on(cli.run());
    // A thread that is blocked on standard input would otherwise keep the process alive.
    runtime.shutdown_timeout(Duration::from_millis(500));
    outcome
}
