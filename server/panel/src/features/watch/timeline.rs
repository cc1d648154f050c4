//! Records the signal levels of a circuit and every change of a block, sample by sample.

use std::collections::BTreeMap;

use model::{BlockChange, BlockPos, BlockState, Timeline, Trace};
use world::Sample;

/// The watch ends once it has seen so many changes.
pub const MAX_CHANGES: usize = 20_000;

const MAX_TRACES: usize = 40;
/// Parts whose level never changes only fill up a timeline that is shorter than this.
const MIN_TRACES: usize = 8;

#[derive(Default)]
pub struct Recorder {
    ticks: Vec<u64>,
    traces: BTreeMap<BlockPos, Trace>,
    changes: Vec<BlockChange>,
    first: Option<Sample>,
    last: Option<Sample>,
}

impl Recorder {
    /// Tells whether there is room for more.
    pub fn add(&mut self, tick: i64, mut sample: Sample) -> bool {
        if let Some(last) = &self.last {
            sample.assume_unproved_unchanged(last);
            let change = |(pos, from, to): (_, &BlockState, &BlockState)| BlockChange {
                tick,
                pos,
                from: from.clone(),
                to: to.clone(),
            };
            self.changes.extend(sample.changes_since(last).map(change));
        }
        for (pos, state) in sample.blocks_where(|state| state.signal().is_some()) {
            let new = || Trace { pos, name: state.name().to_owned(), levels: Vec::new() };
            let levels = &mut self.traces.entry(pos).or_insert_with(new).levels;
            levels.resize(self.ticks.len(), 0);
            levels.extend(state.signal());
        }
        self.ticks.push(tick.unsigned_abs());
        self.first.get_or_insert_with(|| sample.clone());
        self.last = Some(sample);
        self.changes.len() < MAX_CHANGES
    }

    /// The first sample, the last, and the timeline, whose parts are in the order in which a signal
    /// reaches them.
    pub fn finish(self) -> Option<(Sample, Sample, Timeline)> {
        let mut traces: Vec<_> = self.traces.into_values().collect();
        traces.iter_mut().for_each(|trace| trace.levels.resize(self.ticks.len(), 0));
        traces.sort_by_cached_key(|it| {
            it.levels.windows(2).position(|pair| pair[0] != pair[1]).unwrap_or(usize::MAX)
        });
        let changing =
            traces.iter().filter(|it| it.levels.iter().any(|&level| level != it.levels[0])).count();
        let shown = changing.clamp(MIN_TRACES, MAX_TRACES);
        let omitted = traces.len().saturating_sub(shown);
        traces.truncate(shown);
        Some((
            self.first?,
            self.last?,
            Timeline { ticks: self.ticks, traces, omitted, changes: self.changes },
        ))
    }
}
