//! What admins choose on a page, as opposed to what the panel is started with.

use model::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::types::Json;
use sqlx_sqlite::SqlitePool;

use super::error::OrInternal;

/// A value that is stored under its name, and is its default until then.
pub trait Preference:
    Default + Serialize + DeserializeOwned + Send + Sync + Unpin + 'static
{
    const NAME: &str;

    async fn load(db: &SqlitePool) -> Result<Self> {
        let stored = sqlx::query_scalar("SELECT value FROM preferences WHERE name = ?");
        let stored: Option<Json<Self>> =
            stored.bind(Self::NAME).fetch_optional(db).await.or_internal("read a preference")?;
        Ok(stored.map(|json| json.0).unwrap_or_default())
    }

    async fn store(&self, db: &SqlitePool) -> Result<()> {
        let store = sqlx::query("REPLACE INTO preferences VALUES (?, ?)");
        store
            .bind(Self::NAME)
            .bind(Json(self))
            .execute(db)
            .await
            .or_internal("store a preference")
            .map(drop)
    }
}
