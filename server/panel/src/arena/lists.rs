//! Reads runs for those who watch. None of this waits for a turn.

use arena::Record;
use model::arena::{
    Group, GroupId, Leaderboard, ListRuns, Mode, Picture, Run, RunId, RunList, Standing, Standings,
    StepRange, Steps,
};
use model::{Error, Permission, Result, UnixTime};
use sqlx::Row;

use super::rows::{self, select_runs};
use super::steps;
use super::table::Table;
use crate::action::Permit;
use crate::{Action, OrInternal};

/// The leaderboard's tables, and the rows of each.
const MAX_TABLES: u32 = 10;
const MAX_ENTRIES: u32 = 20;

/// Defines a look, which any account may take, as a function of one snapshot of the database.
macro_rules! look {
    ($action:ty => $output:ty, |$this:pat_param, $db:ident| $body:expr) => {
        impl Action for $action {
            type Output = $output;

            fn permission(&self) -> Permission {
                Permission::View
            }

            async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<$output> {
                let mut snapshot = panel.db.begin().await.or_internal()?;
                let ($this, $db) = (self, &mut *snapshot);
                $body
            }
        }
    };
}

/// Reads one run.
pub struct GetRun(pub RunId);

look!(GetRun => Run, |GetRun(id), db| rows::get_run(db, id).await);

look!(ListRuns => RunList, |ListRuns { before }, db| {
    let page = select_runs!("WHERE r.id < ? ORDER BY r.id DESC LIMIT ?");
    let page = page.bind(before.map_or(i64::MAX, |run| run.0)).bind(ListRuns::PAGE_SIZE);
    let page = page.fetch_all(db).await.or_internal()?;
    Ok(RunList { unofficial: true, runs: page.iter().map(rows::run).collect::<Result<_>>()? })
});

/// Reads a group with its runs.
pub struct GetGroup(pub GroupId);

look!(GetGroup => Group, |GetGroup(group_id), db| {
    let runs = rows::get_group(db, group_id).await?;
    let settled = sqlx::query_scalar("SELECT settled_at FROM arena_groups WHERE id = ?");
    let settled: Option<i64> = settled.bind(group_id.0).fetch_one(db).await.or_internal()?;
    let mode = runs.first().map_or(Mode::Concurrent, |run| run.mode);
    Ok(Group { group_id, mode, settled_at: settled.map(UnixTime), runs })
});

/// Reads a stretch of a run's actions, and nothing outside it.
pub struct GetSteps(pub RunId, pub StepRange);

look!(GetSteps => Steps, |GetSteps(id, range), db| {
    let (most, limit) = (StepRange::MAX_STEPS, range.limit.unwrap_or(StepRange::MAX_STEPS));
    if limit > most {
        return Err(Error::invalid(format!("The limit is at most {most}. Page with `after`.")));
    }
    rows::get_run(db, id).await?;
    Ok(Steps { actions: steps::read(db, id, range.after, limit).await? })
});

/// Draws a run's room as text, as it was after so many actions.
pub struct GetMoment(pub RunId, pub u32);

look!(GetMoment => Picture, |GetMoment(id, actions), db| {
    let Table { run, world, .. } = Table::get(db, id).await?;
    let scene = steps::scene_after(db, id, &world, actions.min(run.actions)).await?;
    Ok(world.room(scene.board.room)?.picture(&scene))
});

/// Reads all that is kept of a run.
pub struct ReadRecord(pub RunId);

look!(ReadRecord => Record, |ReadRecord(id), db| {
    let Table { run, world, .. } = Table::get(db, id).await?;
    Ok(Record { run, world, steps: steps::read(db, id, 0, u32::MAX).await? })
});

/// Ranks each model and harness by its best run that was played to the end.
pub struct GetLeaderboard;

look!(GetLeaderboard => Leaderboard, |_, db| {
    let best = select_runs!(
        "WITH finished AS (
             SELECT r.id AS run_id, contest, gems AS score, last_gem_action AS tiebreak,
                 row_number() OVER (entrant ORDER BY gems DESC, last_gem_action, r.id) AS nth,
                 count(*) OVER entrant AS attempts,
                 max(r.id) OVER (PARTITION BY contest) AS latest
             FROM arena_runs r JOIN arena_groups g ON g.id = r.group_id
             WHERE end_reason IN ('solved', 'budget', 'deadline')
             WINDOW entrant AS (PARTITION BY contest, model_name, harness)
         ), best AS (
             SELECT run_id, attempts, rank() OVER results AS place,
                 row_number() OVER results AS line,
                 dense_rank() OVER (ORDER BY latest DESC) AS board
             FROM finished WHERE nth = 1
             WINDOW results AS (PARTITION BY contest ORDER BY score DESC, tiebreak)
         )",
        ", attempts, place, line",
        "JOIN best ON run_id = r.id WHERE board <= ? AND line <= ? ORDER BY board, line"
    );
    let mut tables: Vec<Standings> = Vec::new();
    for row in best.bind(MAX_TABLES).bind(MAX_ENTRIES).fetch_all(db).await.or_internal()? {
        let number = |column| row.try_get::<u32, _>(column).or_internal();
        let (rank, attempts) = (number("place")?, number("attempts")?);
        let entry = Standing { rank, attempts, best: rows::run(&row)? };
        match tables.last_mut() {
            Some(table) if number("line")? > 1 => table.entries.push(entry),
            _ => tables.push(Standings { entries: vec![entry] }),
        }
    }
    Ok(Leaderboard { unofficial: true, tables })
});
