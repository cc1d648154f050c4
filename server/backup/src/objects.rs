//! Byte strings, each stored once under its hash, and compressed against an earlier one if it is like that.

use std::io::{self, Read, Write};

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::Result;
use crate::error::damaged;

/// Higher levels save 2% more, and take twice as long.
const ZSTD_LEVEL: i32 = 5;

/// A chunk takes at most 32 MiB, and the list of a million files about this much.
const MAX_OBJECT_BYTES: u64 = 256 * 1024 * 1024;

/// A transaction ends once it has written this much, so that readers never wait long.
const BATCH_BYTES: usize = 4 * 1024 * 1024;

pub(crate) type ObjectId = i64;

/// The first half of a SHA-256.
pub(crate) fn hash(bytes: &[u8]) -> [u8; 16] {
    let whole = Sha256::digest(bytes);
    std::array::from_fn(|at| whole[at])
}

#[derive(Debug)]
pub(crate) struct Objects {
    pub db: Connection,
    /// How much has been stored through this connection.
    pub added_bytes: usize,
    batch_bytes: usize,
}

struct Stored {
    hash: [u8; 16],
    base: Option<ObjectId>,
    data: Vec<u8>,
}

impl Objects {
    pub fn new(db: Connection) -> Self {
        Self { db, added_bytes: 0, batch_bytes: 0 }
    }

    fn stored(&self, id: ObjectId) -> Result<Stored> {
        let mut select =
            self.db.prepare_cached("SELECT hash, base, data FROM objects WHERE id = ?")?;
        let row = select.query_row([id], |row| {
            Ok(Stored { hash: row.get(0)?, base: row.get(1)?, data: row.get(2)? })
        });
        row.optional()?.ok_or_else(|| damaged(format!("object {id} is missing")))
    }

    /// The object's bytes, checked against their hash.
    pub fn get(&self, id: ObjectId) -> Result<Vec<u8>> {
        let stored = self.stored(id)?;
        let base = stored
            .base
            .map(|base| decompress(&self.stored(base)?.data, &[]).map_err(damaged))
            .transpose()?;
        let bytes = decompress(&stored.data, &base.unwrap_or_default())
            .ok()
            .filter(|it| hash(it) == stored.hash);
        bytes.ok_or_else(|| damaged(format!("object {id} does not match its hash")))
    }

    pub fn get_json<T: DeserializeOwned>(&self, id: ObjectId) -> Result<T> {
        serde_json::from_slice(&self.get(id)?).map_err(damaged)
    }

    /// Stores `bytes`, unless they are there. `earlier` is the last version of the same thing.
    pub fn put(&mut self, bytes: &[u8], earlier: Option<ObjectId>) -> Result<ObjectId> {
        let hash = hash(bytes);
        let known = self
            .db
            .prepare_cached("SELECT id FROM objects WHERE hash = ?")?
            .query_row([hash], |row| row.get(0));
        if let Some(id) = known.optional()? {
            return Ok(id);
        }
        let (base, data) = match earlier.and_then(|earlier| self.difference(bytes, earlier)) {
            Some((base, difference)) => (Some(base), difference),
            None => (None, compress(bytes, &[]).map_err(damaged)?),
        };
        if self.db.is_autocommit() {
            self.db.execute_batch("BEGIN IMMEDIATE")?;
        }
        let id = self
            .db
            .prepare_cached("INSERT INTO objects (hash, base, data) VALUES (?, ?, ?)")?
            .insert((hash, base, &data))?;
        self.added_bytes += data.len();
        self.batch_bytes += data.len();
        if self.batch_bytes > BATCH_BYTES {
            self.commit()?;
        }
        Ok(id)
    }

    pub fn put_json(
        &mut self,
        value: &impl Serialize,
        earlier: Option<ObjectId>,
    ) -> Result<ObjectId> {
        self.put(&serde_json::to_vec(value).map_err(damaged)?, earlier)
    }

    /// `bytes` as a difference from a whole object, if that is much smaller. A base never has a base
    /// of its own, so a read takes two steps at most. Nothing is built on a damaged one.
    fn difference(&self, bytes: &[u8], earlier: ObjectId) -> Option<(ObjectId, Vec<u8>)> {
        let base = self.stored(earlier).ok()?.base.unwrap_or(earlier);
        let difference = compress(bytes, &self.get(base).ok()?).ok()?;
        (difference.len() < self.stored(base).ok()?.data.len() / 2).then_some((base, difference))
    }

    pub fn commit(&mut self) -> Result<()> {
        self.batch_bytes = 0;
        if !self.db.is_autocommit() {
            self.db.execute_batch("COMMIT")?;
        }
        Ok(())
    }
}

fn compress(bytes: &[u8], base: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), ZSTD_LEVEL, base)?;
    encoder.set_pledged_src_size(Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn decompress(data: &[u8], base: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    zstd::Decoder::with_ref_prefix(data, base)?.take(MAX_OBJECT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
