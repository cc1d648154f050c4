//! The blueprints in the database.

use model::{
    BlueprintId, BlueprintInfo, Error, ErrorCode, Label, MAX_BLUEPRINT_BYTES, Permission, Result,
    UnixTime, quoted,
};
use sqlx::FromRow;
use sqlx::types::Json;
use world::blueprint::Blueprint;

use super::Blueprints;
use crate::core::caller::Caller;
use crate::core::error::OrInternal;

/// For each token or account.
const MAX_KEPT: i64 = 200;

pub(super) struct NewBlueprint {
    size: [usize; 3],
    blocks: usize,
    file: Vec<u8>,
    is_upload: bool,
}

impl NewBlueprint {
    pub fn new(blueprint: &Blueprint, file: Vec<u8>, is_upload: bool) -> Result<Self> {
        let blocks = blueprint.count_states().map(|(_, count)| count).sum();
        if blocks == 0 {
            return Err(Error::invalid("Nothing was saved, because there is only air in it."));
        }
        if file.len() > MAX_BLUEPRINT_BYTES {
            return Err(ErrorCode::TooLarge.because("Nothing was saved, because a blueprint's file can have at most 4 MB. Split it into parts."));
        }
        // The limits on reading apply to what is stored, too.
        if !is_upload && let Err(why) = Blueprint::from_file(&file) {
            return Err(ErrorCode::TooLarge.because(format!(
                "Nothing was saved, because it could not be read back. Split it into parts. {why}"
            )));
        }
        Ok(Self { size: blueprint.size(), blocks, file, is_upload })
    }
}

#[derive(FromRow)]
struct BlueprintRow {
    id: i64,
    name: String,
    actor: String,
    at: i64,
    #[sqlx(json)]
    size: [usize; 3],
    #[sqlx(try_from = "i64")]
    blocks: usize,
    is_upload: bool,
    #[sqlx(default)]
    file: Vec<u8>,
}

impl BlueprintRow {
    fn split(self) -> (BlueprintInfo, Vec<u8>) {
        let Self { id, name, actor, at, size, blocks, is_upload, file } = self;
        (
            BlueprintInfo {
                id: BlueprintId(id),
                name,
                size,
                blocks,
                actor,
                at: UnixTime(at),
                is_upload,
            },
            file,
        )
    }
}

impl Blueprints {
    pub(super) async fn all(&self) -> Result<Vec<BlueprintInfo>> {
        let rows = sqlx::query_as::<_, BlueprintRow>(
            "SELECT id, name, actor, at, size, blocks, is_upload FROM blueprints ORDER BY name",
        );
        let rows = rows.fetch_all(&self.db).await.or_internal("list the blueprints")?;
        Ok(rows.into_iter().map(|row| row.split().0).collect())
    }

    pub(super) async fn id_of(&self, name: &Label) -> Result<BlueprintId> {
        let id = sqlx::query_scalar("SELECT id FROM blueprints WHERE name = ?").bind(name.as_str());
        id.fetch_optional(&self.db)
            .await
            .or_internal("look up a blueprint")?
            .map(BlueprintId)
            .ok_or_else(|| {
                ErrorCode::NotFound.because(format!(
                    "There is no blueprint named {}. list_blueprints gives the names.",
                    quoted(name.as_str())
                ))
            })
    }

    pub(super) async fn load(&self, id: BlueprintId) -> Result<(BlueprintInfo, Vec<u8>)> {
        let row =
            sqlx::query_as::<_, BlueprintRow>("SELECT * FROM blueprints WHERE id = ?").bind(id.0);
        let row = row.fetch_optional(&self.db).await.or_internal("read a blueprint")?;
        row.map(BlueprintRow::split).ok_or_else(|| {
            ErrorCode::NotFound
                .because(format!("There is no blueprint {id}. It may have been deleted."))
        })
    }

    pub(super) async fn insert(
        &self,
        caller: &Caller,
        name: &Label,
        new: NewBlueprint,
        may_replace: bool,
    ) -> Result<BlueprintInfo> {
        let what = "store a blueprint";
        let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await.or_internal(what)?;
        let owner = sqlx::query_scalar::<_, String>(
            "DELETE FROM blueprints WHERE name = ? RETURNING owner",
        )
        .bind(name.as_str());
        if let Some(owner) = owner.fetch_optional(&mut *transaction).await.or_internal(what)? {
            let is_callers = owner == caller.owner() || caller.may(Permission::Administer);
            if !(is_callers && may_replace) {
                let advice = if is_callers {
                    "Take another name, or choose to replace it."
                } else {
                    "It is not yours, so take another name."
                };
                return Err(ErrorCode::Conflict.because(format!(
                    "There is a blueprint named {} already. {advice}",
                    quoted(name.as_str())
                )));
            }
        }
        let insert = sqlx::query_as::<_, BlueprintRow>(
            "INSERT INTO blueprints (name, owner, actor, size, blocks, is_upload, file)
             SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 WHERE (SELECT count(*) FROM blueprints WHERE owner = ?2) < ?8
             RETURNING id, name, actor, at, size, blocks, is_upload",
        )
        .bind(name.as_str())
        .bind(caller.owner())
        .bind(caller.to_string())
        .bind(Json(new.size))
        .bind(new.blocks as i64)
        .bind(new.is_upload)
        .bind(new.file)
        .bind(MAX_KEPT);
        let row = insert.fetch_optional(&mut *transaction).await.or_internal(what)?.ok_or_else(|| {
            ErrorCode::TooLarge.because(format!("You have {MAX_KEPT} blueprints already. Replace one, or have one deleted on the Blueprints page."))
        })?;
        transaction.commit().await.or_internal(what)?;
        Ok(row.split().0)
    }

    pub(super) async fn remove(&self, caller: &Caller, id: BlueprintId) -> Result<()> {
        let delete = sqlx::query("DELETE FROM blueprints WHERE id = ? AND (owner = ? OR ?)");
        let delete =
            delete.bind(id.0).bind(caller.owner()).bind(caller.may(Permission::Administer));
        match delete.execute(&self.db).await.or_internal("delete a blueprint")?.rows_affected() {
            0 => Err(ErrorCode::NotFound
                .because(format!("You have no blueprint {id}. It may have been deleted."))),
            _ => Ok(()),
        }
    }
}
