//! Removes backups, and then the objects that none needs.

use model::BackupId;

use crate::manifest::{ChunkEntry, Manifest};
use crate::objects::{ObjectId, Objects};
use crate::store::{list, missing};
use crate::{Result, Store, retention};

/// This many objects are deleted in one transaction.
const BATCH: usize = 2000;

/// A set of objects, at one bit each.
#[derive(Default)]
pub(crate) struct Marks(Vec<u64>);

impl Marks {
    pub fn has(&self, id: ObjectId) -> bool {
        self.0.get(id as usize / 64).is_some_and(|bits| bits >> (id % 64) & 1 == 1)
    }

    /// Tells whether it is new. An id that no table could hold is never marked.
    pub fn add(&mut self, id: ObjectId) -> bool {
        let (Ok(place), is_new) = (u32::try_from(id).map(|it| it as usize / 64), !self.has(id))
        else {
            return true;
        };
        self.0.resize(self.0.len().max(place + 1), 0);
        self.0[place] |= 1 << (id % 64);
        is_new
    }
}

impl Store {
    /// Removes the backups that are no longer kept, but for those `in_use`, and gives their ids.
    pub fn prune(&self, in_use: &[BackupId]) -> Result<Vec<BackupId>> {
        let (objects, _lock) = self.connect_to_write()?;
        let backups: Vec<_> = list(&objects)?.into_iter().map(|(info, _)| info).collect();
        let mut expired = retention::expired(&backups);
        expired.retain(|id| !in_use.contains(id));
        for id in &expired {
            objects.db.execute("DELETE FROM backups WHERE id = ? AND NOT pinned", [id.0])?;
        }
        sweep(&objects).map(|()| expired)
    }

    /// Removes one backup.
    pub fn delete(&self, id: BackupId) -> Result<()> {
        let (objects, _lock) = self.connect_to_write()?;
        match objects.db.execute("DELETE FROM backups WHERE id = ?", [id.0])? {
            0 => Err(missing(id)),
            _ => sweep(&objects),
        }
    }
}

/// Deletes nothing if any list cannot be read, since what that needs is then unknown.
fn sweep(objects: &Objects) -> Result<()> {
    let (mut needed, mut lists) = (Marks::default(), Marks::default());
    for (_, manifest) in list(objects)? {
        needed.add(manifest);
        for file in objects.get_json::<Manifest>(manifest)?.files.values() {
            file.pieces.iter().flatten().chain(&file.chunks).for_each(|&id| _ = needed.add(id));
            if let Some(list) = file.chunks.filter(|&id| lists.add(id)) {
                objects
                    .get_json::<Vec<ChunkEntry>>(list)?
                    .iter()
                    .for_each(|chunk| _ = needed.add(chunk.object));
            }
        }
    }
    // Both queries read an index alone, and not the objects' data.
    let (db, mut unneeded) = (&objects.db, Vec::new());
    let mut differences = db.prepare(
        "SELECT id, base FROM objects INDEXED BY objects_with_base WHERE base IS NOT NULL",
    )?;
    for row in differences.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))? {
        let (id, base) = row?;
        _ = needed.has(id).then(|| needed.add(base));
    }
    for id in db
        .prepare("SELECT id FROM objects ORDER BY hash")?
        .query_map([], |row| row.get::<_, ObjectId>(0))?
    {
        unneeded.extend(Some(id?).filter(|&id| !needed.has(id)));
    }
    // The newest go first, so that no object outlives its base. A later backup could take it up again.
    unneeded.sort_unstable();
    for batch in unneeded.rchunks(BATCH) {
        let transaction = db.unchecked_transaction()?;
        for id in batch {
            transaction.prepare_cached("DELETE FROM objects WHERE id = ?")?.execute([id])?;
        }
        transaction.commit()?;
    }
    Ok(())
}
