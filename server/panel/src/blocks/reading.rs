//! What a read found, and how far it can be trusted.

use std::io::{self, Write};
use std::iter;

use model::{BlockBox, BlockFormat, ErrorCode, GetBlocks, Result, UnixTime};
use tokio::sync::OwnedSemaphorePermit;
use world::{ChunkPos, Sample, Unknown, format};

use super::flush::Save;
use crate::now;

/// A note names this many unknown chunks, and counts the rest.
const MAX_CHUNKS_NAMED: usize = 24;

/// The samples of one `get_blocks` call.
pub struct BlockReading {
    pub(super) request: GetBlocks,
    pub(super) area: BlockBox,
    pub(super) samples: Vec<Sample>,
    /// One for each sample.
    pub(super) saves: Vec<Save>,
    pub(super) _memory: OwnedSemaphorePermit,
}

impl BlockReading {
    /// The format that was asked for.
    pub fn format(&self) -> BlockFormat {
        self.request.format
    }

    /// Writes the whole result, however long.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        format::write(&self.samples, self.area, self.format(), out)
    }

    /// Whether the game saved for this read.
    pub fn is_flushed(&self) -> bool {
        matches!(self.saves.last(), Some(Save::Flushed(_)))
    }

    /// How many seconds ago the last sample was true of the game.
    pub fn age_seconds(&self) -> u64 {
        let written = self.samples.last().and_then(|sample| sample.saved_at);
        let since_written = written.map_or(0, |at| (now().0 - at.0).max(0).unsigned_abs());
        match self.saves.last() {
            Some(Save::Flushed(flush)) => flush.ended.elapsed().as_secs(),
            // A flush leaves unchanged chunks as they are, so it can be newer than all of them.
            Some(Save::Stale { last_flush: Some(at), .. }) => {
                at.elapsed().as_secs().min(since_written)
            }
            _ => since_written,
        }
    }

    /// The most chunks that were unknown in any sample.
    pub fn unknown_chunks(&self) -> usize {
        self.samples.iter().map(|sample| sample.unknown_blocks.len()).max().unwrap_or(0)
    }

    /// Says where the data came from, how old it is, and what is missing from it.
    pub fn note(&self) -> String {
        let mut lines = vec![self.source()];
        if let Some(ticks) = self.ticks() {
            lines.push(format!("Game tick of each sample: {ticks}."));
        }
        if self.samples.len() > 1 && !self.is_flushed() {
            lines.push("Every sample is of that same save, so they cannot show any change.".into());
        }
        let blocks = "Unknown, not air (left out of json, ? in a grid)";
        lines.extend(self.gaps(blocks, |sample| &sample.unknown_blocks));
        lines.extend(self.gaps("Entities may be missing", |sample| &sample.unknown_entities));
        if self.request.include_entities && self.format() == BlockFormat::Grid {
            lines.push("A grid shows no entities; use the json format for them.".into());
        }
        lines.join("\n")
    }

    fn source(&self) -> String {
        let age = self.age_seconds();
        let source = format!("Source: the saved regions of {}", self.request.dimension);
        match self.saves.last() {
            Some(Save::Stale { why, .. }) => format!(
                "{source}, as last saved {} (age: {age} s). The game did not save for this read, \
                 so any later change is missing. {why}",
                UnixTime(now().0 - age as i64).ago(now())
            ),
            _ => format!("{source}, flushed by the game for this read (age: {age} s)."),
        }
    }

    fn ticks(&self) -> Option<String> {
        let tick = |save: &Save| match save {
            Save::Flushed(flush) => flush.tick.map(|tick| tick.to_string()),
            Save::Stale { .. } => None,
        };
        Some(self.saves.iter().map(tick).collect::<Option<Vec<_>>>()?.join(", "))
    }

    /// One line if all samples lack the same chunks, or else one for each sample that lacks any.
    fn gaps(&self, heading: &str, of: fn(&Sample) -> &Vec<(ChunkPos, Unknown)>) -> Vec<String> {
        let all_alike = self.samples.windows(2).all(|pair| of(&pair[0]) == of(&pair[1]));
        let samples = (1..).zip(&self.samples).take(if all_alike { 1 } else { usize::MAX });
        let line = |(number, sample): (u32, &Sample)| {
            let which = if all_alike { String::new() } else { format!(" in sample {number}") };
            format!("{heading}{which}: {}.", list(of(sample)))
        };
        samples.filter(|(_, sample)| !of(sample).is_empty()).map(line).collect()
    }

    /// The result, or a refusal that names a call whose result would fit.
    pub(super) fn text(&self, max_chars: usize) -> Result<String> {
        let render = |area, format| format::to_string(&self.samples, area, format, max_chars);
        if let Some(text) = render(self.area, self.format()) {
            return Ok(text);
        }
        let mut advice = Vec::new();
        match self.format() {
            BlockFormat::Json if render(self.area, BlockFormat::Grid).is_some() => advice.push(
                "The whole box fits with format \"grid\", which has no properties or entities."
                    .into(),
            ),
            BlockFormat::Grid if render(self.area, BlockFormat::Json).is_some() => {
                advice.push("The whole box fits with format \"json\".".into());
            }
            _ => {}
        }
        let mut parts = iter::successors(self.area.halved(), |area| area.halved());
        advice.push(match parts.find(|&part| render(part, self.format()).is_some()) {
            Some(BlockBox { min, max }) => {
                format!("Read it in parts: pos1 {min} to pos2 {max} fits as \"{}\".", self.format())
            }
            None => "Ask for fewer samples, or leave out the entities.".into(),
        });
        Err(ErrorCode::TooLarge.because(format!(
            "The result is longer than the limit of {max_chars} characters, and is never cut. {}",
            advice.join(" ")
        )))
    }
}

/// Refuses a sample of which nothing is known, which would otherwise read as all air.
pub(super) fn require_known(sample: &Sample, save: &Save) -> Result<()> {
    if sample.saved_at.is_some() {
        return Ok(());
    }
    let unsaved = match save {
        Save::Flushed(_) => String::new(),
        Save::Stale { why, .. } => format!(" The game did not save for this read: {why}"),
    };
    Err(ErrorCode::UnknownChunks.because(format!(
        "The whole box is unknown: {}. Check the coordinates and the dimension; a chunk exists \
         once a player has been near it.{unsaved}",
        list(&sample.unknown_blocks)
    )))
}

fn list(chunks: &[(ChunkPos, Unknown)]) -> String {
    let named = chunks.iter().take(MAX_CHUNKS_NAMED).map(|(pos, why)| format!("{pos} {why}"));
    let rest = chunks.len().checked_sub(MAX_CHUNKS_NAMED).filter(|&rest| rest > 0);
    named.chain(rest.map(|rest| format!("and {rest} more chunks"))).collect::<Vec<_>>().join("; ")
}
