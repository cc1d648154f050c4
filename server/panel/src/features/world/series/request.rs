//! What one call wants sampled.

use std::sync::Arc;

use model::{
    BackupId, BlockBox, BlockPos, BlockState, DimensionId, Error, ErrorCode, Result, Source,
};
use world::Extras;

use crate::game::saves::SavesAvailable;

const MAX_TICKS: u64 = 1000;

/// Each sample from the saved regions costs the game a flush.
const MAX_SAVED_SAMPLES: u32 = 8;

/// What to sample.
#[derive(Clone)]
pub struct SampleRequest {
    pub area: BlockBox,
    pub dimension: DimensionId,
    pub extras: Extras,
    pub count: u32,
    pub interval: u32,
    pub source: Source,
    /// The backup to read, in place of the game.
    pub backup: Option<BackupId>,
    /// The samples are for seeing change. A source that cannot give them all may give fewer, and a
    /// game in which time stands still is an error.
    pub is_watch: bool,
    /// The blocks that will be placed during a watch.
    pub trigger: Vec<(BlockPos, Arc<BlockState>)>,
}

impl SampleRequest {
    pub fn once(area: BlockBox, dimension: DimensionId) -> Self {
        let (extras, source, trigger) = Default::default();
        Self {
            area,
            dimension,
            extras,
            count: 1,
            interval: 0,
            source,
            backup: None,
            is_watch: false,
            trigger,
        }
    }

    pub fn check(&self) -> Result<()> {
        if self.backup.is_some()
            && (self.count != 1 || !matches!(self.source, Source::Auto | Source::Saved))
        {
            return Err(Error::invalid(
                "A backup is one saved moment. Leave out count and source.",
            ));
        }
        let bad_count = || Error::invalid("count must be from 1 to 1,001.");
        let gaps = u64::from(self.count.checked_sub(1).ok_or_else(bad_count)?);
        match gaps * u64::from(self.interval) {
            ..=MAX_TICKS if gaps <= MAX_TICKS => Ok(()),
            ..=MAX_TICKS => Err(bad_count()),
            ticks => Err(Error::invalid(format!(
                "These samples would span {ticks} ticks, and one call lasts at most 1,000. Use an \
                 interval of at most {}, or fewer samples.",
                MAX_TICKS / gaps
            ))),
        }
    }

    /// Spreads over a watch as many saves as there is room for.
    pub(super) fn thin_out(&mut self, saves: SavesAvailable) -> Result<()> {
        check_saves(2, saves)?;
        let ticks = self.count - 1;
        self.interval = ticks.div_ceil(saves.now.min(MAX_SAVED_SAMPLES) - 1);
        self.count = ticks.div_ceil(self.interval) + 1;
        Ok(())
    }

    /// Refuses more samples than the saved regions give. `remarks` say why it has come to those.
    pub(super) fn check_saved_count(&self, remarks: &[String]) -> Result<()> {
        if self.count <= MAX_SAVED_SAMPLES {
            return Ok(());
        }
        let refusal = "From the saved regions, count must be from 1 to 8, since each sample makes the \
            game save. A live read, which has no entities of its own, gives up to 1,001.";
        Err(Error::invalid([&[refusal.to_owned()], remarks].concat().join(" ")))
    }
}

/// Refuses a series whose flushes would run out of their share midway.
pub fn check_saves(samples: u32, SavesAvailable { now, at_best }: SavesAvailable) -> Result<()> {
    let advice = if samples <= at_best {
        "Ask for fewer, or retry in 60 s"
    } else {
        "This server saves too slowly for so many. Ask for fewer, or for a box that can be read live"
    };
    let refusal = || {
        ErrorCode::Busy.because(format!("Each sample makes the game save, and {now} more fit into this minute's share. {advice}."))
    };
    (samples <= now).then_some(()).ok_or_else(refusal)
}
