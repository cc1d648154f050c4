//! Creates, cancels and deletes runs.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use arena::Game;
use model::arena::{CreateRuns, CreatedRuns, EndReason, GroupId, Mode, RoomName, Run, RunId};
use model::{Error, ErrorCode, Outcome, Permission, Result};

use super::{Turn, digest, rows};
use crate::action::Permit;
use crate::{Action, OrInternal, blocking};

/// Runs that wait or are under way. They all fit the first page of the list.
const MAX_UNFINISHED_RUNS: u32 = 128;

/// A seed that nobody chose is short enough to read out.
const RANDOM_SEEDS: u64 = 1_000_000_000;

impl Action for CreateRuns {
    type Output = CreatedRuns;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        let (mode, budget) = (self.mode.unwrap_or(Mode::Single), self.max_actions);
        let budget = budget.unwrap_or(Self::DEFAULT_ACTIONS);
        Some(("arena.create".into(), format!("{mode}, {budget} actions")))
    }

    fn outcome(created: &CreatedRuns) -> (Outcome, Cow<'_, str>) {
        let runs: Vec<_> = created.run_ids.iter().map(RunId::to_string).collect();
        (Outcome::Done, runs.join(", ").into())
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<CreatedRuns> {
        let mode = self.mode.unwrap_or(Mode::Single);
        let seats = match mode {
            Mode::Single => within("seats of a single run", self.seats, 1..=1)?.unwrap_or(1),
            _ => within("seats of a group", self.seats, 2..=Self::MAX_SEATS)?.unwrap_or(2),
        };
        let max_actions = within("max_actions", self.max_actions, 1..=Self::MAX_ACTIONS)?
            .unwrap_or(Self::DEFAULT_ACTIONS);
        let seconds = within("time_limit_seconds", self.time_limit_seconds, 1..=Self::MAX_SECONDS)?;
        let seed = self.seed.unwrap_or_else(|| rand::random_range(..RANDOM_SEEDS));

        let world = blocking(move || arena::generate(seed)).await?;
        let game = serde_json::to_string(&Game::begin(&world, RoomName::FIRST)?).or_internal()?;
        let stored_world = serde_json::to_string(&world).or_internal()?;
        let budget = [max_actions, seconds.unwrap_or(0)].map(u32::to_le_bytes);

        let mut turn = Turn::take(panel).await?;
        require_room(&mut turn, mode, seats).await?;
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
        .fetch_one(&mut *turn.db)
        .await
        .or_internal()?;
        let mut run_ids = Vec::new();
        for seat in 1..=seats {
            let run = sqlx::query("INSERT INTO arena_runs (group_id, seat, game) VALUES (?, ?, ?)");
            let run = run.bind(group).bind(seat).bind(&game).execute(&mut *turn.db);
            run_ids.push(RunId(run.await.or_internal()?.last_insert_rowid()));
        }
        let group_id = (mode != Mode::Single).then_some(GroupId(group));
        turn.conclude(Ok(CreatedRuns { run_ids, group_id })).await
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

async fn require_room(turn: &mut Turn, mode: Mode, seats: u32) -> Result<()> {
    let open = sqlx::query_as(
        "SELECT count(*), min(g.id) FILTER (WHERE state = 'waiting' AND mode != 'single')
         FROM arena_runs JOIN arena_groups g ON g.id = group_id
         WHERE state IN ('waiting', 'running')",
    );
    let (unfinished, waiting): (u32, Option<i64>) =
        open.fetch_one(&mut *turn.db).await.or_internal()?;
    let why = match waiting.map(GroupId) {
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
pub enum Target {
    /// That run.
    Run(RunId),
    /// Each run of that group.
    Group(GroupId),
}

impl Target {
    async fn runs(self, turn: &mut Turn) -> Result<Vec<Run>> {
        match self {
            Self::Run(id) => Ok(vec![rows::get_run(&mut turn.db, id).await?]),
            Self::Group(id) => rows::get_group(&mut turn.db, id).await,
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

/// Ends what has not ended, and keeps its history.
pub struct Cancel(pub Target);

impl Action for Cancel {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("arena.cancel".into(), self.0.to_string()))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let (mut turn, mut has_ended_any) = (Turn::take(panel).await?, false);
        for run in self.0.runs(&mut turn).await? {
            has_ended_any |= turn.end(run.run_id, EndReason::Cancelled).await?;
        }
        if !has_ended_any {
            return Err(ErrorCode::Conflict.because(format!("{} has already ended.", self.0)));
        }
        turn.conclude(Ok(())).await
    }
}

/// Removes runs with all their history.
pub struct Delete(pub Target);

impl Action for Delete {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("arena.delete".into(), self.0.to_string()))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let mut turn = Turn::take(panel).await?;
        for run in self.0.runs(&mut turn).await? {
            if let (Target::Run(id), Some(group)) = (self.0, run.group_id) {
                return Err(ErrorCode::Conflict.because(format!(
                    "{id} is part of the result of {group}. Delete that as a whole."
                )));
            }
            let delete = sqlx::query(
                "DELETE FROM arena_groups
                 WHERE id = (SELECT group_id FROM arena_runs WHERE id = ?)",
            );
            delete.bind(run.run_id.0).execute(&mut *turn.db).await.or_internal()?;
            turn.announce(run.run_id);
        }
        turn.conclude(Ok(())).await
    }
}
