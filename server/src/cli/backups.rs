//! The commands for the world's backups. Only making one needs more than the backup folder.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Result, ensure};
use model::{BackupId, BackupInfo, CreateBackup, counted, size_in_bytes};
use panel::BackUpNow;

use super::{Options, run_alone};

/// Prints each further tenth to standard error.
fn progress(doing: &'static str) -> impl Fn(f64) + Send + Sync {
    let shown = AtomicU32::new(0);
    move |share| {
        let tenths = (share * 10.0) as u32;
        if shown.fetch_max(tenths, Ordering::Relaxed) < tenths {
            eprintln!("{doing}: {tenths}0%");
        }
    }
}

fn unstoppable(report: impl Fn(f64)) -> impl FnMut(f64) -> model::Result<()> {
    move |share| {
        report(share);
        Ok(())
    }
}

pub async fn create(options: &Options, request: CreateBackup) -> Result<()> {
    let backup =
        run_alone(options.settings()?, BackUpNow(request, Arc::new(progress("Backing up"))))
            .await?;
    backup.warnings.iter().for_each(|warning| eprintln!("Warning: {warning}"));
    eprintln!(
        "The backup holds {}, and takes {} more.",
        size_in_bytes(backup.size),
        size_in_bytes(backup.added_size)
    );
    println!("{}", backup.id);
    Ok(())
}

pub fn list(options: &Options) -> Result<()> {
    let store = options.data_only()?.backups();
    let backups = store.list()?;
    if backups.is_empty() {
        eprintln!("There are no backups in {}.", store.dir().display());
    }
    for BackupInfo { id, at, label, pinned, size, .. } in backups {
        let time = jiff::Timestamp::from_second(at.0)?.to_zoned_datetime(panel::time_zone());
        let line = format!(
            "{:<6} {}  {:>8}  {:<6}  {label}",
            id.0,
            time.strftime("%F %T %Z"),
            size_in_bytes(size),
            if pinned { "pinned" } else { "" }
        );
        println!("{}", line.trim_end());
    }
    Ok(())
}

pub fn export(
    options: &Options,
    id: BackupId,
    dir: &Path,
    server_files: Option<&Path>,
) -> Result<()> {
    let (backup, dir) = (options.data_only()?.backups().open(id)?, std::path::absolute(dir)?);
    let left_out = backup.export(&dir, server_files, &mut unstoppable(progress("Exporting")))?;
    eprintln!("{} is now the world of backup {id}.", dir.display());
    if !left_out.is_empty() {
        eprintln!(
            "The backup also holds {}. To get those too, add --server-files DIR.",
            left_out.join(", ")
        );
    }
    Ok(())
}

pub fn verify(options: &Options) -> Result<()> {
    let store = options.data_only()?.backups();
    let count = panel::verify_backups(&store, &mut unstoppable(progress("Verifying")))?;
    ensure!(
        count > 0,
        "There are no backups in {}. Name their folder with --backup-dir.",
        store.dir().display()
    );
    println!("Read {} back, and found no damage.", counted(count, "backup"));
    Ok(())
}
