//! A run with its world and its game, ready to be played.

use arena::{Game, Observation};
use model::arena::{EndReason, Run, RunId, RunState, World};
use model::{Error, ErrorCode, Result};
use sqlx::FromRow;
use sqlx_sqlite::SqliteConnection;

use super::rows::{self, RunRow, select_runs};
use super::{ArenaTransaction, now_ms};
use crate::core::error::OrInternal;

pub struct LoadedRun {
    pub run: Run,
    pub world: World,
    pub game: Game,
    started_ms: Option<i64>,
    deadline_ms: Option<i64>,
}

#[derive(FromRow)]
struct GameRow {
    #[sqlx(flatten)]
    run: RunRow,
    deadline_ms: Option<i64>,
    world: String,
    game: String,
}

/// How a run stands, as its player may know it.
pub struct RunSnapshot {
    /// The run.
    pub run: Run,
    /// What the camera shows.
    pub observation: Observation,
    /// The time until its deadline, if it has one and has not ended.
    pub seconds_left: Option<i64>,
}

impl LoadedRun {
    /// Gives `None` for a run whose world or game is damaged.
    async fn read(db: &mut SqliteConnection, id: RunId) -> Result<Option<Self>> {
        let row = select_runs!("", ", deadline_ms, world, game", "WHERE r.id = ?").bind(id.0);
        let row = row.fetch_optional(db).await.or_internal("read a run's game")?;
        let GameRow { run, deadline_ms, world, game } = row.ok_or_else(|| rows::no_such(id))?;
        let (Ok(world), Ok(game)) = (serde_json::from_str(&world), serde_json::from_str(&game))
        else {
            tracing::error!("The stored game of {id} is damaged.");
            return Ok(None);
        };
        let loaded =
            Self { started_ms: run.started_ms, run: run.into_run()?, deadline_ms, world, game };
        Ok(loaded.world.room(loaded.game.scene().board.room).is_ok().then_some(loaded))
    }

    /// The run as it is stored, for those who only look.
    pub async fn get(db: &mut SqliteConnection, id: RunId) -> Result<Self> {
        Self::read(db, id).await?.ok_or_else(|| damaged(id))
    }

    pub fn elapsed_ms(&self) -> u64 {
        self.started_ms.and_then(|started| u64::try_from(now_ms() - started).ok()).unwrap_or(0)
    }

    /// Why the game as it now stands can take no further action.
    pub fn end_reason(&self) -> Option<EndReason> {
        let is_spent = self.game.actions() >= self.run.max_actions;
        let solved = self.game.is_won(&self.world).then_some(EndReason::Solved);
        solved.or(is_spent.then_some(EndReason::Budget))
    }

    pub fn snapshot(self) -> Result<RunSnapshot> {
        let deadline_ms = self.deadline_ms.filter(|_| self.run.state == RunState::Running);
        Ok(RunSnapshot {
            observation: self.game.observe(&self.world)?,
            seconds_left: deadline_ms.map(|deadline| (deadline - now_ms()).max(0) / 1000),
            run: self.run,
        })
    }
}

fn damaged(id: RunId) -> Error {
    ErrorCode::Conflict.because(format!("The stored game of {id} is damaged. Start another run."))
}

impl ArenaTransaction {
    /// The run for its player. One that is damaged or overdue is ended first.
    pub async fn load(&mut self, id: RunId) -> Result<LoadedRun> {
        let Some(mut loaded) = LoadedRun::read(&mut self.db, id).await? else {
            self.end(id, EndReason::Error).await?;
            return Err(damaged(id));
        };
        let is_overdue = loaded.deadline_ms.is_some_and(|deadline| deadline <= now_ms());
        if is_overdue && self.end(id, EndReason::Deadline).await? {
            loaded.run = rows::get_run(&mut self.db, id).await?;
        }
        Ok(loaded)
    }

    /// Stores the game, and ends the run if that is over.
    pub async fn save(&mut self, loaded: &mut LoadedRun) -> Result<()> {
        let (id, game) = (loaded.run.run_id, &loaded.game);
        sqlx::query(
            "UPDATE arena_runs
             SET actions = ?, gems = ?, last_gem_action = ?, rooms = ?, deaths = ?, game = ?
             WHERE id = ?",
        )
        .bind(game.actions())
        .bind(game.gems())
        .bind(game.last_gem_action())
        .bind(game.discoveries().len() as u32)
        .bind(game.deaths())
        .bind(sqlx::types::Json(game))
        .bind(id.0)
        .execute(&mut *self.db)
        .await
        .or_internal("store a run's game")?;
        if let Some(reason) = loaded.end_reason() {
            self.end(id, reason).await?;
        }
        loaded.run = rows::get_run(&mut self.db, id).await?;
        Ok(())
    }
}
