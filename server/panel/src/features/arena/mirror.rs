//! Shows a run's room in Minecraft. It only reads the run, so the game can never hold that up.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use model::action::Action;
use model::arena::{
    Cell, FindMirror, Ground, Mirror, MirrorRun, ROOM_SIZE, Room, Run, RunId, RunState, Scene,
    World,
};
use model::{BlockBox, BlockPos, EditId, ErrorCode, JobId, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::loaded_run::LoadedRun;
use super::{Arena, rows, steps};
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::jobs::JobContext;
use crate::core::registry::Handlers;
use crate::features::edits::Canvas;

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
enum Material {
    Wall,
    Floor,
    Ice,
    Hole,
    Crate,
    Gem,
    Player,
    Fallen,
}

/// The block of each [`Material`], in its order. Players can mine them, so none is precious.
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

/// The runs that a mirror follows, each with its job once that has started.
#[derive(Default)]
pub struct Mirrors(Mutex<HashMap<RunId, Option<JobId>>>);

/// A run's entry among them, which is removed when this is dropped.
struct Slot {
    arena: Arc<Arena>,
    run: RunId,
}

impl Slot {
    fn take(arena: &Arc<Arena>, run: RunId) -> Result<Self> {
        let mut following = arena.mirrors.0.lock();
        if following.len() == MAX_MIRRORS {
            let full = format!("{MAX_MIRRORS} runs are being mirrored. Remove a mirror first.");
            return Err(ErrorCode::Busy.because(full));
        }
        if following.contains_key(&run) {
            let busy =
                format!("A mirror of {run} is being built or removed. Try again in a moment.");
            return Err(ErrorCode::Busy.because(busy));
        }
        following.insert(run, None);
        Ok(Self { arena: arena.clone(), run })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.arena.mirrors.0.lock().remove(&self.run);
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::find_mirror);
    handlers.add(Arena::mirror_run);
}

impl Arena {
    /// The edit of the run's mirror, unless that has been undone.
    async fn standing_edit(&self, run: RunId) -> Result<Option<EditId>> {
        let edit = sqlx::query_scalar(
            "SELECT mirror_edit FROM arena_runs WHERE id = ? AND mirror_edit IS NOT NULL",
        );
        match edit
            .bind(run.0)
            .fetch_optional(&self.db)
            .await
            .or_internal("look up a mirror")?
            .map(EditId)
        {
            Some(edit) if self.edits.is_standing(edit).await? => Ok(Some(edit)),
            _ => Ok(None),
        }
    }

    async fn find_mirror(
        self: &Arc<Self>,
        _: &Call,
        FindMirror { id }: FindMirror,
    ) -> Result<Option<Mirror>> {
        let edit = self.standing_edit(id).await?;
        let job = self.mirrors.0.lock().get(&id).copied();
        Ok(edit.map(|edit_id| Mirror {
            edit_id,
            is_following: job.is_some(),
            job_id: job.flatten(),
        }))
    }

    async fn mirror_run(self: &Arc<Self>, call: &Call, request: MirrorRun) -> Result<Mirror> {
        let MirrorRun { id: run, pos: corner, dimension } = request;
        let LoadedRun { world, .. } = LoadedRun::get(&mut *self.reader().await?, run).await?;
        if let Some(edit) = self.standing_edit(run).await? {
            let twice = format!("{run} has a mirror already. Undo edit {edit} first.");
            return Err(ErrorCode::Conflict.because(twice));
        }
        let slot = Slot::take(self, run)?;

        let side = i32::from(ROOM_SIZE) - 1;
        let area = BlockBox::between(corner, corner.plus([side, 2, side]));
        let paints = BLOCKS.into_iter().map(str::parse).collect::<Result<_>>()?;
        let summary = format!("The mirror of {run}");
        let canvas = Canvas::open(&self.edits, call, dimension, area, paints, summary).await?;
        let edit_id = canvas.id();
        let note = sqlx::query("UPDATE arena_runs SET mirror_edit = ? WHERE id = ?");
        note.bind(edit_id.0).bind(run.0).execute(&self.db).await.or_internal("store a mirror")?;

        let follower = Follower { slot, canvas, corner, world };
        let job = self.jobs.start(call, MirrorRun::NAME, |job| follower.follow(job)).await?;
        self.mirrors.0.lock().entry(run).and_modify(|known| *known = Some(job));
        Ok(Mirror { edit_id, is_following: true, job_id: Some(job) })
    }
}

struct Follower {
    slot: Slot,
    canvas: Canvas,
    corner: BlockPos,
    world: World,
}

impl Follower {
    /// Ends with the run, or when the mirror is undone or the run deleted.
    async fn follow(mut self, job: JobContext) -> Result<Value> {
        let (mut shown, mut tries_left) = (None, LAST_TRIES);
        while let Some(Run { state, actions, max_actions, .. }) = self.run().await? {
            job.call.check_cancelled().await?;
            let has_ended = state == RunState::Ended;
            if has_ended && shown == Some(actions) {
                break;
            }
            let next = shown.map_or(actions, |shown: u32| shown + 1);
            let next = next.clamp(actions.saturating_sub(MAX_LAG), actions);
            let painted =
                if shown == Some(next) { Ok(()) } else { self.paint(&job.call, next).await };
            match painted {
                Ok(()) => {
                    shown = Some(next);
                    job.set_progress(f64::from(next) / f64::from(max_actions));
                    sleep(STEP_TIME).await;
                }
                Err(why) if has_ended && tries_left == 1 => return Err(why),
                Err(why) => {
                    tracing::debug!("The mirror is behind. {why}");
                    // The next try is of the newest moment, so a stuck block holds up no others.
                    (shown, tries_left) = (None, tries_left - u32::from(has_ended));
                    sleep(RETRY_TIME).await;
                }
            }
        }
        Ok(json!({ "edit_id": self.canvas.id(), "actions_shown": shown }))
    }

    /// The run, for as long as this is its mirror.
    async fn run(&self) -> Result<Option<Run>> {
        let Slot { arena, run } = &self.slot;
        if arena.standing_edit(*run).await? != Some(self.canvas.id()) {
            return Ok(None);
        }
        rows::find_run(&mut *arena.reader().await?, *run).await
    }

    async fn paint(&mut self, call: &Call, actions: u32) -> Result<()> {
        let Self { slot: Slot { arena, run }, canvas, corner, world } = self;
        let scene = steps::scene_after(&mut *arena.reader().await?, *run, world, actions).await?;
        let room = world.room(scene.board.room)?;
        let paint_at = |pos: BlockPos| {
            let cell = Cell::new((pos.x - corner.x) as u8, (pos.z - corner.z) as u8)?;
            column(room, &scene, cell)[(pos.y - corner.y) as usize]
                .map(|material| material as usize)
        };
        let incomplete = || {
            ErrorCode::Conflict.because(
                "The game refused some blocks of the mirror. Its chunks may not be loaded.",
            )
        };
        canvas.paint(call, paint_at).await?.then_some(()).ok_or_else(incomplete)
    }
}

/// The three blocks of a cell, from the ground up.
fn column(room: &Room, scene: &Scene, cell: Cell) -> [Option<Material>; 3] {
    let (board, is_player) = (&scene.board, scene.board.player == cell);
    let ground = match room.ground(cell, board.filled) {
        Ground::Wall => return [Some(Material::Wall), Some(Material::Wall), None],
        Ground::Hole if is_player => return [Some(Material::Fallen), None, None],
        Ground::Hole => Material::Hole,
        Ground::Floor => Material::Floor,
        Ground::Ice => Material::Ice,
        Ground::Filled => Material::Crate,
    };
    let player = is_player.then_some(Material::Player);
    let gem = (scene.gem && room.gem == cell).then_some(Material::Gem);
    let standing = board.crates.contains(cell).then_some(Material::Crate).or(gem);
    [Some(ground), player.or(standing), player]
}
