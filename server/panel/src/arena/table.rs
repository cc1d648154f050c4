//! A run with its world and its game, laid out for play.

use arena::{Game, Observation};
use model::arena::{EndReason, Run, RunId, RunState, World};
use model::{Error, ErrorCode, Result};
use sqlx::{Row, SqliteConnection};

use super::rows::{self, select_runs};
use super::{Turn, now_ms};
use crate::OrInternal;

pub struct Table {
    pub run: Run,
    pub world: World,
    pub game: Game,
    started_ms: Option<i64>,
    deadline_ms: Option<i64>,
}

/// How a run stands, as its player may know it.
pub struct Situation {
    /// The run.
    pub run: Run,
    /// What the camera shows.
    pub observation: Observation,
    /// The time until its deadline, if it has one and has not ended.
    pub seconds_left: Option<i64>,
}

impl Table {
    /// Gives `None` for a run whose world or game is damaged.
    async fn read(db: &mut SqliteConnection, id: RunId) -> Result<Option<Self>> {
        let row = select_runs!("", ", deadline_ms, world, game", "WHERE r.id = ?").bind(id.0);
        let row = row.fetch_optional(db).await.or_internal()?.ok_or_else(|| rows::no_such(id))?;
        let world = serde_json::from_str::<World>(row.try_get("world").or_internal()?);
        let game = serde_json::from_str::<Game>(row.try_get("game").or_internal()?);
        let (Ok(world), Ok(game)) = (world, game) else { return Ok(None) };
        let table = Self {
            run: rows::run(&row)?,
            started_ms: row.try_get("started_ms").or_internal()?,
            deadline_ms: row.try_get("deadline_ms").or_internal()?,
            world,
            game,
        };
        Ok(table.world.room(table.game.scene().board.room).is_ok().then_some(table))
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

    pub fn situation(self) -> Result<Situation> {
        let deadline_ms = self.deadline_ms.filter(|_| self.run.state == RunState::Running);
        Ok(Situation {
            observation: self.game.observe(&self.world)?,
            seconds_left: deadline_ms.map(|deadline| (deadline - now_ms()).max(0) / 1000),
            run: self.run,
        })
    }
}

fn damaged(id: RunId) -> Error {
    ErrorCode::Conflict.because(format!("The stored game of {id} is damaged. Start another run."))
}

impl Turn {
    /// The run for its player. One that is damaged or overdue is ended first.
    pub async fn table(&mut self, id: RunId) -> Result<Table> {
        let Some(mut table) = Table::read(&mut self.db, id).await? else {
            self.end(id, EndReason::Error).await?;
            return Err(damaged(id));
        };
        let is_overdue = table.deadline_ms.is_some_and(|deadline| deadline <= now_ms());
        if is_overdue && self.end(id, EndReason::Deadline).await? {
            table.run = rows::get_run(&mut self.db, id).await?;
        }
        Ok(table)
    }

    /// Stores the game, and ends the run if that is over.
    pub async fn save(&mut self, table: &mut Table) -> Result<()> {
        let (id, game) = (table.run.run_id, &table.game);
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
        .bind(serde_json::to_string(game).or_internal()?)
        .bind(id.0)
        .execute(&mut *self.db)
        .await
        .or_internal()?;
        if let Some(reason) = table.end_reason() {
            self.end(id, reason).await?;
        }
        table.run = rows::get_run(&mut self.db, id).await?;
        Ok(())
    }
}
