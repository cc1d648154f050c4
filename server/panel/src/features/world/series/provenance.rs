//! Where samples came from, and how far they can be trusted.

mod note;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use model::{BackupId, BlockPos, DimensionId, ErrorCode, Result, Source, TickState, UnixTime};
use world::{ChunkPos, Sample, SavedChunk};

use self::note::{list, whole_box_unknown};
use crate::core::clock::now;
use crate::features::world::time::why_time_stands_still;
use crate::game::saves::Save;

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
}
