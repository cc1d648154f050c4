//! Players' faces: generated, or from their skins once an admin has turned that on.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use minecraft::{Picture, face_of_skin, generated_face};
use model::{ErrorCode, GetFace, GetSkins, Result, SetSkins};
use parking_lot::Mutex;
use serde_json::Value;
use sha2::{Digest, Sha256};
use sqlx_sqlite::SqlitePool;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::mojang::Mojang;
use crate::core::preferences::Preference;
use crate::core::registry::Handlers;
use crate::core::throttle::LogThrottle;

const PROFILES: &str = "https://sessionserver.mojang.com/session/minecraft/profile";

/// A profile and a skin are each a few kilobytes.
const MAX_BYTES: usize = 256 * 1024;

/// A face takes 256 bytes.
const MAX_KEPT: usize = 10_000;

/// How long a face is kept, and how long the lack of one.
const LIFETIME: Duration = Duration::from_secs(86_400);
const RETRY_AFTER: Duration = Duration::from_secs(600);

/// A browser has few connections, and its page needs them too.
const FETCH_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_FETCHES: usize = 3;

impl Preference for SetSkins {
    const NAME: &str = "skins";
}

pub struct Faces {
    db: SqlitePool,
    mojang: Option<Arc<dyn Mojang>>,
    /// By UUID, with the time until which each is good.
    fetched: Mutex<HashMap<String, (Instant, Option<Picture>)>>,
    fetches: Semaphore,
    failures: LogThrottle,
}

impl Faces {
    pub fn new(db: SqlitePool, mojang: Option<Arc<dyn Mojang>>) -> Self {
        let (fetches, failures) = (Semaphore::new(MAX_FETCHES), LogThrottle::new());
        Self { db, mojang, fetched: Mutex::default(), fetches, failures }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::face);
        handlers.add(Self::get_skins);
        handlers.add(Self::set_skins);
    }

    async fn get_skins(&self, _: &Call, _: GetSkins) -> Result<SetSkins> {
        SetSkins::load(&self.db).await
    }

    async fn set_skins(&self, _: &Call, choice: SetSkins) -> Result<bool> {
        choice.store(&self.db).await.map(|()| choice.enabled)
    }

    async fn face(&self, _: &Call, GetFace { player }: GetFace) -> Result<Vec<u8>> {
        let key = player.to_lowercase().replace('-', "");
        // Mojang's UUIDs are of version 4. Those of offline mode and of Floodgate are not.
        let is_mojangs = hex::decode(&key).is_ok_and(|it| it.len() == 16 && it[6] >> 4 == 4);
        let of_skin = match is_mojangs && SetSkins::load(&self.db).await?.enabled {
            true => self.face_of_skin(&key).await,
            false => None,
        };
        let hash = Sha256::digest(&key);
        let face = of_skin.unwrap_or_else(|| generated_face(std::array::from_fn(|at| hash[at])));
        face.encode().or_internal("encode a face")
    }

    async fn face_of_skin(&self, uuid: &str) -> Option<Picture> {
        let is_good = |(until, _): &&(Instant, _)| *until > Instant::now();
        if let Some((_, face)) = self.fetched.lock().get(uuid).filter(is_good) {
            return face.clone();
        }
        let _turn = timeout(FETCH_TIMEOUT, self.fetches.acquire()).await.ok()?;
        let late = |_| Err(ErrorCode::Busy.because("Mojang has not answered in time."));
        let fetched = timeout(FETCH_TIMEOUT, self.fetch(uuid)).await.unwrap_or_else(late);
        if let Err(why) = &fetched
            && self.failures.is_due()
        {
            tracing::warn!("A face is generated, since its skin cannot be had. {why}");
        }
        let until = Instant::now() + if fetched.is_ok() { LIFETIME } else { RETRY_AFTER };
        let mut kept = self.fetched.lock();
        if kept.len() >= MAX_KEPT {
            kept.clear();
        }
        kept.entry(uuid.to_owned()).insert_entry((until, fetched.ok().flatten())).get().1.clone()
    }

    /// Gives `None` for someone who has no skin of their own.
    async fn fetch(&self, uuid: &str) -> Result<Option<Picture>> {
        let Some(mojang) = &self.mojang else { return Ok(None) };
        let profile = mojang.get_whole(&format!("{PROFILES}/{uuid}"), MAX_BYTES).await?;
        let Some(url) = skin_url(&profile) else { return Ok(None) };
        Ok(Picture::decode(&mojang.get_whole(&url, MAX_BYTES).await?).map(|it| face_of_skin(&it)))
    }
}

fn skin_url(profile: &[u8]) -> Option<String> {
    let profile: Value = serde_json::from_slice(profile).ok()?;
    let textures = profile["properties"].as_array()?.iter().find(|it| it["name"] == "textures")?;
    let textures = BASE64_STANDARD.decode(textures["value"].as_str()?).ok()?;
    let textures: Value = serde_json::from_slice(&textures).ok()?;
    Some(textures["textures"]["SKIN"]["url"].as_str()?.to_owned())
}
