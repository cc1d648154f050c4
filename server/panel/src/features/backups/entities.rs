//! Brings back the entities of a restore, and removes them again for its undo.

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::{
    BlockPos, Bounds, ErrorCode, Reply, RestoreBlocks, RestoreReport, RestoreState, Result,
};
use sqlx::types::Json;
use uuid::Uuid;
use world::Entity;
use world::compare::entities_in;

use super::Backups;
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::game::saves::Purpose;

/// How far beyond the box an undo looks for an entity that has walked off.
const WANDERING: [i32; 3] = [128, 512, 128];

impl Backups {
    pub(super) async fn summon(
        &self,
        call: &Call,
        bounds: &Bounds,
        (entity, commands): (&Entity, Vec<String>),
        report: &mut RestoreReport,
    ) -> Result<()> {
        let (pos, uuid) =
            (entity.block(), Uuid::try_parse(&entity.uuid).or_internal("read an entity's UUID")?);
        let _loaded = self.edits.load_entities(call, &bounds.dimension, pos).await?;
        if !reply::failed(&self.game.query(Command::test_entity(uuid)).await?) {
            report.left_alone.add(pos, 1, format!("{} is alive", entity.title()));
            return Ok(());
        }
        let note = sqlx::query("REPLACE INTO restore_entities VALUES (?, ?, ?, ?)")
            .bind(report.restore_id.0)
            .bind(&entity.uuid);
        note.bind(Json(pos))
            .bind(Json(entity.items()))
            .execute(&self.db)
            .await
            .or_internal("store a restored entity")?;
        for command in commands {
            let answer = self.game.change(Command::write_data(&bounds.dimension, &command)).await?;
            if reply::written(&answer) == Written::No {
                report.failed.add(
                    pos,
                    1,
                    format!("{}: {}", entity.title(), Reply::or_silence(&answer)),
                );
                return Ok(());
            }
        }
        // The game can drop an entity at once, as it does a frame that has no wall.
        match reply::passed(&self.game.query(Command::test_entity(uuid)).await?) {
            true => report.entities += 1,
            false => report.failed.add(pos, 1, format!("{} did not stay", entity.title())),
        }
        Ok(())
    }

    /// One that someone has given items since stays, and can be removed by a later undo.
    pub(super) async fn remove_entities(
        &self,
        call: &Call,
        request: &RestoreBlocks,
        report: &mut RestoreReport,
    ) -> Result<RestoreState> {
        let rows = sqlx::query_as::<_, (String, Json<BlockPos>, Json<Vec<String>>)>(
            "SELECT uuid, pos, items FROM restore_entities WHERE restore_id = ?",
        );
        let rows = rows
            .bind(report.restore_id.0)
            .fetch_all(&self.db)
            .await
            .or_internal("list the restored entities")?;
        let mut state = RestoreState::Undone;
        let present =
            if rows.is_empty() { Vec::new() } else { self.entities_near(request).await? };
        for (uuid, Json(restored_at), Json(items)) in rows {
            match present.iter().find(|it| it.uuid == uuid) {
                Some(entity) if entity.items().iter().any(|it| !items.contains(it)) => {
                    report.left_alone.add(
                        entity.block(),
                        1,
                        format!("{} has been given items", entity.title()),
                    );
                    state = RestoreState::PartlyUndone;
                    continue;
                }
                Some(entity) if self.remove_entity(call, request, entity).await? => {
                    report.entities += 1
                }
                _ => report.left_alone.add(
                    restored_at,
                    1,
                    "a restored entity has died, or has gone far away",
                ),
            }
            let forget =
                sqlx::query("DELETE FROM restore_entities WHERE restore_id = ? AND uuid = ?")
                    .bind(report.restore_id.0);
            forget.bind(uuid).execute(&self.db).await.or_internal("forget a restored entity")?;
        }
        Ok(state)
    }

    async fn entities_near(&self, request: &RestoreBlocks) -> Result<Vec<Entity>> {
        self.game.fresh_save(Purpose::Backup).await?.require_flushed()?;
        let (now, area) = (
            self.game.dimension(&request.dimension, None).await?,
            request.bounds().area().grown(WANDERING),
        );
        let unknown = |why| {
            ErrorCode::UnknownChunks
                .because(format!("Nothing was changed: a chunk of entities {why}."))
        };
        self.comparer.run(move || entities_in(&now, area).map_err(unknown)).await?
    }

    /// Gives whether the game has removed it.
    async fn remove_entity(
        &self,
        call: &Call,
        request: &RestoreBlocks,
        entity: &Entity,
    ) -> Result<bool> {
        let (pos, uuid) =
            (entity.block(), Uuid::try_parse(&entity.uuid).or_internal("read an entity's UUID")?);
        let _loaded = self.edits.load_entities(call, &request.dimension, pos).await?;
        let [drop_away, kill] = Command::remove_entity(uuid, &request.dimension, pos);
        self.game.change(drop_away).await?;
        Ok(reply::killed(&self.game.change(kill).await?))
    }
}
