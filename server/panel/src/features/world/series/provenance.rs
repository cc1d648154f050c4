//! Where samples came from, and how far they can be trusted.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use model::{BackupId, BlockPos, DimensionId, ErrorCode, Result, Source, TickState, UnixTime};
use world::{ChunkPos, Sample, SavedChunk, Unknown};

use crate::core::clock::now;
use crate::features::world::time::why_time_stands_still;
use crate::game::saves::Save;

const FREEZE_WARNING: &str =
    "A freeze of over 5 s switches CC:Tweaked's computers off, and they boot again afterwards.";

/// A note names this many chunks or blocks of each kind, and counts the rest.
const MAX_NAMED: usize = 24;

const MAX_REASONS: usize = 4;

/// The ticks of a long series on a lagging game would crowd out the result.
const MAX_TICKS_CHARS: usize = 2000;

/// When one sample was true of the game.
pub(super) enum SampleTime {
    Saved(Save),
    BackedUp(BackupId, UnixTime),
    /// The game ticks during which the probe read it.
    Probed(RangeInclusive<u64>),
    /// The ticks during which the game confirmed it, but for the chunks that it had not loaded.
    Proved {
        ticks: RangeInclusive<u64>,
        unloaded: Vec<ChunkPos>,
    },
}

impl SampleTime {
    fn ticks(&self) -> Option<RangeInclusive<u64>> {
        match self {
            Self::Saved(Save::Flushed(flush)) => flush.tick.map(|tick| tick..=tick),
            Self::Saved(Save::Stale { .. }) | Self::BackedUp(..) => None,
            Self::Probed(ticks) | Self::Proved { ticks, .. } => Some(ticks.clone()),
        }
    }
}

/// Where the samples of one call came from, and what is missing from them.
pub struct Provenance {
    /// Where they came from. Never `Auto`.
    pub source: Source,
    dimension: DimensionId,
    data_version: i32,
    times: Vec<SampleTime>,
    saved_at: Option<UnixTime>,
    /// The number of each sample that lacks other chunks than the one before, and a list of them.
    gaps: Vec<(usize, String)>,
    entity_gaps: Option<String>,
    /// The most chunks that were unknown in any sample, in whole or in part.
    pub unknown_chunks: usize,
    unknown_properties: BTreeSet<String>,
    /// The blocks that were unknown in any live sample.
    unproved: BTreeSet<BlockPos>,
    unloaded: BTreeSet<ChunkPos>,
    /// The chunks that were taken from disk as an older version has saved them.
    outdated: BTreeSet<ChunkPos>,
    pub(crate) remarks: Vec<String>,
}

impl Provenance {
    pub(super) fn new(
        source: Source,
        dimension: DimensionId,
        data_version: i32,
        remarks: Vec<String>,
    ) -> Self {
        let (times, saved_at, gaps, entity_gaps, unknown_chunks, unknown_properties) =
            Default::default();
        let (unproved, unloaded, outdated) = Default::default();
        Self {
            source,
            dimension,
            data_version,
            unproved,
            unloaded,
            outdated,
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
        if sample.saved_chunks.is_empty() && !matches!(time, SampleTime::Probed(_)) {
            let unsaved = match &time {
                SampleTime::Saved(Save::Stale { why, .. }) => {
                    format!(" The game did not save for this read: {why}")
                }
                _ => String::new(),
            };
            return Err(ErrorCode::UnknownChunks.because(whole_box_unknown(sample) + &unsaved));
        }
        let frozen = match &time {
            SampleTime::Saved(Save::Flushed(flush))
                if flush.is_frozen && self.source == Source::Saved =>
            {
                why_time_stands_still(TickState::Frozen)
            }
            SampleTime::Probed(_) | SampleTime::Proved { .. } if sample.has_entities() => Some(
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
        if let SampleTime::Proved { unloaded, .. } = &time {
            self.unloaded.extend(unloaded);
        }
        let is_outdated = |(chunk, saved): &(&ChunkPos, &SavedChunk)| {
            saved.data_version < self.data_version
                && (matches!(time, SampleTime::Saved(_) | SampleTime::BackedUp(..))
                    || self.unloaded.contains(chunk))
        };
        self.outdated
            .extend(sample.saved_chunks.iter().filter(is_outdated).map(|(&chunk, _)| chunk));
        self.unproved.extend(&sample.unproved);
        self.times.push(time);
        if self.gaps.last().is_none_or(|(_, last)| *last != gaps) {
            self.gaps.push((self.times.len(), gaps));
        }
        if !sample.unknown_entities.is_empty() {
            self.entity_gaps = Some(list(&sample.unknown_entities));
        }
        self.saved_at = sample.saved_at();
        let incomplete = sample.unproved.iter().map(|&pos| ChunkPos::of(pos));
        let incomplete: BTreeSet<_> =
            incomplete.chain(sample.unknown_blocks.iter().map(|&(chunk, _)| chunk)).collect();
        self.unknown_chunks = self.unknown_chunks.max(incomplete.len());
        self.unknown_properties.extend(sample.unknown_properties.iter().cloned());
        Ok(())
    }

    pub(super) fn last_save(&self) -> Option<&Save> {
        match self.times.last()? {
            SampleTime::Saved(save) => Some(save),
            _ => None,
        }
    }

    /// The game ticks during which the last sample was taken.
    pub(crate) fn last_ticks(&self) -> Option<RangeInclusive<u64>> {
        self.times.last()?.ticks()
    }

    /// How many chunks of a live read were not loaded, and so were read from disk.
    pub fn unloaded_chunks(&self) -> usize {
        self.unloaded.len()
    }

    /// How many blocks were unknown in any sample, besides those of unknown chunks.
    pub fn unknown_blocks(&self) -> usize {
        self.unproved.len()
    }

    /// Whether the game saved for this read.
    pub fn is_flushed(&self) -> bool {
        matches!(self.last_save(), Some(Save::Flushed(_)))
    }

    /// How many seconds ago the last sample was true of the game.
    pub fn age_seconds(&self) -> u64 {
        let since_written = self.saved_at.map_or(0, |at| (now().0 - at.0).max(0).unsigned_abs());
        if let Some(SampleTime::BackedUp(_, at)) = self.times.last() {
            return (now().0 - at.0).max(0).unsigned_abs();
        }
        match self.last_save() {
            Some(Save::Flushed(flush)) => flush.ended.elapsed().as_secs(),
            // A flush leaves unchanged chunks as they are, so it can be newer than all of them.
            Some(Save::Stale { last_flush: Some(at), .. }) => {
                at.elapsed().as_secs().min(since_written)
            }
            Some(Save::Stale { .. }) => since_written,
            None => 0,
        }
    }

    /// Why some blocks may not be as the game has them, in one sentence.
    pub(crate) fn doubt(&self) -> Option<String> {
        match self.last_save() {
            Some(Save::Stale { .. }) => {
                let saved = UnixTime(now().0 - self.age_seconds() as i64).ago(now());
                Some(format!(
                    "The game did not save for this read, so these blocks are as it last saved them, {saved}."
                ))
            }
            _ if self.unknown_chunks > 0 => {
                Some("Some of these blocks are unknown, and are drawn in magenta.".to_owned())
            }
            _ => None,
        }
    }

    /// Says where the data came from, how old it is, and what is missing from it.
    pub fn note(&self) -> String {
        let mut lines = vec![self.origin()];
        lines.extend(self.ticks().map(|ticks| {
            format!("Game tick of each sample: {}.", model::shortened(&ticks, MAX_TICKS_CHARS))
        }));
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
        if !self.unproved.is_empty() {
            lines.push(format!(
                "Unknown, not air (left out of json, ? in a grid), because the game has confirmed no \
                 guess: {}.",
                first_of(self.unproved.iter().map(BlockPos::to_string), "blocks")
            ));
        }
        if !self.unloaded.is_empty() {
            lines.push(format!(
                "Not loaded, and so read as the game has saved it: {}. A change from the last \
                 seconds before that, or from while saving was off, can be missing.",
                first_of(self.unloaded.iter().map(ChunkPos::to_string), "chunks")
            ));
        }
        if let Some(first) = self.outdated.first() {
            lines.push(format!(
                "Saved by an older version of the game, so blocks can have their old ids, such as \
                 grass or chain: {}, first {first}.",
                model::counted(self.outdated.len(), "chunk")
            ));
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
        if let Some(SampleTime::BackedUp(id, at)) = self.times.last() {
            return format!(
                "Source: backup {id} of {dimension}, made {} (age: {age} s).",
                at.ago(now())
            );
        }
        match (self.source, self.last_save()) {
            (Source::Probe, _) => format!("Source: a probe, live in {dimension} (age: 0 s)."),
            (Source::Live, _) if !self.unloaded.is_empty() => {
                format!("Source: live in {dimension} (age: 0 s), as far as its chunks are loaded.")
            }
            (Source::Live, _) => {
                format!("Source: live, as the game has confirmed it in {dimension} (age: 0 s).")
            }
            (Source::Stepping, None) => format!(
                "Source: stepping, with {dimension} frozen and read live for each sample (age: 0 s). {FREEZE_WARNING}"
            ),
            (Source::Stepping, _) => format!(
                "Source: stepping, with {dimension} frozen and saved for each sample (age: {age} s). {FREEZE_WARNING}"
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

/// Says why nothing of a sample is known, with one example for each of the first reasons.
fn whole_box_unknown(sample: &Sample) -> String {
    let mut reasons: Vec<(&Unknown, ChunkPos, usize)> = Vec::new();
    for (chunk, why) in &sample.unknown_blocks {
        match reasons.iter_mut().take(MAX_REASONS).find(|(known, ..)| *known == why) {
            Some((.., others)) => *others += 1,
            None => reasons.push((why, *chunk, 0)),
        }
    }
    let is_unvisited =
        reasons.iter().any(|(why, ..)| matches!(why, Unknown::Absent | Unknown::Unfinished));
    let sentence = |&(why, chunk, others): &(&Unknown, ChunkPos, usize)| match others {
        0 => format!("{chunk} {why}"),
        _ => format!("{chunk} {why}, as with {others} more"),
    };
    let reasons: Vec<_> = reasons.iter().take(MAX_REASONS).map(sentence).collect();
    let advice = match is_unvisited {
        true => {
            " Check the coordinates and the dimension; a chunk exists once a player has been near it."
        }
        false => "",
    };
    format!("The whole box is unknown: {}.{advice}", reasons.join("; "))
}

fn list(chunks: &[(ChunkPos, Unknown)]) -> String {
    first_of(chunks.iter().map(|(pos, why)| format!("{pos} {why}")), "chunks")
}

fn first_of(all: impl ExactSizeIterator<Item = String>, kind: &str) -> String {
    let rest = all.len().checked_sub(MAX_NAMED).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("and {rest} more {kind}"));
    all.take(MAX_NAMED).chain(rest).collect::<Vec<_>>().join("; ")
}
