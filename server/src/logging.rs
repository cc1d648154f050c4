//! The panel's own log, on standard error.

use anyhow::{Context, Result};
use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets, filter_fn};
use tracing_subscriber::prelude::*;

use crate::environment;

pub fn start() -> Result<()> {
    let chosen = environment::variable("RUST_LOG")?.unwrap_or_default();
    let levels = levels(&chosen).with_context(|| {
        format!("RUST_LOG is {chosen:?}. Give a level, such as debug, or a list, such as warn,blockdeck=debug")
    })?;
    // The MCP library logs whole requests, with their credentials, so no setting turns it on.
    let is_wanted = filter_fn(move |entry| {
        !entry.target().starts_with("rmcp")
            // A span says where a warning comes from, so it is kept at every level.
            && (entry.is_span() && entry.target().starts_with("blockdeck") || levels.would_enable(entry.target(), entry.level()))
    });
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_max_level(LevelFilter::TRACE)
        // It would report a log on a full disk to that same log, and panic.
        .log_internal_errors(false)
        .finish()
        .with(is_wanted)
        .init();
    Ok(())
}

/// A `RUST_LOG` that is meant for other programs leaves this one at its usual level.
fn levels(chosen: &str) -> Result<Targets> {
    let parts: Vec<_> = chosen.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
    let levels = if parts.is_empty() { Targets::new() } else { parts.join(",").parse()? };
    Ok(match levels.default_level() {
        Some(_) => levels,
        None => levels.with_default(Level::INFO),
    })
}

/// Sends panics to the log once that has started, where they get the span that they happened in.
pub fn report_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.payload_as_str() {
        // `println!` panics when its reader, such as `head`, has had enough.
        Some(text) if text.starts_with("failed printing to stdout: Broken pipe") => {
            std::process::exit(141)
        }
        _ if tracing::enabled!(Level::ERROR) => tracing::error!("{panic}"),
        _ => usual(panic),
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_for_another_program_leaves_the_usual_level() {
        let is_on = |chosen, level| levels(chosen).unwrap().would_enable("blockdeck_panel", &level);
        assert!(is_on("", Level::INFO) && is_on("other=trace", Level::INFO));
        assert!(!is_on("other=trace", Level::DEBUG) && !is_on(" WARN ", Level::INFO));
        assert!(is_on("warn, blockdeck=debug", Level::DEBUG));
    }
}
