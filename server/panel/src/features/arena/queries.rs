//! Reads runs for those who watch. None of this waits for the arena's lock.

use std::sync::Arc;

use arena::Record;
use model::action::Action;
use model::arena::{
    DrawRoom, GetGroup, GetLeaderboard, GetRun, GetSteps, Group, Leaderboard, ListRuns, Mode,
    Picture, Run, RunId, RunList, Standing, Standings, Steps,
};
use model::{Error, Permission, Result, UnixTime};
use sqlx::FromRow;
use sqlx_sqlite::SqliteTransaction;

use super::loaded_run::LoadedRun;
use super::rows::{self, RunRow, select_runs};
use super::{Arena, steps};
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

/// The leaderboard's tables, and the rows of each.
const MAX_TABLES: u32 = 10;
const MAX_ENTRIES: u32 = 20;

/// Reads all that is kept of a run.
pub struct ReadRecord(pub RunId);

impl Action for ReadRecord {
    type Output = Record;
    const NAME: &str = "arena.record";
    const PERMISSION: Permission = Permission::View;
}

#[derive(FromRow)]
struct StandingRow {
    #[sqlx(flatten)]
    best: RunRow,
    attempts: u32,
    place: u32,
    /// Its line in its table, from 1.
    line: u32,
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::get_run);
    handlers.add(Arena::list_runs);
    handlers.add(Arena::get_group);
    handlers.add(Arena::get_steps);
    handlers.add(Arena::draw_room);
    handlers.add(Arena::read_record);
    handlers.add(Arena::leaderboard);
}

impl Arena {
    /// A transaction for reading, in which several queries see the same moment.
    pub(super) async fn reader(&self) -> Result<SqliteTransaction<'static>> {
        self.db.begin().await.or_internal("read the arena")
    }

    async fn get_run(self: &Arc<Self>, _: &Call, GetRun { id }: GetRun) -> Result<Run> {
        rows::get_run(&mut *self.reader().await?, id).await
    }

    async fn list_runs(
        self: &Arc<Self>,
        _: &Call,
        ListRuns { before }: ListRuns,
    ) -> Result<RunList> {
        let page = select_runs!("WHERE r.id < ? ORDER BY r.id DESC LIMIT ?");
        let page = page.bind(before.map_or(i64::MAX, |run| run.0)).bind(ListRuns::PAGE_SIZE);
        let page = page.fetch_all(&self.db).await.or_internal("list the runs")?;
        Ok(RunList {
            unofficial: true,
            runs: page.into_iter().map(RunRow::into_run).collect::<Result<_>>()?,
        })
    }

    async fn get_group(self: &Arc<Self>, _: &Call, GetGroup { id }: GetGroup) -> Result<Group> {
        let db = &mut *self.reader().await?;
        let runs = rows::get_group(db, id).await?;
        let settled = sqlx::query_scalar("SELECT settled_at FROM arena_groups WHERE id = ?");
        let settled: Option<i64> =
            settled.bind(id.0).fetch_one(db).await.or_internal("read a group")?;
        let mode = runs.first().map_or(Mode::Concurrent, |run| run.mode);
        Ok(Group { group_id: id, mode, settled_at: settled.map(UnixTime), runs })
    }

    async fn get_steps(
        self: &Arc<Self>,
        _: &Call,
        GetSteps { id, after, limit }: GetSteps,
    ) -> Result<Steps> {
        let (most, limit) = (GetSteps::MAX_STEPS, limit.unwrap_or(GetSteps::MAX_STEPS));
        if limit > most {
            return Err(Error::invalid(format!("The limit is at most {most}. Page with `after`.")));
        }
        let db = &mut *self.reader().await?;
        rows::get_run(db, id).await?;
        Ok(Steps { actions: steps::read(db, id, after, limit).await? })
    }

    async fn draw_room(
        self: &Arc<Self>,
        _: &Call,
        DrawRoom { id, actions }: DrawRoom,
    ) -> Result<Picture> {
        let db = &mut *self.reader().await?;
        let LoadedRun { run, world, .. } = LoadedRun::get(db, id).await?;
        let scene = steps::scene_after(db, id, &world, actions.min(run.actions)).await?;
        Ok(world.room(scene.board.room)?.picture(&scene))
    }

    async fn read_record(self: &Arc<Self>, _: &Call, ReadRecord(id): ReadRecord) -> Result<Record> {
        let db = &mut *self.reader().await?;
        let LoadedRun { run, world, .. } = LoadedRun::get(db, id).await?;
        Ok(Record { run, world, steps: steps::read(db, id, 0, u32::MAX).await? })
    }

    async fn leaderboard(self: &Arc<Self>, _: &Call, _: GetLeaderboard) -> Result<Leaderboard> {
        let best = select_runs!(
            "WITH finished AS (
                 SELECT r.id AS run_id, contest, gems AS points, last_gem_action AS tiebreak,
                     row_number() OVER (entrant ORDER BY gems DESC, last_gem_action, r.id) AS nth,
                     count(*) OVER entrant AS attempts,
                     max(r.id) OVER (PARTITION BY contest) AS latest
                 FROM arena_runs r JOIN arena_groups g ON g.id = r.group_id
                 WHERE end_reason IN ('solved', 'budget', 'deadline') AND solver_gems IS NULL
                 WINDOW entrant AS (PARTITION BY contest, model_name, harness)
             ), best AS (
                 SELECT run_id, attempts, rank() OVER results AS place,
                     row_number() OVER results AS line,
                     dense_rank() OVER (ORDER BY latest DESC) AS board
                 FROM finished WHERE nth = 1
                 WINDOW results AS (PARTITION BY contest ORDER BY points DESC, tiebreak)
             )",
            ", attempts, place, line",
            "JOIN best ON run_id = r.id WHERE board <= ? AND line <= ? ORDER BY board, line"
        );
        let rows = best.bind(MAX_TABLES).bind(MAX_ENTRIES).fetch_all(&self.db).await;
        let mut tables: Vec<Standings> = Vec::new();
        for StandingRow { best, attempts, place, line } in
            rows.or_internal("read the leaderboard")?
        {
            let entry = Standing { rank: place, attempts, best: best.into_run()? };
            match tables.last_mut() {
                Some(table) if line > 1 => table.entries.push(entry),
                _ => tables.push(Standings { entries: vec![entry] }),
            }
        }
        Ok(Leaderboard { unofficial: true, ranked: self.ranked_table().await?, tables })
    }
}
