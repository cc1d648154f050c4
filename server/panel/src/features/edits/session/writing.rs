//! Sends the steps of an edit, and checks what the game has made of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::{BlockBox, BlockPos, BlockProblems, BlockState, EditReport, Reply, Result};
use tokio::time::sleep;
use world::edit::{Changes, Fill, Outcome, Script, Step};

use super::EditSession;
use crate::features::world::LiveReader;
use crate::game::TICK;

/// What has come of one [`Fill`].
enum Filled {
    Blocks(usize),
    /// The box is past the game's limit, which is this.
    TooMany(usize),
    Refused(String),
}

impl EditSession<'_> {
    /// Sends the steps of a script. Notes those that the game refuses, and gives their positions.
    pub async fn run(
        &mut self,
        script: &Script,
        failed: &mut BlockProblems,
    ) -> Result<BTreeSet<BlockPos>> {
        let mut fill_limit = usize::MAX;
        let mut pending: Vec<_> = script.steps.iter().rev().cloned().collect();
        let mut refused = BTreeSet::new();
        while let Some(step) = pending.pop() {
            let (area, answer) = match step {
                Step::Wait(ticks) => {
                    self.wait(ticks).await?;
                    continue;
                }
                Step::Data(pos, _) if refused.contains(&pos) => {
                    continue;
                }
                Step::Data(pos, planned) => {
                    let answer =
                        self.send(Command::write_data(&self.dimension, &planned), 1).await?;
                    if reply::written(&answer) != Written::No {
                        continue;
                    }
                    (BlockBox::between(pos, pos), answer)
                }
                Step::Fill(fill) if fill.area.volume() > fill_limit => {
                    let parts = fill.area.split(fill_limit).into_iter();
                    pending.extend(parts.map(|area| Step::Fill(Fill { area, ..fill.clone() })));
                    continue;
                }
                Step::Fill(fill) => match self.fill(&fill).await? {
                    Filled::Blocks(0) if fill.is_needed_for_data => (
                        fill.area,
                        "another block has been placed here meanwhile, and stays".into(),
                    ),
                    Filled::Blocks(_) => continue,
                    Filled::TooMany(limit) => {
                        fill_limit = limit;
                        pending.push(Step::Fill(fill));
                        continue;
                    }
                    Filled::Refused(answer) => (fill.area, answer),
                },
            };
            let new = area.positions().filter(|&pos| refused.insert(pos)).count();
            if new > 0 {
                failed.add(area.min, new, Reply::or_silence(&answer));
            }
        }
        Ok(refused)
    }

    async fn wait(&mut self, ticks: u32) -> Result<()> {
        self.interrupted.run_until_cancelled(sleep(TICK * ticks)).await;
        self.start_batch();
        self.check_cancelled().await
    }

    async fn fill(&mut self, fill: &Fill) -> Result<Filled> {
        let (mut filled, volume) = (0, fill.area.volume());
        for (old, expected) in &fill.replaces {
            let command =
                Command::replace(&self.dimension, fill.area, &fill.state, old, fill.is_strict);
            let answer = self.send(command, volume.min(*expected)).await?;
            match reply::written(&answer) {
                Written::Yes(count) => filled += count,
                Written::TooMany(limit) if limit < volume => return Ok(Filled::TooMany(limit)),
                _ => return Ok(Filled::Refused(answer)),
            }
            if filled >= volume {
                break;
            }
        }
        Ok(Filled::Blocks(filled))
    }

    /// Proves each changed block that the game has not `refused`, corrects what can be corrected, and
    /// reports what is not as asked. Gives the positions at which there is another block.
    pub async fn check_changes(
        &mut self,
        changes: &Changes,
        refused: &BTreeSet<BlockPos>,
        report: &mut EditReport,
    ) -> Result<Vec<BlockPos>> {
        let mut changes = changes.clone();
        changes.retain(|pos, _| !refused.contains(pos));
        let mut outcome = self.outcome_of(changes).await?;
        let repairs = outcome.repairs();
        if !repairs.is_empty() {
            let script = Script::new(&repairs, self.edits.game.data_version().await)?;
            self.run(&script, &mut BlockProblems::default()).await?;
            outcome.reshaped.retain(|pos, _| !repairs.contains_key(pos));
            outcome.append(self.outcome_of(repairs).await?);
        }

        let Outcome { missing, reshaped, other_signal, unchecked } = outcome;
        missing.iter().for_each(|(pos, why)| report.failed.add(*pos, 1, why));
        for (pos, change) in reshaped {
            report.failed.add(
                pos,
                1,
                format!("the game has fitted it to its neighbours, as {}", change.before.state),
            );
        }
        report.warnings.extend(other_signal.first().map(|first| {
            format!(
                "Some parts carry another signal than was asked for. Count: {}, first at {first}.",
                other_signal.len()
            )
        }));
        if unchecked > 0 {
            report
                .warnings
                .push(format!("Some blocks could not be checked afterwards. Count: {unchecked}."));
        }
        Ok(missing.into_iter().map(|(pos, _)| pos).collect())
    }

    async fn outcome_of(&mut self, changes: Changes) -> Result<Outcome> {
        let Some(area) = BlockBox::around(changes.keys().copied()) else {
            return Ok(Outcome::default());
        };
        let proof = self.reader_for(area).await?.run(move |live, link| {
            live.expect(changes.iter().map(|(&pos, change)| (pos, &change.after.state)));
            live.prove_blocks(link, &Vec::from_iter(changes.keys().copied()))?;
            Ok(Outcome::new(&changes, |pos| live.block(pos)))
        });
        proof.await
    }

    /// The block at each of `positions`, where it can be proved.
    pub async fn blocks_at(
        &mut self,
        positions: Vec<BlockPos>,
    ) -> Result<Vec<Option<Arc<BlockState>>>> {
        let Some(area) = BlockBox::around(positions.iter().copied()) else { return Ok(Vec::new()) };
        let proof = self.reader_for(area).await?.run(move |live, link| {
            live.prove_blocks(link, &positions)?;
            Ok(positions.iter().map(|&pos| live.block(pos).cloned()).collect())
        });
        proof.await
    }

    /// The reader that the plan has used, or a new one if that took a save.
    async fn reader_for(&mut self, area: BlockBox) -> Result<&LiveReader> {
        let reader = match self
            .reader
            .take()
            .filter(|it| it.area.holds(area.min) && it.area.holds(area.max))
        {
            Some(reader) => reader,
            None => {
                LiveReader::open(&self.edits.world, self.call, &self.dimension, area, false).await?
            }
        };
        Ok(self.reader.insert(reader))
    }
}
