//! Reads every backup back.

use model::BackupId;

use crate::manifest::{ChunkEntry, FileEntry, Manifest};
use crate::objects::{ObjectId, Objects};
use crate::prune::Marks;
use crate::store::list;
use crate::{Progress, Result, Store};

/// Reads each object once, however many backups share it.
struct Verifier<'a> {
    objects: &'a Objects,
    sound: Marks,
    sound_lists: Marks,
}

impl Verifier<'_> {
    fn check(&mut self, id: ObjectId) -> Result<()> {
        if !self.sound.has(id) {
            self.objects.get(id)?;
            self.sound.add(id);
        }
        Ok(())
    }

    fn check_file(&mut self, file: &FileEntry) -> Result<()> {
        file.pieces.iter().flatten().try_for_each(|&id| self.check(id))?;
        if let Some(list) = file.chunks.filter(|&id| !self.sound_lists.has(id)) {
            self.objects
                .get_json::<Vec<ChunkEntry>>(list)?
                .iter()
                .try_for_each(|chunk| self.check(chunk.object))?;
            self.sound_lists.add(list);
        }
        Ok(())
    }
}

impl Store {
    /// Checks all that each backup holds against its hash. Gives each backup with its damaged files.
    pub fn verify(&self, progress: Progress<'_>) -> Result<Vec<(BackupId, Vec<String>)>> {
        let Some(objects) = self.connect()? else { return Ok(Vec::new()) };
        let (backups, mut verdicts) = (list(&objects)?, Vec::new());
        let mut verifier =
            Verifier { objects: &objects, sound: Marks::default(), sound_lists: Marks::default() };
        for (done, (info, manifest)) in backups.iter().enumerate() {
            let mut damaged = Vec::new();
            let manifest = objects
                .get_json::<Manifest>(*manifest)
                .inspect_err(|_| damaged.push("its list of files".to_owned()));
            let files = manifest.unwrap_or_default().files;
            for (checked, (path, file)) in files.iter().enumerate() {
                progress(
                    (done as f64 + checked as f64 / files.len() as f64) / backups.len() as f64,
                )?;
                damaged.extend(verifier.check_file(file).err().map(|_| path.clone()));
            }
            verdicts.push((info.id, damaged));
        }
        // A backup that has been pruned meanwhile is not damaged.
        let kept = list(&objects)?;
        verdicts.retain(|(id, _)| kept.iter().any(|(info, _)| info.id == *id));
        Ok(verdicts)
    }
}
