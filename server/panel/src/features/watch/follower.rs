//! Takes the samples of a watch around its trigger, and notes which ticks have none.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};

use model::{EditReport, ErrorCode, Result, Source, counted};
use world::Sample;

use crate::features::edits::PreparedEdit;
use crate::features::world::{Provenance, Series};

/// What is known of a watch besides its samples.
pub(super) struct Observed {
    pub start_tick: u64,
    pub missed_ticks: Vec<i64>,
    pub trigger: Option<EditReport>,
    pub provenance: Provenance,
}

pub(super) struct Follower<'a> {
    series: Series<'a>,
    /// The game tick that counts as 0.
    start: u64,
    /// The samples from before and just after the trigger, each with its ticks.
    first_samples: Vec<(Sample, RangeInclusive<u64>)>,
}

fn last_ticks(series: &Series<'_>) -> Result<RangeInclusive<u64>> {
    let unstamped = || ErrorCode::UnexpectedReply.because("The game did not say its tick.");
    series.provenance.last_ticks().ok_or_else(unstamped)
}

impl<'a> Follower<'a> {
    /// Takes the first sample, and places the trigger.
    pub async fn begin(
        mut series: Series<'a>,
        trigger: Option<&mut PreparedEdit<'_>>,
    ) -> Result<Self> {
        let mut first_samples =
            Vec::from_iter(series.next().await?.zip(Some(last_ticks(&series)?)));
        let mut start = *last_ticks(&series)?.end();
        if let Some(edit) = trigger {
            let placed = edit.send_timed().await?;
            start = *placed.start();
            if let spread @ 1.. = placed.end() - start {
                series
                    .provenance
                    .remarks
                    .push(format!("The trigger was placed between tick 0 and tick {spread}."));
            }
            first_samples.extend(series.again().await?.zip(Some(last_ticks(&series)?)));
        }
        Ok(Self { series, start, first_samples })
    }

    /// Hands over each sample with its tick, until `ticks` have passed.
    pub async fn follow(
        self,
        ticks: u32,
        on_sample: &mut (impl FnMut(i64, Sample) -> ControlFlow<()> + Send),
    ) -> Result<Observed> {
        let Self { mut series, start, first_samples } = self;
        let (mut first_samples, mut seen, mut last) =
            (first_samples.into_iter(), BTreeSet::new(), 0);
        while last < i64::from(ticks) || first_samples.len() > 0 {
            let (sample, span) = match first_samples.next() {
                Some(first) => first,
                None => match series.next().await? {
                    Some(sample) => (sample, last_ticks(&series)?),
                    None => break,
                },
            };
            let tick = *span.end() as i64 - start as i64;
            if on_sample(tick, sample).is_break() {
                break;
            }
            // A sample that has taken more than one tick is not the picture of any.
            seen.extend((span.start() == span.end()).then_some(tick));
            last = tick;
        }
        if last >= ticks.into()
            && let Some(sample) = series.last_look().await
        {
            _ = on_sample(*last_ticks(&series)?.end() as i64 - start as i64, sample);
        }
        let missed_ticks: Vec<_> =
            (1..=last.min(ticks.into())).filter(|tick| !seen.contains(tick)).collect();
        let mut provenance = series.close().await;
        provenance.remarks.push(coverage(provenance.source, missed_ticks.len()));
        Ok(Observed { start_tick: start, missed_ticks, trigger: None, provenance })
    }
}

/// Says what the watch can have missed.
fn coverage(source: Source, missed: usize) -> String {
    let gaps = match missed {
        0 => "No tick was missed.".to_owned(),
        _ => format!(
            "The watch missed {}, so a change may be earlier than its tick says, and a pulse between \
             two samples is missed.",
            counted(missed, "tick")
        ),
    };
    match source {
        Source::Live => format!(
            "Redstone parts, and blocks beside one that changed, were checked in every sample, and \
             other blocks in one of each 8. {gaps}"
        ),
        Source::Saved => format!("Saved regions give at most 8 samples. {gaps}"),
        _ if missed == 0 => "Every tick was seen.".to_owned(),
        _ => gaps,
    }
}
