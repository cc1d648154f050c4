//! Takes the main facts out of the text of a crash report.

use model::{BlockPos, CrashSummary, shortened};

use super::blame;

/// An exception's message can hold all the data of an entity.
const MAX_FACT_CHARS: usize = 300;

/// This line ends the exception, and starts the sections with details.
const WALKTHROUGH: &str = "A detailed walkthrough of the error";

/// The details that say where it happened. The level's spawn location does not.
const LOCATIONS: [&str; 3] =
    ["Entity's Block location:", "Block location:", "Source block location:"];

/// All but the name, which comes from the file. The time is as the report states it, or empty.
pub(super) fn of(report: &str) -> CrashSummary {
    let description = detail(report, "Description:");
    let trace = trace(report);
    let root_cause = trace.lines().rev().find_map(|line| line.strip_prefix("Caused by: "));
    let ticking = ticking(report);
    let pos = report.lines().find_map(location);
    let fact = |text: &str| shortened(text.trim(), MAX_FACT_CHARS);
    CrashSummary {
        time: detail(report, "Time:").map(fact).unwrap_or_default(),
        description: description.map(fact),
        exception: trace.lines().next().map(fact),
        root_cause: root_cause.map(fact),
        likely_mod: blame::likely_mod(report, trace, ticking).map(fact),
        ticking: ticking.map(fact),
        pos,
        dimension: pos.and_then(|_| detail(report, "Level dimension:")).map(fact),
        problem: description.is_none().then(|| "This does not read like a crash report.".into()),
        ..CrashSummary::default()
    }
}

/// The rest of the first line that starts with `label`.
fn detail<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.trim_start().strip_prefix(label)).map(str::trim)
}

/// The exception, with its stack trace and its causes.
fn trace(report: &str) -> &str {
    let after_description =
        report.split_once("\nDescription:").and_then(|it| it.1.split_once('\n'));
    let rest = after_description.map_or("", |(_, rest)| rest);
    let ends = [WALKTHROUGH, "\n-- "].into_iter().filter_map(|end| rest.find(end));
    rest[..ends.min().unwrap_or(rest.len())].trim()
}

fn ticking(report: &str) -> Option<&str> {
    let sections = [
        ("-- Entity being ticked --", "Entity Type:"),
        ("-- Block entity being ticked --", "Name:"),
    ];
    sections.into_iter().find_map(|(heading, label)| {
        let section = report.split_once(heading)?.1.split("\n-- ").next()?;
        detail(section, label)?.split(' ').next()
    })
}

/// Reads a line such as `Block location: World: (-298,68,14), Chunk: …`.
fn location(line: &str) -> Option<BlockPos> {
    let value = LOCATIONS.iter().find_map(|label| line.trim_start().strip_prefix(label))?;
    value.trim_start().strip_prefix("World: (")?.split_once(')')?.0.parse().ok()
}
