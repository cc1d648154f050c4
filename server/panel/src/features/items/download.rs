//! Downloads the game's client from Mojang, for its icons. Mojang's art cannot be shipped.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::StreamExt;
use model::action::Action;
use model::{DownloadIcons, Error, ErrorCode, JobId, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use sha1::{Digest, Sha1};
use tokio::fs;
use tokio::io::AsyncWriteExt;
use tokio::sync::Mutex;

use super::Items;
use crate::Settings;
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::jobs::JobContext;
use crate::core::mojang::Mojang;
use crate::core::registry::Handlers;

const MANIFEST: &str = "https://piston-meta.mojang.com/mc/game/version_manifest_v2.json";

/// The manifest is a quarter of a megabyte, and a client under 40.
const MAX_JSON_BYTES: usize = 8 * 1024 * 1024;
const MAX_CLIENT_BYTES: u64 = 256 * 1024 * 1024;

#[derive(Clone)]
pub(super) struct ClientDownload {
    /// Where the client is once it is whole and checked.
    pub file: PathBuf,
    mojang: Option<Arc<dyn Mojang>>,
    under_way: Arc<Mutex<()>>,
}

#[derive(Deserialize)]
struct Manifest {
    versions: Vec<Version>,
}

#[derive(Deserialize)]
struct Version {
    id: String,
    url: String,
    sha1: String,
}

#[derive(Deserialize)]
struct VersionFile {
    downloads: Downloads,
}

#[derive(Deserialize)]
struct Downloads {
    client: Client,
}

#[derive(Deserialize)]
struct Client {
    url: String,
    sha1: String,
    size: u64,
}

pub(super) fn register(handlers: &mut Handlers<'_, Items>) {
    handlers.add(Items::download_icons);
}

impl Items {
    async fn download_icons(&self, call: &Call, request: DownloadIcons) -> Result<JobId> {
        if !request.accept_eula {
            return Err(
                Error::invalid("Nothing is downloaded without that.").in_field("accept_eula")
            );
        }
        let download = self.download.clone();
        let turn = download.under_way.clone().try_lock_owned();
        let turn =
            turn.map_err(|_| ErrorCode::Conflict.because("The download is under way already."))?;
        let version = self.game.version().await.map_or("1.21.1".to_owned(), |it| it.name);
        let work = async move |job| {
            let _turn = turn;
            download.run(&job, &version).await.map(|()| json!({ "version": version }))
        };
        self.jobs.start(call, DownloadIcons::NAME, work).await
    }
}

impl ClientDownload {
    pub fn new(settings: &Settings) -> Self {
        let file = settings.data_dir.join("client.jar");
        Self { file, mojang: settings.mojang.clone(), under_way: Arc::default() }
    }

    async fn run(&self, job: &JobContext, version: &str) -> Result<()> {
        let mojang =
            self.mojang.as_ref().ok_or("there is no client").or_internal("reach Mojang")?;
        let Manifest { versions } = parse(&mojang.get_whole(MANIFEST, MAX_JSON_BYTES).await?)?;
        let listed = versions.into_iter().find(|it| it.id == version).ok_or_else(|| {
            ErrorCode::NotFound
                .because(format!("Mojang lists no version {version}. Use --client-jar."))
        })?;
        let described = mojang.get_whole(&listed.url, MAX_JSON_BYTES).await?;
        require_hash(Sha1::new_with_prefix(&described), &listed.sha1)?;
        let client = parse::<VersionFile>(&described)?.downloads.client;

        let unchecked = self.file.with_extension("part");
        let saved = async {
            let mut file = fs::File::create(&unchecked).await.or_internal("store the client")?;
            let (mut parts, mut hash, mut length) =
                (mojang.get(&client.url).await?, Sha1::new(), 0);
            while let Some(part) = parts.next().await.transpose()? {
                job.call.check_cancelled().await?;
                length += part.len() as u64;
                if length > client.size.min(MAX_CLIENT_BYTES) {
                    return Err(damaged());
                }
                hash.update(&part);
                file.write_all(&part).await.or_internal("store the client")?;
                job.set_progress(length as f64 / client.size as f64);
            }
            require_hash(hash, &client.sha1)?;
            file.sync_all().await.or_internal("store the client")?;
            fs::rename(&unchecked, &self.file).await.or_internal("store the client")
        };
        let saved = saved.await;
        if saved.is_err() {
            _ = fs::remove_file(&unchecked).await.or_internal("remove an unfinished download");
        }
        saved
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(|cause| {
        ErrorCode::UnexpectedReply.because(format!("Mojang's answer cannot be read: {cause}."))
    })
}

fn require_hash(hash: Sha1, expected: &str) -> Result<()> {
    hex::encode(hash.finalize()).eq_ignore_ascii_case(expected).then_some(()).ok_or_else(damaged)
}

fn damaged() -> Error {
    ErrorCode::UnexpectedReply
        .because("The download does not match Mojang's hash, so it was thrown away. Try again.")
}
