//! Where samples came from, and how far they can be trusted.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use model::{ErrorCode, ResourceId, Result, Source, TickState, UnixTime};
use world::{ChunkPos, Sample, Unknown};

use super::why_time_stands_still;
use crate::core::clock::now;
use crate::game::saves::Save;

/// A note names this many unknown chunks, and counts the rest.
const MAX_CHUNKS_NAMED: usize = 24;

/// When one sample was true of the game.
pub(super) enum SampleTime {
    Saved(Save),
    /// The game ticks during which the probe read it.
    Probed(RangeInclusive<u64>),
}

impl SampleTime {
    fn ticks(&self) -> Option<RangeInclusive<u64>> {
        match self {
            Self::Saved(Save::Flushed(flush)) => flush.tick.map(|tick| tick..=tick),
            Self::Saved(Save::Stale { .. }) => None,
            Self::Probed(ticks) => Some(ticks.clone()),
        }
    }
}

/// Where the samples of one call came from, and what is missing from them.
pub struct Provenance {
    /// Where they came from. Never `Auto`.
    pub source: Source,
    dimension: ResourceId,
    times: Vec<SampleTime>,
    saved_at: Option<UnixTime>,
    /// The number of each sample that lacks other chunks than the one before, and a list of them.
    gaps: Vec<(usize, String)>,
    entity_gaps: Option<String>,
    /// The most chunks that were unknown in any sample.
    pub unknown_chunks: usize,
    unknown_properties: BTreeSet<String>,
    pub(crate) remarks: Vec<String>,
}

impl Provenance {
    pub(super) fn new(source: Source, dimension: ResourceId, remarks: Vec<String>) -> Self {
        let (times, saved_at, gaps, entity_gaps, unknown_chunks, unknown_properties) =
            Default::default();
        Self {
            source,
            dimension,
            times,
            saved_at,
            gaps,
            entity_gaps,
            unknown_chunks,
            unknown_properties,
            remarks,
        }
    }

    /// Notes a sample. Refuses one of which nothing is known, which would otherwise read as all air.
    pub(super) fn add(&mut self, time: SampleTime, sample: &Sample) -> Result<()> {
        let gaps = list(&sample.unknown_blocks);
        if let (SampleTime::Saved(save), None) = (&time, sample.saved_at) {
            let unsaved = match save {
                Save::Flushed(_) => String::new(),
                Save::Stale { why, .. } => format!(" The game did not save for this read: {why}"),
            };
            return Err(ErrorCode::UnknownChunks.because(format!(
                "The whole box is unknown: {gaps}. Check the coordinates and the dimension; a chunk \
                 exists once a player has been near it.{unsaved}"
            )));
        }
        let frozen = match &time {
            SampleTime::Saved(Save::Flushed(flush))
                if flush.is_frozen && self.source == Source::Saved =>
            {
                why_time_stands_still(TickState::Frozen)
            }
            SampleTime::Probed(_) if sample.has_entities() => Some(
                "The entities are from the saved regions, as of the start of this call. They are the \
                 same in every sample.",
            ),
            _ => None,
        };
        self.remarks.extend(
            frozen
                .filter(|new| self.remarks.iter().all(|old| !old.contains(new)))
                .map(str::to_owned),
        );
        self.times.push(time);
        if self.gaps.last().is_none_or(|(_, last)| *last != gaps) {
            self.gaps.push((self.times.len(), gaps));
        }
        if !sample.unknown_entities.is_empty() {
            self.entity_gaps = Some(list(&sample.unknown_entities));
        }
        self.saved_at = sample.saved_at;
        self.unknown_chunks = self.unknown_chunks.max(sample.unknown_blocks.len());
        self.unknown_properties.extend(sample.unknown_properties.iter().cloned());
        Ok(())
    }

    pub(super) fn last_save(&self) -> Option<&Save> {
        match self.times.last()? {
            SampleTime::Saved(save) => Some(save),
            SampleTime::Probed(_) => None,
        }
    }

    /// The game tick by which the last sample was taken.
    pub(crate) fn last_tick(&self) -> Option<u64> {
        Some(*self.times.last()?.ticks()?.end())
    }

    /// Whether the game saved for this read.
    pub fn is_flushed(&self) -> bool {
        matches!(self.last_save(), Some(Save::Flushed(_)))
    }

    /// How many seconds ago the last sample was true of the game.
    pub fn age_seconds(&self) -> u64 {
        let since_written = self.saved_at.map_or(0, |at| (now().0 - at.0).max(0).unsigned_abs());
        match self.last_save() {
            Some(Save::Flushed(flush)) => flush.ended.elapsed().as_secs(),
            // A flush leaves unchanged chunks as they are, so it can be newer than all of them.
            Some(Save::Stale { last_flush: Some(at), .. }) => {
                at.elapsed().as_secs().min(since_written)
            }
            _ => since_written,
        }
    }

    /// Says where the data came from, how old it is, and what is missing from it.
    pub fn note(&self) -> String {
        let mut lines = vec![self.origin()];
        lines.extend(self.ticks().map(|ticks| format!("Game tick of each sample: {ticks}.")));
        if self.times.len() > 1 && matches!(self.last_save(), Some(Save::Stale { .. })) {
            lines.push("Every sample is of that same save, so they cannot show any change.".into());
        }
        for (first, gaps) in &self.gaps {
            let which = if self.gaps.len() > 1 {
                format!(" from sample {first} on")
            } else {
                String::new()
            };
            match &**gaps {
                "" if *first == 1 => {}
                "" => lines.push(format!("No chunk is unknown{which}.")),
                _ => lines.push(format!(
                    "Unknown, not air (left out of json, ? in a grid){which}: {gaps}."
                )),
            }
        }
        lines.extend(
            self.entity_gaps.iter().map(|gaps| format!("Entities may be missing: {gaps}.")),
        );
        if !self.unknown_properties.is_empty() {
            let ids = Vec::from_iter(self.unknown_properties.iter().map(String::as_str)).join(", ");
            lines.push(format!(
                "The world leaves out default properties, and those of these blocks are not known, \
                 so {{}} does not mean that they have none: {}.",
                model::shortened(&ids, 1000)
            ));
        }
        [lines, self.remarks.clone()].concat().join("\n")
    }

    fn origin(&self) -> String {
        let (dimension, age) = (&self.dimension, self.age_seconds());
        let saved = format!("Source: the saved regions of {dimension}");
        match (self.source, self.last_save()) {
            (Source::Probe, _) => format!("Source: a probe, live in {dimension} (age: 0 s)."),
            (Source::Stepping, _) => format!(
                "Source: stepping, with {dimension} frozen and saved for each sample (age: {age} s)."
            ),
            (_, Some(Save::Stale { why, .. })) => format!(
                "{saved}, as last saved {} (age: {age} s). The game did not save for this read, so \
                 any later change is missing. {why}",
                UnixTime(now().0 - age as i64).ago(now())
            ),
            _ => format!("{saved}, flushed by the game for this read (age: {age} s)."),
        }
    }

    /// Such as `7, 9 or 10, each of 12 to 40`.
    fn ticks(&self) -> Option<String> {
        let ticks = self.times.iter().map(SampleTime::ticks).collect::<Option<Vec<_>>>()?;
        let one = |ticks: &RangeInclusive<u64>| match (ticks.start(), ticks.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("between {first} and {last}"),
        };
        let follows = |a: &RangeInclusive<u64>, b: &RangeInclusive<u64>| {
            *b == (a.start() + 1..=a.end() + 1) && a.start() == a.end()
        };
        let runs = ticks.chunk_by(follows).flat_map(|run| match run {
            [first, .., last] if run.len() > 8 => {
                vec![format!("each of {} to {}", first.start(), last.end())]
            }
            _ => run.iter().map(one).collect(),
        });
        Some(runs.collect::<Vec<_>>().join(", "))
    }
}

fn list(chunks: &[(ChunkPos, Unknown)]) -> String {
    let named = chunks.iter().take(MAX_CHUNKS_NAMED).map(|(pos, why)| format!("{pos} {why}"));
    let rest = chunks.len().checked_sub(MAX_CHUNKS_NAMED).filter(|&rest| rest > 0);
    named.chain(rest.map(|rest| format!("and {rest} more chunks"))).collect::<Vec<_>>().join("; ")
}
