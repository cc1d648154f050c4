//! Creates runs.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arena::Game;
use model::arena::{CreateRuns, CreatedRuns, GroupId, Mode, RoomName, RunId, World};
use model::{Error, ErrorCode, Result};
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Arena, ArenaTransaction, digest};
use crate::core::call::Call;
use crate::core::error::{OrInternal, blocking};
use crate::core::registry::Handlers;

/// Runs that wait or are under way. They all fit the first page of the list.
const MAX_UNFINISHED_RUNS: u32 = 128;

/// A seed that nobody chose is short enough to read out.
const RANDOM_SEEDS: u64 = 1_000_000_000;

/// What the runs of one group have in common.
#[derive(Clone, Copy)]
struct Terms {
    mode: Mode,
    seats: u32,
    max_actions: u32,
    seconds: Option<u32>,
    seed: u64,
}

/// A group that is ready to be stored.
struct NewGroup {
    terms: Terms,
    world: World,
    /// Only for a ranked run.
    solver_gems: Option<Vec<u32>>,
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::create_runs);
}

impl Arena {
    async fn create_runs(self: &Arc<Self>, _: &Call, request: CreateRuns) -> Result<CreatedRuns> {
        let all_terms =
            if request.ranked { Terms::ranked(&request)? } else { vec![Terms::of(&request)?] };
        let prepare = move |terms: Terms| {
            let world = arena::generate(terms.seed);
            let solver_gems = request.ranked.then(|| arena::solver_gems(&world)).flatten();
            NewGroup { terms, world, solver_gems }
        };
        let groups: Vec<_> = blocking(move || all_terms.into_iter().map(prepare).collect()).await?;

        let mut change = self.begin().await?;
        let mut created = CreatedRuns { run_ids: Vec::new(), group_id: None };
        for group in groups {
            require_capacity(&mut change, group.terms.mode, group.terms.seats).await?;
            group.store(&mut change, &mut created).await?;
        }
        change.finish(Ok(created)).await
    }
}

impl Terms {
    fn of(request: &CreateRuns) -> Result<Self> {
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
        Ok(Self { mode, seats, max_actions, seconds, seed })
    }

    fn ranked(request: &CreateRuns) -> Result<Vec<Self>> {
        let seeds = CreateRuns::RANKED_SEEDS;
        let chosen = seeds.into_iter().filter(|&seed| request.seed.is_none_or(|it| it == seed));
        let max_actions = CreateRuns::RANKED_ACTIONS;
        let terms = chosen.map(|seed| Self {
            mode: Mode::Single,
            seats: 1,
            max_actions,
            seconds: None,
            seed,
        });
        let is_plain = request.mode.is_none_or(|mode| mode == Mode::Single)
            && [request.seats, request.max_actions, request.time_limit_seconds] == [None; 3];
        Some(terms.collect::<Vec<_>>()).filter(|terms| is_plain && !terms.is_empty()).ok_or_else(
            || {
                Error::invalid(format!(
                    "A ranked run takes no setting but a seed out of {seeds:?}."
                ))
            },
        )
    }
}

impl NewGroup {
    async fn store(self, change: &mut ArenaTransaction, created: &mut CreatedRuns) -> Result<()> {
        let Terms { mode, seats, max_actions, seconds, seed } = self.terms;
        let game = serde_json::to_string(&Game::begin(&self.world, RoomName::FIRST)?)
            .or_internal("encode a new game")?;
        let world = serde_json::to_string(&self.world).or_internal("encode a new maze")?;
        let budget = [max_actions, seconds.unwrap_or(0)].map(u32::to_le_bytes);
        let group: i64 = sqlx::query_scalar(
            "INSERT INTO arena_groups
                 (mode, seed, max_actions, time_limit_seconds, total_gems, contest, world, solver_gems)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        )
        .bind(mode.as_str())
        .bind(seed.cast_signed())
        .bind(max_actions)
        .bind(seconds)
        .bind(self.world.rooms.len() as u32)
        .bind(digest(&[world.as_bytes(), budget.as_flattened()]))
        .bind(&world)
        .bind(self.solver_gems.map(Json))
        .fetch_one(&mut *change.db)
        .await
        .or_internal("store a group")?;
        for seat in 1..=seats {
            let run = sqlx::query("INSERT INTO arena_runs (group_id, seat, game) VALUES (?, ?, ?)");
            let run = run.bind(group).bind(seat).bind(&game).execute(&mut *change.db);
            created.run_ids.push(RunId(run.await.or_internal("store a run")?.last_insert_rowid()));
        }
        created.group_id = (mode != Mode::Single).then_some(GroupId(group));
        Ok(())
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
