//! Reads runs from their rows.

use model::arena::{EndReason, EntryId, GroupId, Mode, Run, RunId, RunState};
use model::{Error, ErrorCode, Result, UnixTime};
use sqlx::FromRow;
use sqlx_sqlite::SqliteConnection;

use crate::core::error::OrInternal;

/// A query for the columns of a [`RunRow`], with `r` the run and `g` its group.
macro_rules! select_runs {
    ($rest:literal) => {
        select_runs!("", "", $rest)
    };
    ($with:literal, $more_columns:literal, $rest:literal) => {
        sqlx::query_as(concat!(
            $with,
            " SELECT r.id, group_id, seat, mode, state, end_reason, model_name, harness, seed,
                actions, max_actions, time_limit_seconds, gems, total_gems, last_gem_action, rooms,
                deaths, rank, epoch, created_at, started_ms, ended_ms, lease_expires_ms,
                solver_gems IS NOT NULL AS is_ranked",
            $more_columns,
            " FROM arena_runs r JOIN arena_groups g ON g.id = r.group_id ",
            $rest
        ))
    };
}
pub(super) use select_runs;

#[derive(FromRow)]
pub struct RunRow {
    id: i64,
    group_id: i64,
    seat: i64,
    #[sqlx(try_from = "String")]
    mode: Mode,
    #[sqlx(try_from = "String")]
    state: RunState,
    end_reason: Option<String>,
    model_name: Option<String>,
    harness: Option<String>,
    seed: i64,
    actions: u32,
    max_actions: u32,
    time_limit_seconds: Option<u32>,
    gems: u32,
    total_gems: u32,
    last_gem_action: Option<u32>,
    rooms: u32,
    deaths: u32,
    rank: Option<u32>,
    epoch: u32,
    created_at: i64,
    pub started_ms: Option<i64>,
    ended_ms: Option<i64>,
    lease_expires_ms: Option<i64>,
    is_ranked: bool,
}

impl RunRow {
    pub fn into_run(self) -> Result<Run> {
        let (is_grouped, time) = (self.mode != Mode::Single, |ms: i64| UnixTime(ms / 1000));
        let end_reason = self.end_reason.map(EndReason::try_from).transpose();
        Ok(Run {
            run_id: RunId(self.id),
            group_id: is_grouped.then_some(GroupId(self.group_id)),
            entry_id: is_grouped.then_some(EntryId(self.seat)),
            mode: self.mode,
            state: self.state,
            end_reason: end_reason.or_internal("read why a run ended")?,
            model_name: self.model_name,
            harness: self.harness,
            seed: self.seed.cast_unsigned(),
            actions: self.actions,
            max_actions: self.max_actions,
            time_limit_seconds: self.time_limit_seconds,
            gems: self.gems,
            total_gems: self.total_gems,
            last_gem_action: self.last_gem_action,
            rooms: self.rooms,
            deaths: self.deaths,
            rank: self.rank,
            ranked: self.is_ranked,
            is_abandoned: self.state == RunState::Running
                && self.lease_expires_ms.is_none_or(|end| end <= super::now_ms()),
            epoch: self.epoch,
            created_at: UnixTime(self.created_at),
            started_at: self.started_ms.map(time),
            ended_at: self.ended_ms.map(time),
        })
    }
}

pub async fn find_run(db: &mut SqliteConnection, id: RunId) -> Result<Option<Run>> {
    let row = select_runs!("WHERE r.id = ?").bind(id.0).fetch_optional(db).await;
    row.or_internal("read a run")?.map(RunRow::into_run).transpose()
}

pub async fn get_run(db: &mut SqliteConnection, id: RunId) -> Result<Run> {
    find_run(db, id).await?.ok_or_else(|| no_such(id))
}

/// The runs of a group that is more than a single run.
pub async fn get_group(db: &mut SqliteConnection, id: GroupId) -> Result<Vec<Run>> {
    let rows = select_runs!("WHERE g.id = ? AND mode != 'single' ORDER BY seat").bind(id.0);
    let rows: Vec<RunRow> = rows.fetch_all(db).await.or_internal("read a group's runs")?;
    if rows.is_empty() {
        Err(no_such(id))
    } else {
        rows.into_iter().map(RunRow::into_run).collect()
    }
}

pub fn no_such(id: impl std::fmt::Display) -> Error {
    ErrorCode::NotFound.because(format!("There is no {id}. The Arena page lists what there is."))
}
