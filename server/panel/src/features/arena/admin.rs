//! Creates, cancels and deletes runs.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use arena::Game;
use model::arena::{
    CancelGroup, CancelRun, CreateRuns, CreatedRuns, DeleteGroup, DeleteRun, EndReason, GroupId,
    Mode, RoomName, Run, RunId,
};
use model::{Error, ErrorCode, Result};
use sqlx::FromRow;

use super::{Arena, ArenaTransaction, digest, rows};
use crate::core::call::Call;
use crate::core::error::{OrInternal, blocking};
use crate::core::registry::Handlers;

/// Runs that wait or are under way. They all fit the first page of the list.
const MAX_UNFINISHED_RUNS: u32 = 128;

/// A seed that nobody chose is short enough to read out.
const RANDOM_SEEDS: u64 = 1_000_000_000;

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::create_runs);
    handlers.add(Arena::cancel_run);
    handlers.add(Arena::cancel_group);
    handlers.add(Arena::delete_run);
    handlers.add(Arena::delete_group);
}

impl Arena {
    async fn cancel_run(self: &Arc<Self>, _: &Call, CancelRun { id }: CancelRun) -> Result<()> {
        self.cancel(Target::Run(id)).await
    }

    async fn cancel_group(
        self: &Arc<Self>,
        _: &Call,
        CancelGroup { id }: CancelGroup,
    ) -> Result<()> {
        self.cancel(Target::Group(id)).await
    }

    async fn delete_run(self: &Arc<Self>, _: &Call, DeleteRun { id }: DeleteRun) -> Result<()> {
        self.delete(Target::Run(id)).await
    }

    async fn delete_group(
        self: &Arc<Self>,
        _: &Call,
        DeleteGroup { id }: DeleteGroup,
    ) -> Result<()> {
        self.delete(Target::Group(id)).await
    }

    async fn create_runs(self: &Arc<Self>, _: &Call, request: CreateRuns) -> Result<CreatedRuns> {
        let mode = request.mode.unwrap_or(Mode::Single);
        let seats = match mode {
            Mode::Single => within("seats of a single run", request.seats, 1..=1)?.unwrap_or(1),
            _ => within("seats of a group", request.seats, 2..=CreateRuns::MAX_SEATS)?.unwrap_or(2),
        };
        let max_actions = within("max_actions", request.max_actions, 1..=CreateRuns::MAX_ACTIONS)?
            .unwrap_or(CreateRuns::DEFAULT_ACTIONS);
        let seconds =
            within("time_limit_seconds", request.time_limit_seconds, 1..=CreateRuns::MAX_SECONDS)?;
        let seed = request.seed.unwrap_or_else(|| rand::random_range(..RANDOM_SEEDS));

        let world = blocking(move || arena::generate(seed)).await?;
        let game = serde_json::to_string(&Game::begin(&world, RoomName::FIRST)?)
            .or_internal("encode a new game")?;
        let stored_world = serde_json::to_string(&world).or_internal("encode a new maze")?;
        let budget = [max_actions, seconds.unwrap_or(0)].map(u32::to_le_bytes);

        let mut change = self.begin().await?;
        require_capacity(&mut change, mode, seats).await?;
        let group: i64 = sqlx::query_scalar(
            "INSERT INTO arena_groups
                 (mode, seed, max_actions, time_limit_seconds, total_gems, contest, world)
             VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
        )
        .bind(mode.as_str())
        .bind(seed.cast_signed())
        .bind(max_actions)
        .bind(seconds)
        .bind(world.rooms.len() as u32)
        .bind(digest(&[stored_world.as_bytes(), budget.as_flattened()]))
        .bind(&stored_world)
        .fetch_one(&mut *change.db)
        .await
        .or_internal("store a group")?;
        let mut run_ids = Vec::new();
        for seat in 1..=seats {
            let run = sqlx::query("INSERT INTO arena_runs (group_id, seat, game) VALUES (?, ?, ?)");
            let run = run.bind(group).bind(seat).bind(&game).execute(&mut *change.db);
            run_ids.push(RunId(run.await.or_internal("store a run")?.last_insert_rowid()));
        }
        let group_id = (mode != Mode::Single).then_some(GroupId(group));
        change.finish(Ok(CreatedRuns { run_ids, group_id })).await
    }
}

fn within(name: &str, given: Option<u32>, range: RangeInclusive<u32>) -> Result<Option<u32>> {
    let Some(wrong) = given.filter(|number| !range.contains(number)) else { return Ok(given) };
    let allowed = match range.into_inner() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    };
    Err(Error::invalid(format!("The {name} must be {allowed}, not {wrong}.")))
}

#[derive(FromRow)]
struct OpenRuns {
    unfinished: u32,
    /// The first group that has free seats.
    waiting_group: Option<i64>,
}

async fn require_capacity(change: &mut ArenaTransaction, mode: Mode, seats: u32) -> Result<()> {
    let open = sqlx::query_as(
        "SELECT count(*) AS unfinished,
             min(g.id) FILTER (WHERE state = 'waiting' AND mode != 'single') AS waiting_group
         FROM arena_runs JOIN arena_groups g ON g.id = group_id
         WHERE state IN ('waiting', 'running')",
    );
    let OpenRuns { unfinished, waiting_group } =
        open.fetch_one(&mut *change.db).await.or_internal("count the open runs")?;
    let why = match waiting_group.map(GroupId) {
        Some(group) if mode != Mode::Single => {
            format!("{group} still has free seats. Let agents claim them, or cancel them first.")
        }
        _ if unfinished + seats > MAX_UNFINISHED_RUNS => {
            format!("At most {MAX_UNFINISHED_RUNS} runs can be unfinished. Cancel some first.")
        }
        _ => return Ok(()),
    };
    Err(ErrorCode::Conflict.because(why))
}

/// One run, or all of a group.
#[derive(Debug, Clone, Copy)]
enum Target {
    Run(RunId),
    Group(GroupId),
}

impl Target {
    async fn runs(self, change: &mut ArenaTransaction) -> Result<Vec<Run>> {
        match self {
            Self::Run(id) => Ok(vec![rows::get_run(&mut change.db, id).await?]),
            Self::Group(id) => rows::get_group(&mut change.db, id).await,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(id) => id.fmt(f),
            Self::Group(id) => id.fmt(f),
        }
    }
}

impl Arena {
    async fn cancel(self: &Arc<Self>, target: Target) -> Result<()> {
        let (mut change, mut has_ended_any) = (self.begin().await?, false);
        for run in target.runs(&mut change).await? {
            has_ended_any |= change.end(run.run_id, EndReason::Cancelled).await?;
        }
        if !has_ended_any {
            return Err(ErrorCode::Conflict.because(format!("{} has already ended.", target)));
        }
        change.finish(Ok(())).await
    }

    async fn delete(self: &Arc<Self>, target: Target) -> Result<()> {
        let mut change = self.begin().await?;
        for run in target.runs(&mut change).await? {
            if let (Target::Run(id), Some(group)) = (target, run.group_id) {
                return Err(ErrorCode::Conflict.because(format!(
                    "{id} is part of the result of {group}. Delete that as a whole."
                )));
            }
            let delete = sqlx::query(
                "DELETE FROM arena_groups
                 WHERE id = (SELECT group_id FROM arena_runs WHERE id = ?)",
            );
            delete.bind(run.run_id.0).execute(&mut *change.db).await.or_internal("delete a run")?;
            change.mark_changed(run.run_id);
        }
        change.finish(Ok(())).await
    }
}
