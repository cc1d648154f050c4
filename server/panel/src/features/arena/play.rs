//! What a controller does with its run.

use std::sync::Arc;

use model::arena::{Effect, GameAction, MAX_SEQUENCE, RunState, Step};
use model::{Error, ErrorCode, Result};
use sqlx::FromRow;

use super::loaded_run::LoadedRun;
use super::{Arena, ArenaTransaction, Controller, RunSnapshot, digest, steps};
use crate::core::caller::Caller;
use crate::core::error::OrInternal;

/// Actions to do in order.
pub struct Play {
    /// Whose run it is.
    pub controller: Controller,
    /// 1 to 1,000 of them.
    pub actions: Vec<GameAction>,
    /// Makes a repeat of this call do nothing again.
    pub operation_id: Option<String>,
}

/// What came of a call of which at least the first action counted.
pub struct Played {
    /// The actions that counted.
    pub steps: Vec<Step>,
    /// What cut the call short, or came with its last action.
    pub stop: Option<Stop>,
    /// Whether the actions are those of an earlier call with the same operation id.
    pub is_repeat: bool,
    /// How the run stands now.
    pub snapshot: RunSnapshot,
}

/// Why no further action of a call was done.
pub enum Stop {
    /// The run is over.
    End,
    /// The player fell.
    Death,
    /// The next action is against the rules.
    Refusal(Error),
}

impl Arena {
    /// Looks at the run, which costs no action.
    pub(super) async fn observe(
        self: &Arc<Self>,
        caller: &Caller,
        controller: Controller,
    ) -> Result<RunSnapshot> {
        let mut change = self.begin().await?;
        let seen = async {
            let run = change.run_of(caller, &controller).await?;
            change.load(run).await?.snapshot()
        };
        let seen = seen.await;
        change.finish(seen).await
    }

    pub(super) async fn play(self: &Arc<Self>, caller: &Caller, play: Play) -> Result<Played> {
        if !(1..=MAX_SEQUENCE).contains(&play.actions.len()) {
            let given = play.actions.len();
            return Err(Error::invalid(format!("Give 1 to {MAX_SEQUENCE} actions, not {given}.")));
        }
        let mut change = self.begin().await?;
        let played = play.play(&mut change, caller).await;
        change.finish(played).await
    }
}

#[derive(FromRow)]
struct OperationRow {
    is_repeat: bool,
    after: u32,
    count: u32,
}

impl Play {
    async fn play(self, change: &mut ArenaTransaction, caller: &Caller) -> Result<Played> {
        let run = change.run_of(caller, &self.controller).await?;
        let mut loaded = change.load(run).await?;
        let (steps, is_repeat) = match self.earlier_steps(change, &loaded).await? {
            Some(steps) => (steps, true),
            None => (self.record(change, &mut loaded).await?, false),
        };
        let last = steps.last().map(|step| (step.number, step.outcome));
        let stop = match last {
            Some((number, _)) if number == loaded.run.actions && loaded.end_reason().is_some() => {
                Some(Stop::End)
            }
            Some((_, Effect::Died)) => Some(Stop::Death),
            _ => {
                self.actions.get(steps.len()).map(|&next| Stop::Refusal(arena::refusal_error(next)))
            }
        };
        Ok(Played { steps, stop, is_repeat, snapshot: loaded.snapshot()? })
    }

    async fn record(
        &self,
        change: &mut ArenaTransaction,
        loaded: &mut LoadedRun,
    ) -> Result<Vec<Step>> {
        let (run, before) = (loaded.run.run_id, loaded.game.clone());
        if let (RunState::Ended, Some(reason)) = (loaded.run.state, loaded.run.end_reason) {
            return Err(ErrorCode::Conflict.because(format!(
                "{run} has ended: {}. Call start to play another run.",
                reason.explanation()
            )));
        }
        let done = self.act(loaded)?;
        steps::append(&mut change.db, run, &done).await?;
        if let Some((id, request)) = self.operation() {
            let insert = sqlx::query("INSERT INTO arena_operations VALUES (?, ?, ?, ?, ?, ?)");
            let insert = insert.bind(run.0).bind(id).bind(request).bind(loaded.run.epoch);
            let insert = insert.bind(before.actions()).bind(done.len() as u32);
            insert.execute(&mut *change.db).await.or_internal("store an operation id")?;
        }
        change.save(loaded).await?;
        let (changes, discoveries) = (change.mark_changed(run), loaded.game.discoveries());
        changes.steps.clone_from(&done);
        changes.discoveries = (discoveries != before.discoveries()).then(|| discoveries.to_vec());
        Ok(done)
    }

    fn act(&self, loaded: &mut LoadedRun) -> Result<Vec<Step>> {
        let (mut done, elapsed_ms) = (Vec::new(), loaded.elapsed_ms());
        for &action in &self.actions {
            let outcome = match loaded.game.act(&loaded.world, action) {
                Ok(outcome) => outcome,
                Err(refusal) if done.is_empty() => return Err(refusal),
                Err(_) => break,
            };
            let (number, scene) = (loaded.game.actions(), loaded.game.scene());
            done.push(Step { number, elapsed_ms, action, outcome, scene });
            if outcome == Effect::Died || loaded.end_reason().is_some() {
                break;
            }
        }
        Ok(done)
    }

    /// Hashes of the operation's id, and of what it asks for.
    fn operation(&self) -> Option<(Vec<u8>, Vec<u8>)> {
        let id = digest(&[self.operation_id.as_ref()?.as_bytes()]);
        let actions: Vec<_> = self.actions.iter().map(GameAction::to_string).collect();
        Some((id, digest(&[actions.join(",").as_bytes()])[..8].to_vec()))
    }

    /// What this operation did, if it has been done. Of an earlier controller's, only the last can
    /// have lost its answer: any other id is being used again by chance.
    async fn earlier_steps(
        &self,
        change: &mut ArenaTransaction,
        loaded: &LoadedRun,
    ) -> Result<Option<Vec<Step>>> {
        let (Some((id, request)), run) = (self.operation(), loaded.run.run_id) else {
            return Ok(None);
        };
        let earlier = sqlx::query_as(
            "SELECT request = ? AND (epoch = ? OR after + count = ?) AS is_repeat, after, count
             FROM arena_operations WHERE run_id = ? AND id = ?",
        );
        let earlier = earlier.bind(request).bind(loaded.run.epoch).bind(loaded.run.actions);
        let earlier = earlier.bind(run.0).bind(id).fetch_optional(&mut *change.db);
        match earlier.await.or_internal("look up an operation id")? {
            None => Ok(None),
            Some(OperationRow { is_repeat: true, after, count }) => {
                steps::read(&mut change.db, run, after, count).await.map(Some)
            }
            Some(_) => Err(ErrorCode::Conflict.because(
                "Nothing was done: that operation_id was used for other actions. Give a new one.",
            )),
        }
    }
}
