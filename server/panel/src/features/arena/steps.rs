//! Stores and reads a run's actions, at about 45 bytes each.

use model::Result;
use model::arena::{Board, Camera, Cell, Heading, Pitch, RoomName, RunId, Scene, Step, World};
use sqlx::{FromRow, QueryBuilder};
use sqlx_sqlite::SqliteConnection;

use crate::core::error::OrInternal;

#[derive(FromRow)]
struct StepRow {
    number: u32,
    elapsed_ms: u64,
    action: String,
    outcome: String,
    scene: Vec<u8>,
}

pub async fn append(db: &mut SqliteConnection, run: RunId, steps: &[Step]) -> Result<()> {
    let mut insert = QueryBuilder::new("INSERT INTO arena_steps ");
    insert.push_values(steps, |mut row, step| {
        row.push_bind(run.0).push_bind(step.number).push_bind(step.elapsed_ms.cast_signed());
        row.push_bind(step.action.to_string()).push_bind(step.outcome.as_str());
        row.push_bind(pack(&step.scene));
    });
    // Each length is a statement of its own, which would push all others out of the cache.
    insert
        .build()
        .persistent(steps.len() == 1)
        .execute(db)
        .await
        .or_internal("store a run's actions")
        .map(drop)
}

/// Up to `limit` steps, from the one after `after`.
pub async fn read(
    db: &mut SqliteConnection,
    run: RunId,
    after: u32,
    limit: u32,
) -> Result<Vec<Step>> {
    let rows = sqlx::query_as(
        "SELECT number, elapsed_ms, action, outcome, scene FROM arena_steps
         WHERE run_id = ? AND number > ? ORDER BY number LIMIT ?",
    );
    let rows = rows
        .bind(run.0)
        .bind(after)
        .bind(limit)
        .fetch_all(db)
        .await
        .or_internal("read a run's actions")?;
    let step = |StepRow { number, elapsed_ms, action, outcome, scene }| {
        let parts = action.parse().ok().zip(outcome.parse().ok()).zip(unpack(&scene));
        let ((action, outcome), scene) = parts
            .ok_or_else(|| format!("action {number} of {run} is damaged"))
            .or_internal("read a run's actions")?;
        Ok(Step { number, elapsed_ms, action, outcome, scene })
    };
    rows.into_iter().map(step).collect()
}

/// What there was to see once so many actions were done.
pub async fn scene_after(
    db: &mut SqliteConnection,
    run: RunId,
    world: &World,
    actions: u32,
) -> Result<Scene> {
    let latest = match actions.checked_sub(1) {
        Some(after) => read(db, run, after, 1).await?.pop(),
        None => None,
    };
    latest.map_or_else(|| world.opening(), |step| Ok(step.scene))
}

/// A stored format, of which the order of the headings and of the pitches is a part.
fn pack(Scene { board, camera, gem }: &Scene) -> Vec<u8> {
    let (column, row) = board.room.place();
    let mut bytes = vec![column, row, camera.yaw as u8, camera.pitch as u8, u8::from(*gem)];
    bytes.extend([board.entrance.index(), board.player.index(), board.crates.iter().count() as u8]);
    bytes.extend(board.crates.iter().chain(board.filled.iter()).map(Cell::index));
    bytes
}

fn unpack(bytes: &[u8]) -> Option<Scene> {
    let (&[column, row, yaw, pitch, gem, entrance, player, crates], cells) =
        bytes.split_first_chunk()?;
    let (crates, filled) = cells.split_at_checked(crates.into())?;
    let set = |cells: &[u8]| cells.iter().copied().map(Cell::from_index).collect::<Option<_>>();
    let board = Board {
        room: RoomName::new(column, row)?,
        entrance: Cell::from_index(entrance)?,
        player: Cell::from_index(player)?,
        crates: set(crates)?,
        filled: set(filled)?,
    };
    let (yaw, pitch) = (*Heading::ALL.get(usize::from(yaw))?, *Pitch::ALL.get(usize::from(pitch))?);
    Some(Scene { board, camera: Camera { yaw, pitch }, gem: gem != 0 })
}
