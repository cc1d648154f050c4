//! Exports a run's record, checks it and makes a video of it.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use arena::Record;
use model::arena::{CreateRuns, RunId};
use panel::ReadRecord;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::cli::{Options, run_alone};

const FORMAT: &str = "blockdeck-arena-run";
const FORMAT_VERSION: u32 = 1;

const MANIFEST: &str = "manifest.json";
const WORLD: &str = "world.json";
const ACTIONS: &str = "actions.jsonl";
const SUMMARY: &str = "summary.json";

/// Twice what the longest run takes.
const MAX_FILE_BYTES: u64 = 600 * CreateRuns::MAX_ACTIONS as u64;

pub async fn export(options: &Options, id: RunId, folder: Option<PathBuf>) -> Result<()> {
    let Record { run, world, steps } = run_alone(options.data_only()?, ReadRecord(id)).await?;
    let folder = folder.unwrap_or_else(|| id.to_string().into());
    let is_taken = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!is_taken, "{} is not empty. Name another folder with --output.", folder.display());

    let manifest = json!({
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "blockdeck": env!("CARGO_PKG_VERSION"),
        "run_id": id,
        "exported_at": panel::now(),
        "unofficial": true,
        "files": { "world": WORLD, "actions": ACTIONS, "summary": SUMMARY },
    });
    let write = || -> io::Result<()> {
        fs::create_dir_all(&folder)?;
        let mut actions = BufWriter::new(File::create(folder.join(ACTIONS))?);
        for step in &steps {
            serde_json::to_writer(&mut actions, step)?;
            actions.write_all(b"\n")?;
        }
        actions.flush()?;
        // The manifest comes last, so a folder that has one is whole.
        [(WORLD, json!(world)), (SUMMARY, json!(run)), (MANIFEST, manifest)]
            .into_iter()
            .try_for_each(|(name, content)| fs::write(folder.join(name), format!("{content:#}\n")))
    };
    write().with_context(|| format!("Cannot write to {}", folder.display()))?;
    println!("Wrote {id}, with {} actions, to {}.", steps.len(), folder.display());
    Ok(())
}

pub async fn replay(options: &Options, run: &str, video: Option<&Path>) -> Result<()> {
    // An export is named for its run, so a run's id wins over a folder of the same name.
    let record = match run.parse() {
        Ok(id) => run_alone(options.data_only()?, ReadRecord(id)).await?,
        Err(_) if Path::new(run).is_dir() => import(Path::new(run))?,
        Err(_) => {
            bail!("{} is neither a run's id, such as run-12, nor a folder.", model::quoted(run))
        }
    };
    let id = record.run.run_id;
    let game = record.check().with_context(|| format!("The record of {id} does not hold"))?;
    println!(
        "The record of {id} holds: {} actions, {} of {} gems, {}.",
        game.actions(),
        game.gems(),
        record.world.rooms.len(),
        record.run.end_reason.map_or("not ended", |reason| reason.explanation())
    );
    let Some(video) = video else { return Ok(()) };
    let frames = match video.extension().is_some_and(|it| it.eq_ignore_ascii_case("gif")) {
        true => File::create(video)
            .and_then(|it| arena::write_gif(&record, BufWriter::new(it)))
            .map_err(Into::into),
        false => write_video(&record, video),
    };
    let frames = frames.with_context(|| format!("Cannot write {}", video.display()))?;
    let skipped = if frames > record.steps.len() { "" } else { ", spread evenly over the run" };
    println!("Wrote {frames} frames{skipped} to {}.", video.display());
    Ok(())
}

fn import(folder: &Path) -> Result<Record> {
    let manifest: Value = read_one(folder, MANIFEST)?;
    ensure!(
        manifest["format"] == FORMAT && manifest["version"] == FORMAT_VERSION,
        "{} is not an export that this release can read.",
        folder.display()
    );
    let (run, world) = (read_one(folder, SUMMARY)?, read_one(folder, WORLD)?);
    Ok(Record { run, world, steps: read_all(folder, ACTIONS)? })
}

fn read_one<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    read_all(folder, name)?.pop().with_context(|| format!("{name} is empty"))
}

fn read_all<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Vec<T>> {
    let path = folder.join(name);
    let read = || -> Result<_> {
        let file = BufReader::new(File::open(&path)?.take(MAX_FILE_BYTES));
        Ok(serde_json::Deserializer::from_reader(file).into_iter().collect::<Result<_, _>>()?)
    };
    read().with_context(|| format!("Cannot read {}", path.display()))
}

fn write_video(record: &Record, video: &Path) -> Result<usize> {
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-y", "-loglevel", "error", "-f", "gif", "-i", "pipe:0", "-pix_fmt", "yuv420p"])
        .args(["-vf", "scale=iw*2:ih*2:flags=neighbor,fps=20"])
        // A path that begins with a slash is neither an option nor a URL.
        .arg(std::path::absolute(video)?)
        .stdin(Stdio::piped())
        .spawn()
        .context("a video takes ffmpeg. Install that, or name a .gif file")?;
    let frames = arena::write_gif(record, BufWriter::new(ffmpeg.stdin.take().context("no pipe")?));
    ensure!(ffmpeg.wait()?.success(), "ffmpeg failed, for the reason above");
    Ok(frames?)
}
