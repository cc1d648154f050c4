//! Checks what the game has made of an edit.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, EditReport, EditState, Result};
use world::edit::{Changes, Outcome, Script};
use world::live::LiveBox;

use super::EditSession;
use crate::features::world::{Link, LiveReader};

impl EditSession<'_> {
    /// Proves each changed block that the game has not `refused`, corrects what can be corrected, and
    /// reports what is not as asked. Gives the positions that are not known to be as asked.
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
            // What the second attempt comes to is checked, so its own report is not needed.
            let script = Script::new(&repairs, self.edits.game.data_version().await)?;
            self.run(&script, &mut EditReport::new(EditState::Unfinished, 0, 0)).await?;
            outcome.reshaped.retain(|pos, _| !repairs.contains_key(pos));
            outcome.append(self.outcome_of(repairs).await?);
        }

        let Outcome { missing, reshaped, other_signal, unchecked } = outcome;
        report.unchecked += unchecked.len();
        missing.iter().for_each(|(pos, why)| report.failed.add(*pos, 1, why));
        for (&pos, change) in &reshaped {
            report.failed.add(
                pos,
                1,
                format!("the game has fitted it to its neighbours, as {}", change.before.state),
            );
        }
        for (text, positions) in [
            ("Some parts carry another signal than was asked for.", &other_signal),
            ("Some blocks could not be checked afterwards.", &unchecked),
        ] {
            let warning = |first| format!("{text} Count: {}, first at {first}.", positions.len());
            report.warnings.extend(positions.first().map(warning));
        }
        Ok(missing
            .into_iter()
            .map(|(pos, _)| pos)
            .chain(reshaped.into_keys())
            .chain(unchecked)
            .collect())
    }

    async fn outcome_of(&mut self, changes: Changes) -> Result<Outcome> {
        let positions = Vec::from_iter(changes.keys().copied());
        self.prove(BlockBox::around(positions.iter().copied()), move |live, link| {
            live.expect(changes.iter().map(|(&pos, change)| (pos, &change.after.state)));
            live.prove_blocks(link, &positions)?;
            Ok(Outcome::new(&changes, |pos| live.block(pos)))
        })
        .await
    }

    /// The block at each of `positions`, where it can be proved.
    pub async fn blocks_at(
        &mut self,
        positions: Vec<BlockPos>,
    ) -> Result<Vec<Option<Arc<BlockState>>>> {
        self.prove(BlockBox::around(positions.iter().copied()), move |live, link| {
            live.prove_blocks(link, &positions)?;
            Ok(positions.iter().map(|&pos| live.block(pos).cloned()).collect())
        })
        .await
    }

    /// Runs a proof with the reader that the plan has used, or with a new one if that took a save.
    async fn prove<T: Default + Send + 'static>(
        &mut self,
        area: Option<BlockBox>,
        proof: impl FnOnce(&mut LiveBox, &mut Link) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Some(area) = area else { return Ok(T::default()) };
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
        let result = self.unless_interrupted(reader.run(proof)).await;
        self.reader = Some(reader);
        result
    }
}
