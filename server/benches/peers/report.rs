//! Takes figures, and prints them as rows of a Markdown table.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use crate::support::panel::Panel;

/// What our figure, divided by the peer's, has to be.
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub struct Report {
    has_missed: bool,
}

impl Report {
    pub fn new() -> Self {
        println!("| Work | Blockdeck | Compared with | Ratio | Target |\n|---|---|---|---|---|");
        Self { has_missed: false }
    }

    pub fn row(
        &mut self,
        work: &str,
        unit: &str,
        ours: f64,
        (peer, theirs): (&str, f64),
        target: Target,
    ) {
        let ratio = ours / theirs;
        let (is_met, target) = match target {
            Target::AtLeast(least) => (ratio >= least, format!("≥ {}", bound(least))),
            Target::AtMost(most) => (ratio <= most, format!("≤ {}", bound(most))),
        };
        let ratio = format!("{ratio:.*}", if ratio < 0.1 { 3 } else { 2 });
        let missed = if is_met { "" } else { ", **missed**" };
        println!(
            "| {work} | {} | {peer}: {} | {ratio} | {target}{missed} |",
            figure(ours, unit),
            figure(theirs, unit)
        );
        self.has_missed |= !is_met;
    }

    /// A figure that is compared with no peer, and that must not exceed its `limit` if it has one.
    pub fn absolute(&mut self, work: &str, unit: &str, ours: f64, limit: Option<f64>) {
        let is_met = limit.is_none_or(|limit| ours <= limit);
        let target = limit.map(|limit| format!("≤ {}", figure(limit, unit))).unwrap_or_default();
        let missed = if is_met { "" } else { ", **missed**" };
        println!("| {work} | {} | | | {target}{missed} |", figure(ours, unit));
        self.has_missed |= !is_met;
    }

    pub fn skip(&self, work: &str, why: &str) {
        println!("| {work} | skipped: {why} | | | |");
    }

    /// The folder of the real world's server. Without it, `work` is reported as skipped.
    pub fn real_server(&self, work: &str) -> Option<PathBuf> {
        let data =
            std::env::var_os("BLOCKDECK_REAL_DATA").map(|it| PathBuf::from(it).join("chunker"));
        data.or_else(|| {
            self.skip(work, "BLOCKDECK_REAL_DATA is not set");
            None
        })
    }

    pub fn verdict(self) -> ExitCode {
        if self.has_missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// Two decimals, or three where the target needs them.
fn bound(ratio: f64) -> String {
    let text = format!("{ratio:.3}");
    text.strip_suffix('0').unwrap_or(&text).to_owned()
}

fn figure(number: f64, unit: &str) -> String {
    format!("{number:.*} {unit}", if number < 10.0 { 2 } else { 0 })
}

/// The figure that this share of all are at or below.
pub fn quantile(mut figures: Vec<f64>, share: f64) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[((figures.len() - 1) as f64 * share).round() as usize]
}

pub fn median(figures: Vec<f64>) -> f64 {
    quantile(figures, 0.5)
}

pub async fn millis(work: impl Future) -> f64 {
    let began = Instant::now();
    work.await;
    began.elapsed().as_secs_f64() * 1000.0
}

/// `VmRSS`, the panel's resident memory, or `VmHWM`, its peak.
pub fn mebibytes(panel: &Panel, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", panel.pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}
