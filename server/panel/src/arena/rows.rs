//! Reads runs from their rows.

use std::str::FromStr;

use model::arena::{EntryId, GroupId, Mode, Run, RunId};
use model::{Error, ErrorCode, Result, UnixTime};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection};

use crate::OrInternal;

/// A query for the columns that [`run`] reads, with `r` the run and `g` its group.
macro_rules! select_runs {
    ($rest:literal) => {
        select_runs!("", "", $rest)
    };
    ($with:literal, $more_columns:literal, $rest:literal) => {
        sqlx::query(concat!(
            $with,
            " SELECT r.id, group_id, seat, mode, state, end_reason, model_name, harness, seed,
                actions, max_actions, time_limit_seconds, gems, total_gems, last_gem_action, rooms,
                deaths, rank, epoch, created_at, started_ms, ended_ms",
            $more_columns,
            " FROM arena_runs r JOIN arena_groups g ON g.id = r.group_id ",
            $rest
        ))
    };
}
pub(super) use select_runs;

pub fn run(row: &SqliteRow) -> Result<Run> {
    let read = || -> sqlx::Result<Run> {
        let time = |column| row.try_get(column).map(|ms: Option<i64>| Some(UnixTime(ms? / 1000)));
        let mode = word(row.try_get("mode")?)?;
        let is_grouped = mode != Mode::Single;
        Ok(Run {
            run_id: RunId(row.try_get("id")?),
            group_id: is_grouped.then_some(GroupId(row.try_get("group_id")?)),
            entry_id: is_grouped.then_some(EntryId(row.try_get("seat")?)),
            mode,
            state: word(row.try_get("state")?)?,
            end_reason: row.try_get::<Option<_>, _>("end_reason")?.map(word).transpose()?,
            model_name: row.try_get("model_name")?,
            harness: row.try_get("harness")?,
            seed: i64::cast_unsigned(row.try_get("seed")?),
            actions: row.try_get("actions")?,
            max_actions: row.try_get("max_actions")?,
            time_limit_seconds: row.try_get("time_limit_seconds")?,
            gems: row.try_get("gems")?,
            total_gems: row.try_get("total_gems")?,
            last_gem_action: row.try_get("last_gem_action")?,
            rooms: row.try_get("rooms")?,
            deaths: row.try_get("deaths")?,
            rank: row.try_get("rank")?,
            epoch: row.try_get("epoch")?,
            created_at: UnixTime(row.try_get("created_at")?),
            started_at: time("started_ms")?,
            ended_at: time("ended_ms")?,
        })
    };
    read().or_internal()
}

fn word<T: FromStr<Err = Error>>(text: &str) -> sqlx::Result<T> {
    text.parse().map_err(sqlx::Error::decode)
}

pub async fn find_run(db: &mut SqliteConnection, id: RunId) -> Result<Option<Run>> {
    let row = select_runs!("WHERE r.id = ?").bind(id.0).fetch_optional(db).await.or_internal()?;
    row.as_ref().map(run).transpose()
}

pub async fn get_run(db: &mut SqliteConnection, id: RunId) -> Result<Run> {
    find_run(db, id).await?.ok_or_else(|| no_such(id))
}

/// The runs of a group that is more than a single run.
pub async fn get_group(db: &mut SqliteConnection, id: GroupId) -> Result<Vec<Run>> {
    let rows = select_runs!("WHERE g.id = ? AND mode != 'single' ORDER BY seat").bind(id.0);
    let rows = rows.fetch_all(db).await.or_internal()?;
    if rows.is_empty() { Err(no_such(id)) } else { rows.iter().map(run).collect() }
}

pub fn no_such(id: impl std::fmt::Display) -> Error {
    ErrorCode::NotFound.because(format!("There is no {id}. The Arena page lists what there is."))
}
