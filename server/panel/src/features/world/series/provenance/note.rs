//! Says in words where samples came from, and what is missing from them.

use std::ops::RangeInclusive;

use model::{BlockPos, Source, UnixTime};
use world::{ChunkPos, Sample, Unknown};

use super::{Provenance, SampleTime};
use crate::core::clock::now;
use crate::game::saves::Save;

const FREEZE_WARNING: &str =
    "A freeze of over 5 s switches CC:Tweaked's computers off, and they boot again afterwards.";

/// A note names this many chunks or blocks of each kind, and counts the rest.
const MAX_NAMED: usize = 24;

const MAX_REASONS: usize = 4;

/// The ticks of a long series on a lagging game would crowd out the result.
const MAX_TICKS_CHARS: usize = 2000;

impl Provenance {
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
pub(super) fn whole_box_unknown(sample: &Sample) -> String {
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

pub(super) fn list(chunks: &[(ChunkPos, Unknown)]) -> String {
    first_of(chunks.iter().map(|(pos, why)| format!("{pos} {why}")), "chunks")
}

fn first_of(all: impl ExactSizeIterator<Item = String>, kind: &str) -> String {
    let rest = all.len().checked_sub(MAX_NAMED).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("and {rest} more {kind}"));
    all.take(MAX_NAMED).chain(rest).collect::<Vec<_>>().join("; ")
}
