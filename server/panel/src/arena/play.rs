//! What a controller does with its run.

use model::arena::{Effect, GameAction, RunState, Step};
use model::{Error, ErrorCode, Permission, Result};

use super::table::Table;
use super::{Controller, Situation, Turn, digest, steps};
use crate::action::Permit;
use crate::{Action, Caller, OrInternal};

/// The most actions in one call.
pub const MAX_SEQUENCE: usize = 1000;

/// Looks at the run, at no cost.
pub struct Observe(pub Controller);

impl Action for Observe {
    type Output = Situation;

    fn permission(&self) -> Permission {
        Permission::PlayArena
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Situation> {
        let mut turn = Turn::take(panel).await?;
        let seen = async {
            let run = turn.run_of(caller, &self.0).await?;
            turn.table(run).await?.situation()
        };
        let seen = seen.await;
        turn.conclude(seen).await
    }
}

/// Does actions in order. The run's own record stands in for the audit log.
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
    pub situation: Situation,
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

impl Action for Play {
    type Output = Played;

    fn permission(&self) -> Permission {
        Permission::PlayArena
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Played> {
        if !(1..=MAX_SEQUENCE).contains(&self.actions.len()) {
            let given = self.actions.len();
            return Err(Error::invalid(format!("Give 1 to {MAX_SEQUENCE} actions, not {given}.")));
        }
        let mut turn = Turn::take(panel).await?;
        let played = self.play(&mut turn, caller).await;
        turn.conclude(played).await
    }
}

impl Play {
    async fn play(self, turn: &mut Turn, caller: &Caller) -> Result<Played> {
        let run = turn.run_of(caller, &self.controller).await?;
        let mut table = turn.table(run).await?;
        let (steps, is_repeat) = match self.earlier_steps(turn, &table).await? {
            Some(steps) => (steps, true),
            None => (self.record(turn, &mut table).await?, false),
        };
        let last = steps.last().map(|step| (step.number, step.outcome));
        let stop = match last {
            Some((number, _)) if number == table.run.actions && table.end_reason().is_some() => {
                Some(Stop::End)
            }
            Some((_, Effect::Died)) => Some(Stop::Death),
            _ => self.actions.get(steps.len()).map(|&next| Stop::Refusal(arena::refusal(next))),
        };
        Ok(Played { steps, stop, is_repeat, situation: table.situation()? })
    }

    async fn record(&self, turn: &mut Turn, table: &mut Table) -> Result<Vec<Step>> {
        let (run, before) = (table.run.run_id, table.game.clone());
        if let (RunState::Ended, Some(reason)) = (table.run.state, table.run.end_reason) {
            return Err(ErrorCode::Conflict.because(format!(
                "{run} has ended: {}. Call start to play another run.",
                reason.explanation()
            )));
        }
        let done = self.act(table)?;
        steps::append(&mut turn.db, run, &done).await?;
        if let Some((id, request)) = self.operation() {
            let insert = sqlx::query("INSERT INTO arena_operations VALUES (?, ?, ?, ?, ?, ?)");
            let insert = insert.bind(run.0).bind(id).bind(request).bind(table.run.epoch);
            let insert = insert.bind(before.actions()).bind(done.len() as u32);
            insert.execute(&mut *turn.db).await.or_internal()?;
        }
        turn.save(table).await?;
        let (news, discoveries) = (turn.announce(run), table.game.discoveries());
        news.steps.clone_from(&done);
        news.discoveries = (discoveries != before.discoveries()).then(|| discoveries.to_vec());
        Ok(done)
    }

    fn act(&self, table: &mut Table) -> Result<Vec<Step>> {
        let (mut done, elapsed_ms) = (Vec::new(), table.elapsed_ms());
        for &action in &self.actions {
            let outcome = match table.game.act(&table.world, action) {
                Ok(outcome) => outcome,
                Err(refusal) if done.is_empty() => return Err(refusal),
                Err(_) => break,
            };
            let (number, scene) = (table.game.actions(), table.game.scene());
            done.push(Step { number, elapsed_ms, action, outcome, scene });
            if outcome == Effect::Died || table.end_reason().is_some() {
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
    async fn earlier_steps(&self, turn: &mut Turn, table: &Table) -> Result<Option<Vec<Step>>> {
        let (Some((id, request)), run) = (self.operation(), table.run.run_id) else {
            return Ok(None);
        };
        let earlier = sqlx::query_as(
            "SELECT request = ? AND (epoch = ? OR after + count = ?), after, count
             FROM arena_operations WHERE run_id = ? AND id = ?",
        );
        let earlier = earlier.bind(request).bind(table.run.epoch).bind(table.run.actions);
        let earlier = earlier.bind(run.0).bind(id).fetch_optional(&mut *turn.db);
        match earlier.await.or_internal()? {
            None => Ok(None),
            Some((true, after, count)) => {
                steps::read(&mut turn.db, run, after, count).await.map(Some)
            }
            Some((false, ..)) => Err(ErrorCode::Conflict.because(
                "Nothing was done: that operation_id was used for other actions. Give a new one.",
            )),
        }
    }
}
