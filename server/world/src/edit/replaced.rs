//! Sums up what an edit takes the place of.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use model::{Replaced, counted};

use super::Plan;
use crate::natural::looks_built;

/// How many ids are counted by name, and how many built blocks are listed.
const MAX_NAMED: usize = 6;

impl Plan {
    /// What it would remove, if that is more than air.
    pub fn replaced(&self) -> Option<Replaced> {
        let (mut replaced, mut counts) = (Replaced::default(), BTreeMap::<_, usize>::new());
        for (&pos, change) in self.changes.iter().filter(|(_, it)| !it.before.state.is_air()) {
            let [before, after] = [&change.before, &change.after]
                .map(|it| it.data.as_ref().map(|it| it.stacks()).unwrap_or_default());
            let state = &change.before.state;
            if !before.is_empty() && before != after {
                replaced.containers.add(
                    pos,
                    1,
                    format!("{} with {}", state.name(), counted(before.len(), "stack")),
                );
            }
            if looks_built(state) {
                replaced.built.add(pos, 1, state.name());
            }
            *counts.entry(&state.id).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        for (place, (id, count)) in counts.into_iter().enumerate() {
            *replaced
                .counts
                .entry(if place < MAX_NAMED { id } else { "others" }.to_owned())
                .or_default() += count;
        }
        replaced.built.first.truncate(MAX_NAMED);
        (!replaced.counts.is_empty()).then_some(replaced)
    }
}
