//! Sends the steps of an edit.

use std::collections::BTreeSet;

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::{BlockBox, BlockPos, EditReport, ErrorCode, Reply, Result};
use world::edit::{Checked, Fill, Script, Step};

use super::EditSession;

/// What has come of one step.
enum Sent {
    Done,
    /// The box is past the game's limit, which is this.
    TooMany(usize),
    Failed(String),
}

impl EditSession<'_> {
    /// Sends the steps of a script. Reports those that fail, and gives their positions.
    pub async fn run(
        &mut self,
        script: &Script,
        report: &mut EditReport,
    ) -> Result<BTreeSet<BlockPos>> {
        let (mut fill_limit, mut failed) = (usize::MAX, BTreeSet::new());
        let (mut stayed, mut taken_back) = (BTreeSet::new(), Vec::new());
        let mut pending: Vec<_> = script.steps.iter().rev().cloned().collect();
        while let Some(step) = pending.pop() {
            let area = match &step {
                Step::Fill(fill) if fill.area.volume() > fill_limit => {
                    let parts = fill.area.split(fill_limit).into_iter();
                    pending.extend(parts.map(|area| Step::Fill(Fill { area, ..fill.clone() })));
                    continue;
                }
                Step::Fill(fill) => fill.area,
                &Step::Data(pos, _) | &Step::Check(pos, ..) => BlockBox::between(pos, pos),
                &Step::Wait(ticks) => {
                    report.warnings.extend(self.let_signals_settle(ticks).await?);
                    continue;
                }
                Step::TakeBack { from, to, steps } => {
                    if stayed.contains(from) && !failed.contains(to) {
                        report.failed.add(
                            *to,
                            1,
                            format!("the block at {from} was not moved here"),
                        );
                        taken_back.push(*to);
                        pending.extend(steps.iter().rev().cloned());
                    }
                    continue;
                }
            };
            if area.volume() == 1 && failed.contains(&area.min) {
                continue;
            }
            match self.send_step(&step, report).await? {
                Sent::Done => {}
                Sent::TooMany(limit) => {
                    fill_limit = limit;
                    pending.push(step);
                }
                Sent::Failed(why) => {
                    let new = area.positions().filter(|&pos| failed.insert(pos)).count();
                    report.failed.add(area.min, new, Reply::or_silence(&why));
                    if let Step::Check(pos, _, Checked::Old) = step {
                        stayed.insert(pos);
                    }
                }
            }
        }
        failed.extend(taken_back);
        Ok(failed)
    }

    async fn send_step(&mut self, step: &Step, report: &mut EditReport) -> Result<Sent> {
        Ok(match step {
            Step::Fill(fill) => self.fill(fill).await?,
            Step::Data(pos, planned) => {
                if planned.contains("  ") && self.edits.game.collapses_spaces().await? {
                    let warning = format!(
                        "This server turns several spaces in a row into one, in the text at {pos}."
                    );
                    report
                        .warnings
                        .extend(Some(warning).filter(|it| report.warnings.last() != Some(it)));
                }
                let answer = self.send(Command::write_data(&self.dimension, planned), 1).await?;
                if reply::written(&answer) == Written::No {
                    Sent::Failed(answer)
                } else {
                    Sent::Done
                }
            }
            Step::Check(pos, data, which) => {
                let meaning = match which {
                    Checked::Old => "its contents have changed meanwhile, so it stays as it is",
                    Checked::New => "it does not have all the contents that were written",
                };
                let answer = self.send(Command::query_block_data(&self.dimension, *pos), 0).await?;
                // Where the reply is cut short, as on Paper, nothing can be told.
                match reply::block_data(&answer, *pos)
                    .and_then(|printed| data.has_contents_of(printed))
                {
                    Some(false) => Sent::Failed(meaning.to_owned()),
                    _ => Sent::Done,
                }
            }
            Step::Wait(_) | Step::TakeBack { .. } => Sent::Done,
        })
    }

    async fn fill(&mut self, fill: &Fill) -> Result<Sent> {
        let (mut filled, volume) = (0, fill.area.volume());
        for (old, expected) in &fill.replaces {
            let command =
                Command::replace(&self.dimension, fill.area, &fill.state, old, fill.is_strict);
            let answer = self.send(command, volume.min(*expected)).await?;
            match reply::written(&answer) {
                Written::Yes(count) => filled += count,
                Written::TooMany(limit) if limit < volume => return Ok(Sent::TooMany(limit)),
                _ => return Ok(Sent::Failed(answer)),
            }
            if filled >= volume {
                break;
            }
        }
        Ok(match filled {
            0 if fill.is_needed_for_data => {
                Sent::Failed("another block has been placed here meanwhile, and stays".into())
            }
            _ => Sent::Done,
        })
    }

    /// Waits for so many ticks. Gives a warning if they do not pass.
    async fn let_signals_settle(&mut self, ticks: u32) -> Result<Option<String>> {
        let goal = self.edits.game.tick().await? + u64::from(ticks);
        let waited = self.unless_interrupted(self.edits.world.wait_for_tick(self.call, goal)).await;
        self.start_batch();
        self.check_cancelled().await?;
        match waited {
            Ok(_) => Ok(None),
            // The edit goes on if its caller has left.
            Err(why) if matches!(why.code, ErrorCode::Conflict | ErrorCode::Busy) => {
                Ok(Some(format!(
                    "Pistons or droppers were placed before the signals around them had settled, and may fire. {why}"
                )))
            }
            Err(why) => Err(why),
        }
    }
}
