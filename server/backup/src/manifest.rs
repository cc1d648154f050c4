//! The JSON objects that describe a backup. Later releases must go on reading them.

use std::collections::BTreeMap;

use model::DimensionId;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::damaged;
use crate::objects::{ObjectId, Objects};

/// The first part of each path: the main world, the worlds beside it, and the server's own files.
pub(crate) const WORLD: &str = "world";
pub(crate) const BESIDE: &str = "beside";
pub(crate) const SERVER: &str = "server";

/// All that one backup holds.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The name of the main world's folder.
    pub world_name: String,
    /// The path of each dimension's folder.
    pub dimensions: BTreeMap<DimensionId, String>,
    pub folders: Vec<String>,
    pub files: BTreeMap<String, FileEntry>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileEntry {
    pub size: u64,
    /// In seconds since 1970.
    pub modified: i64,
    /// Stands for the file's inode, times, size and first bytes. It is empty if those cannot be trusted.
    pub state: String,
    /// The file's bytes, in order. A sound region file has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Vec<ObjectId>>,
    /// The list of a region file's chunks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chunks: Option<ObjectId>,
}

/// One chunk of a region file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct ChunkEntry {
    pub slot: usize,
    /// From the region's header.
    pub time: u32,
    /// Of the payload as the game wrote it, so that an unchanged one need not be inflated again.
    pub hash: String,
    /// Its NBT with the clocks set to zero, or with `raw` its payload.
    pub object: ObjectId,
    /// Each clock's offset and value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clocks: Vec<(usize, i64)>,
    /// The compression byte of a chunk that could not be decoded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw: Option<u8>,
}

impl ChunkEntry {
    /// Its NBT as the game wrote it, or with `raw` its payload.
    pub fn bytes(&self, objects: &Objects) -> Result<Vec<u8>> {
        let mut bytes = objects.get(self.object)?;
        for &(offset, value) in &self.clocks {
            let clock = bytes.get_mut(offset..).and_then(<[u8]>::first_chunk_mut);
            *clock.ok_or_else(|| damaged("a clock is outside its chunk"))? = value.to_be_bytes();
        }
        Ok(bytes)
    }
}
