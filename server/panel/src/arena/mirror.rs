//! Shows a run's room in Minecraft. It only reads the run, so no game can hold that up.

use std::borrow::Cow;
use std::collections::HashSet;
use std::time::Duration;

use model::arena::{
    Cell, Ground, Mirror, MirrorSpot, ROOM_SIZE, Room, RunId, RunState, Scene, World,
};
use model::{BlockBox, BlockPos, EditId, ErrorCode, Outcome, Permission, Result};
use parking_lot::Mutex;
use sqlx::SqliteConnection;
use tokio::time::sleep;

use super::table::Table;
use super::{rows, steps};
use crate::action::Permit;
use crate::edits::Canvas;
use crate::{Action, OrInternal, Panel};

/// One for each seat of the largest group.
const MAX_MIRRORS: usize = 8;

/// Slow enough for players to follow, and for the game not to notice.
const STEP_TIME: Duration = Duration::from_millis(250);

/// Actions further back than this are skipped.
const MAX_LAG: u32 = 40;

/// The game may be down, or nobody near enough to keep the chunks loaded.
const RETRY_TIME: Duration = Duration::from_secs(3);

/// The last moment of a run is tried this often, so that a mirror which cannot be painted ends.
const LAST_TRIES: u32 = 20;

#[derive(Clone, Copy)]
enum Paint {
    Wall,
    Floor,
    Ice,
    Hole,
    Crate,
    Gem,
    Player,
    Fallen,
}

/// The block of each [`Paint`], in its order. Players can mine them, so none is precious.
const BLOCKS: [&str; 8] = [
    "stone_bricks",
    "lime_terracotta",
    "light_blue_concrete",
    "black_concrete",
    "brown_concrete",
    "magenta_concrete",
    "yellow_concrete",
    "red_concrete",
];

/// The runs whose mirrors are following them.
#[derive(Default)]
pub struct Mirrors(Mutex<HashSet<RunId>>);

/// A run's place among them.
struct Place {
    panel: Panel,
    run: RunId,
}

impl Place {
    fn take(panel: &Panel, run: RunId) -> Result<Self> {
        let mut following = panel.arena.mirrors.0.lock();
        if following.len() == MAX_MIRRORS {
            let full = format!("{MAX_MIRRORS} runs are being mirrored. Remove a mirror first.");
            return Err(ErrorCode::Busy.because(full));
        }
        if !following.insert(run) {
            let busy =
                format!("A mirror of {run} is being built or removed. Try again in a moment.");
            return Err(ErrorCode::Busy.because(busy));
        }
        Ok(Self { panel: panel.clone(), run })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.panel.arena.mirrors.0.lock().remove(&self.run);
    }
}

/// The edit of the run's mirror, unless that has been undone.
async fn standing_edit(db: &mut SqliteConnection, run: RunId) -> Result<Option<EditId>> {
    let edit = sqlx::query_scalar(
        "SELECT e.id FROM arena_runs r JOIN edits e ON e.id = r.mirror_edit
         WHERE r.id = ? AND e.state = 'done'",
    );
    Ok(edit.bind(run.0).fetch_optional(db).await.or_internal()?.map(EditId))
}

/// Finds a run's mirror, if one stands in the world.
pub struct FindMirror(pub RunId);

impl Action for FindMirror {
    type Output = Option<Mirror>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Option<Mirror>> {
        let edit = standing_edit(&mut *panel.db.acquire().await.or_internal()?, self.0).await?;
        let is_following = panel.arena.mirrors.0.lock().contains(&self.0);
        Ok(edit.map(|edit_id| Mirror { edit_id, is_following }))
    }
}

/// Builds a mirror of a run, which follows it until its end or an undo.
pub struct MirrorRun(pub RunId, pub MirrorSpot);

impl Action for MirrorRun {
    type Output = Mirror;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        let Self(run, MirrorSpot { pos, dimension }) = self;
        Some(("arena.mirror".into(), format!("{run} at {pos} in {dimension}")))
    }

    fn outcome(mirror: &Mirror) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, format!("Edit {}", mirror.edit_id.0).into())
    }

    async fn perform(self, permit @ Permit { panel, .. }: Permit<'_>) -> Result<Mirror> {
        let Self(run, MirrorSpot { pos: corner, dimension }) = self;
        let mut db = panel.db.acquire().await.or_internal()?;
        let Table { world, .. } = Table::get(&mut db, run).await?;
        if let Some(EditId(edit)) = standing_edit(&mut db, run).await? {
            let twice = format!("{run} has a mirror already. Undo edit {edit} first.");
            return Err(ErrorCode::Conflict.because(twice));
        }
        let place = Place::take(panel, run)?;
        drop(db);

        let side = i32::from(ROOM_SIZE) - 1;
        let area = BlockBox::between(corner, corner.plus([side, 2, side]));
        let paints = BLOCKS.into_iter().map(str::parse).collect::<Result<_>>()?;
        let summary = format!("The mirror of {run}");
        let canvas = Canvas::open(permit, dimension, area, paints, summary).await?;
        let edit_id = canvas.id();
        let note = sqlx::query("UPDATE arena_runs SET mirror_edit = ? WHERE id = ?");
        note.bind(edit_id.0).bind(run.0).execute(&panel.db).await.or_internal()?;
        tokio::spawn(Painter { place, canvas, corner, world }.follow());
        Ok(Mirror { edit_id, is_following: true })
    }
}

struct Painter {
    place: Place,
    canvas: Canvas,
    corner: BlockPos,
    world: World,
}

impl Painter {
    /// Ends with the run, or when the mirror is undone or the run deleted.
    async fn follow(mut self) -> Result<()> {
        let (mut shown, mut tries_left) = (None, LAST_TRIES);
        while let Some((state, actions)) = self.progress().await? {
            let has_ended = state == RunState::Ended;
            if has_ended && (shown == Some(actions) || tries_left == 0) {
                break;
            }
            let next = shown.map_or(actions, |shown: u32| shown + 1);
            let next = next.clamp(actions.saturating_sub(MAX_LAG), actions);
            if shown == Some(next) || self.paint(next).await == Ok(true) {
                shown = Some(next);
                sleep(STEP_TIME).await;
            } else {
                // The next try is of the newest moment, so a stuck block holds up no others.
                (shown, tries_left) = (None, tries_left - u32::from(has_ended));
                sleep(RETRY_TIME).await;
            }
        }
        Ok(())
    }

    /// The run's state and its count of actions, for as long as this is its mirror.
    async fn progress(&self) -> Result<Option<(RunState, u32)>> {
        let Place { panel, run } = &self.place;
        let mut db = panel.db.acquire().await.or_internal()?;
        if standing_edit(&mut db, *run).await? != Some(self.canvas.id()) {
            return Ok(None);
        }
        Ok(rows::find_run(&mut db, *run).await?.map(|run| (run.state, run.actions)))
    }

    async fn paint(&mut self, actions: u32) -> Result<bool> {
        let Self { place: Place { panel, run }, canvas, corner, world } = self;
        let mut db = panel.db.acquire().await.or_internal()?;
        let scene = steps::scene_after(&mut db, *run, world, actions).await?;
        drop(db);
        let room = world.room(scene.board.room)?;
        let paint_at = |pos: BlockPos| {
            let cell = Cell::new((pos.x - corner.x) as u8, (pos.z - corner.z) as u8)?;
            column(room, &scene, cell)[(pos.y - corner.y) as usize].map(|paint| paint as usize)
        };
        canvas.paint(paint_at).await
    }
}

/// The three blocks of a cell, from the ground up.
fn column(room: &Room, scene: &Scene, cell: Cell) -> [Option<Paint>; 3] {
    let (board, is_player) = (&scene.board, scene.board.player == cell);
    let ground = match room.ground(cell, board.filled) {
        Ground::Wall => return [Some(Paint::Wall), Some(Paint::Wall), None],
        Ground::Hole if is_player => return [Some(Paint::Fallen), None, None],
        Ground::Hole => Paint::Hole,
        Ground::Floor => Paint::Floor,
        Ground::Ice => Paint::Ice,
        Ground::Filled => Paint::Crate,
    };
    let player = is_player.then_some(Paint::Player);
    let gem = (scene.gem && room.gem == cell).then_some(Paint::Gem);
    let standing = board.crates.contains(cell).then_some(Paint::Crate).or(gem);
    [Some(ground), player.or(standing), player]
}
