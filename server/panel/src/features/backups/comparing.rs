//! Compares two moments of a box, and previews its restore.

use std::collections::HashMap;
use std::sync::Arc;

use model::{
    BackupId, BlockBox, BlockProblems, BlockState, Bounds, Comparison, DiffBlocks, Error,
    ErrorCode, Permission, RestorePlan, Result,
};
use world::compare::{Restoration, Restored, entities_in, remove_living, summarize};
use world::{ChunkPos, Dimension, Entity};

use super::Backups;
use crate::core::call::Call;
use crate::core::clock::now;
use crate::features::edits::MAX_SIDE;
use crate::game::saves::Save;

/// An edit sends about 640 commands a second, and proving its blocks takes about as many again.
const COMMANDS_PER_SECOND: usize = 300;

/// Each may have to wait for its chunk.
const ENTITIES_PER_SECOND: usize = 3;

/// Whether the game has each block, as far as it has been asked.
pub(super) type KnownStates = HashMap<Arc<BlockState>, bool>;

impl Backups {
    /// Refuses a box that is too wide, or moments that are in the wrong order.
    pub(super) async fn check_request(
        &self,
        area: BlockBox,
        earlier: BackupId,
        later: Option<BackupId>,
    ) -> Result<()> {
        let [width, _, depth] = area.size();
        if width.max(depth) > MAX_SIDE {
            return Err(ErrorCode::TooLarge.because(format!("The box is {width} by {depth} blocks, and can be {MAX_SIDE} by {MAX_SIDE} at most. Take it in parts.")));
        }
        self.game.backup(earlier).await?;
        match later {
            Some(later) if later.0 <= earlier.0 => Err(Error::invalid(format!(
                "Backup {later} is not later than backup {earlier}. Swap the two moments."
            ))),
            _ => Ok(()),
        }
    }

    pub(super) async fn diff(
        self: &Arc<Self>,
        call: &Call,
        request: DiffBlocks,
    ) -> Result<Comparison> {
        let DiffBlocks { backup, to, pos1, pos2, dimension } = request;
        let (bounds, mut warnings) = (Bounds { pos1, pos2, dimension }, Vec::new());
        let (area, may_restore) = (bounds.area(), call.caller.may(Permission::Administer));
        self.check_request(area, backup, to).await?;
        if (to.is_none() || may_restore)
            && let Save::Stale { why, .. } = self.game.recent_save().await
        {
            warnings.push(format!(
                "The game did not save for this, so its last minutes are missing. {why}"
            ));
        }
        let [before, after] = [
            self.game.dimension(&bounds.dimension, Some(backup)).await?,
            self.game.dimension(&bounds.dimension, to).await?,
        ];
        let earlier = before.clone();
        let blocks = self.comparer.run(move || summarize(&earlier, &after, area)).await?;

        let (gone, mut entities_gone) =
            (self.gone_by(&before, area, &[to]).await, BlockProblems::default());
        let unknown = |why: &Error| warnings.push(why.message.clone());
        gone.inspect_err(unknown)
            .iter()
            .flatten()
            .for_each(|it| entities_gone.add(it.block(), 1, it.title()));

        let from = (backup, self.game.backup(backup).await?.info.at);
        let later = match to {
            Some(id) => Some((id, self.game.backup(id).await?.info.at)),
            None => None,
        };
        let players = match call.caller.may(Permission::Moderate) {
            true => Some(self.players_near(&bounds, from.1, later.map_or(now(), |it| it.1)).await?),
            false => None,
        };
        let restore =
            if may_restore { Some(self.preview(call, &bounds, backup, to).await?) } else { None };
        Ok(Comparison {
            bounds,
            from,
            to: later,
            blocks,
            entities_gone,
            players,
            restore,
            warnings,
        })
    }

    /// The entities in a box of `earlier` that are nowhere at any of these moments. `None` is now.
    pub(super) async fn gone_by(
        &self,
        earlier: &Dimension,
        area: BlockBox,
        moments: &[Option<BackupId>],
    ) -> Result<Vec<Entity>> {
        let unknown = |why| {
            ErrorCode::UnknownChunks.because(format!(
                "Which entities are gone is unknown, since a chunk of entities {why}."
            ))
        };
        let earlier = earlier.clone();
        let mut entities =
            self.comparer.run(move || entities_in(&earlier, area)).await?.map_err(unknown)?;
        for &moment in moments {
            let dimensions: Vec<_> =
                self.game.all_dimensions(moment).await?.into_iter().map(|it| it.1).collect();
            let files = self.game.player_files(moment).await?.map(|(_, bytes)| bytes);
            let remove =
                move || remove_living(&mut entities, &dimensions, files).map(|()| entities);
            entities = self.comparer.run(remove).await?.map_err(unknown)?;
        }
        Ok(entities)
    }

    pub(super) async fn restoration(
        &self,
        bounds: &Bounds,
        good: BackupId,
        bad: Option<BackupId>,
    ) -> Result<Restoration> {
        let at = |moment| self.game.dimension(&bounds.dimension, moment);
        let bad = if bad.is_some() { Some(at(bad).await?) } else { None };
        Ok(Restoration::new(
            &at(Some(good)).await?,
            bad.as_ref(),
            &at(None).await?,
            bounds.area(),
            self.game.data_version().await,
        ))
    }

    /// The blocks to put back in one chunk, which are added to `plan`.
    pub(super) async fn blocks_to_restore(
        &self,
        (call, bounds): (&Call, &Bounds),
        (mut restoration, mut plan): (Restoration, RestorePlan),
        chunk: ChunkPos,
        known: &mut KnownStates,
    ) -> Result<(Vec<Restored>, (Restoration, RestorePlan))> {
        let find = move || (restoration.blocks_in(chunk, &mut plan), restoration, plan);
        let (found, restoration, mut plan) = self.comparer.run(find).await?;
        let mut blocks = Vec::new();
        for restored in found {
            let state = &restored.block.state;
            if !known.contains_key(state) && self.game.require_link().is_ok() {
                known.insert(
                    state.clone(),
                    self.edits.game_has(call, &bounds.dimension, restored.pos, state).await?,
                );
            }
            if known.get(state) == Some(&false) {
                plan.blocks -= 1;
                plan.impossible.add(restored.pos, 1, format!("the game has no {state} any more"));
            } else {
                blocks.push(restored);
            }
        }
        Ok((blocks, (restoration, plan)))
    }

    /// The entities to bring back, each with its commands. The others are added to `impossible`.
    pub(super) async fn entities_to_restore(
        &self,
        bounds: &Bounds,
        good: BackupId,
        bad: Option<BackupId>,
        impossible: &mut BlockProblems,
    ) -> Result<Vec<(Entity, Vec<String>)>> {
        let (area, data_version) = (bounds.area(), self.game.data_version().await);
        let (earlier, now) = (
            self.game.dimension(&bounds.dimension, Some(good)).await?,
            self.game.dimension(&bounds.dimension, None).await?,
        );
        let moments = if bad.is_some() { vec![bad, None] } else { vec![None] };
        let gone = match self.gone_by(&earlier, area, &moments).await {
            Err(why) if why.code == ErrorCode::UnknownChunks => {
                impossible.add(area.min, 1, why);
                return Ok(Vec::new());
            }
            gone => gone?,
        };
        let present =
            self.comparer.run(move || entities_in(&now, area).unwrap_or_default()).await?;
        let with_commands = |entity: Entity| {
            let commands = match () {
                () if !entity.is_restorable() => Err("entities of this kind are not brought back"),
                () if present.iter().any(|it| it.has_taken_place_of(&entity)) => {
                    Err("another hangs in its place")
                }
                () => world::edit::summoning(&entity, data_version),
            };
            let commands = commands
                .inspect_err(|why| {
                    impossible.add(entity.block(), 1, format!("{}: {why}", entity.title()))
                })
                .ok()?;
            Some((entity, commands))
        };
        Ok(gone.into_iter().filter_map(with_commands).collect())
    }

    /// What a restore would do, by the files as they are.
    pub(super) async fn preview(
        &self,
        call: &Call,
        bounds: &Bounds,
        good: BackupId,
        bad: Option<BackupId>,
    ) -> Result<RestorePlan> {
        let (mut state, mut known) = (
            (self.restoration(bounds, good, bad).await?, RestorePlan::default()),
            KnownStates::new(),
        );
        for chunk in ChunkPos::under(bounds.area()) {
            call.check_still_wanted().await?;
            (_, state) = self.blocks_to_restore((call, bounds), state, chunk, &mut known).await?;
        }
        let mut plan = state.1;
        plan.entities =
            self.entities_to_restore(bounds, good, bad, &mut plan.impossible).await?.len();
        plan.seconds =
            (3 + plan.commands / COMMANDS_PER_SECOND + plan.entities / ENTITIES_PER_SECOND) as u64;
        plan.warnings.extend((plan.containers + plan.entities > 0).then(|| {
            "Whoever took items from here keeps them, so restoring stolen items duplicates them.".to_owned()
        }));
        plan.warnings.extend((bad.is_none() && plan.blocks > 0).then(|| {
            "All that anyone has built or stored in the box since the good moment is replaced. To keep later work, also choose a bad moment.".to_owned()
        }));
        Ok(plan)
    }
}
