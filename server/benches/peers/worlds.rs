//! The work that goes through a whole world: the map, a search, and backups.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fastanvil::Region;
use serde_json::json;
use tempfile::{TempDir, tempdir};
use tokio::process::Command;

use crate::report::{Report, Target, median, millis};
use crate::support::panel::Launch;
use crate::support::survival::{advance, chunks_of, files_under, last_moment};

const TURNS: usize = 3;

/// How long a program takes in milliseconds, and its peak memory in MiB as last seen.
async fn cost(command: &mut Command) -> (f64, f64) {
    let (began, mut peak) = (Instant::now(), 0.0);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let status_file = format!("/proc/{}/status", child.id().unwrap());
    loop {
        if let Ok(status) = tokio::time::timeout(Duration::from_millis(50), child.wait()).await {
            assert!(status.unwrap().success(), "{command:?}");
            return (began.elapsed().as_secs_f64() * 1000.0, peak);
        }
        let status = fs::read_to_string(&status_file).unwrap_or_default();
        let kibibytes = status
            .split_once("VmHWM:")
            .and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<f64>().ok());
        peak = kibibytes.map_or(peak, |it| it / 1024.0);
    }
}

async fn run(launch: &Launch, verb: &str) -> (f64, f64) {
    cost(launch.command().args(["world", verb])).await
}

fn beside(server: &TempDir) -> Launch {
    Launch::new().flag("--server-dir", server.path())
}

fn kilobytes(dir: &Path) -> f64 {
    files_under(dir).iter().map(|name| fs::metadata(dir.join(name)).unwrap().len()).sum::<u64>()
        as f64
        / 1000.0
}

/// Replaces the value of the first tag with this type and name.
fn set_tag(nbt: &mut [u8], kind: u8, name: &str, value: &[u8]) {
    let header = [&[kind, 0, name.len() as u8], name.as_bytes()].concat();
    let start = nbt.windows(header.len()).position(|it| it == header).unwrap() + header.len();
    nbt[start..][..value.len()].copy_from_slice(value);
}

/// Turns the grass of one chunk into gold.
fn change_one_chunk(world: &Path) {
    let path = world.join("region/r.-1.2.mca");
    let (x, z) = (22, 4);
    let mut chunk: fastnbt::Value = fastnbt::from_bytes(&chunks_of(&path)[&(x, z)]).unwrap();
    fn gild(value: &mut fastnbt::Value) {
        match value {
            fastnbt::Value::Compound(fields) => fields.values_mut().for_each(gild),
            fastnbt::Value::List(items) => items.iter_mut().for_each(gild),
            fastnbt::Value::String(id) if id == "minecraft:grass_block" => {
                *id = "minecraft:gold_block".into()
            }
            _ => {}
        }
    }
    gild(&mut chunk);
    let mut region =
        Region::from_stream(File::options().read(true).write(true).open(path).unwrap()).unwrap();
    region.write_chunk(x, z, &fastnbt::to_bytes(&chunk).unwrap()).unwrap();
}

pub async fn map(report: &mut Report) {
    if report.real_server("The map").is_none() {
        return;
    }
    let (mut ours, mut again, mut theirs) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..TURNS {
        let (server, output) = (last_moment(), tempdir().unwrap());
        let (launch, world) = (beside(&server), server.path().join("world"));
        theirs
            .push(cost(Command::new("minedmap").arg("-j1").arg(&world).arg(output.path())).await.0);
        ours.push(run(&launch, "render").await.0);
        // The panel does not trust the date of a file that has just been written.
        tokio::time::sleep(Duration::from_secs(3)).await;
        run(&launch, "render").await;
        change_one_chunk(&world);
        again.push(run(&launch, "render").await.0);
    }
    let ours = median(ours);
    report.row(
        "Drawing the whole map",
        "ms",
        ours,
        ("`minedmap -j1` 2.8", median(theirs)),
        Target::AtMost(1.0 / 3.0),
    );
    report.row(
        "Drawing it again after one chunk has changed",
        "ms",
        median(again),
        ("all of it", ours),
        Target::AtMost(0.1),
    );
}

pub async fn search(report: &mut Report) {
    if report.real_server("A search").is_none() {
        return;
    }
    let server = last_moment();
    let (panel, world) = (beside(&server).start().await, server.path().join("world"));
    let regions: Vec<_> = files_under(&world)
        .into_iter()
        .filter(|it| it.extension().is_some_and(|it| it == "mca") && !it.starts_with("poi"))
        .collect();
    for (what, term) in
        [("an item", json!({ "item": "elytra" })), ("a block", json!({ "block": "*diamond_ore" }))]
    {
        let (mut ours, mut inflating) = (Vec::new(), Vec::new());
        for _ in 0..TURNS {
            ours.push(millis(panel.run_job("/api/search", term.clone())).await);
            inflating.push(
                millis(async {
                    regions.iter().for_each(|name| drop(chunks_of(&world.join(name))))
                })
                .await,
            );
        }
        report.row(
            &format!("Searching for {what}"),
            "ms",
            median(ours),
            ("inflating the chunks", median(inflating)),
            Target::AtMost(3.0),
        );
    }
}

pub async fn backups(report: &mut Report) {
    if report.real_server("Backups").is_none() {
        return;
    }
    let (server, repository) = (tempdir().unwrap(), tempdir().unwrap());
    let launch = beside(&server);
    let restic = async |arguments: &[&str]| {
        let mut restic = Command::new("restic");
        restic
            .env("RESTIC_PASSWORD", "bench")
            .arg("--no-cache")
            .arg("--repo")
            .arg(repository.path());
        cost(restic.args(arguments).current_dir(server.path())).await.0
    };
    let sizes =
        || (kilobytes(&launch.dir.path().join("data/backups")), kilobytes(repository.path()));
    restic(&["init"]).await;
    let mut totals = Vec::new();
    for moment in 1..=4 {
        advance(server.path(), moment);
        run(&launch, "backup").await;
        restic(&["backup", "world"]).await;
        totals.push(sizes());
    }
    let [first, second, _, all] = totals[..] else { unreachable!() };
    report.row("Backups of four moments", "kB", all.0, ("restic", all.1), Target::AtMost(0.5));
    report.row(
        "The second, after the first",
        "kB",
        second.0 - first.0,
        ("restic", second.1 - first.1),
        Target::AtMost(0.1),
    );
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..TURNS {
        ours.push(run(&launch, "backup").await.0);
        theirs.push(restic(&["backup", "world"]).await);
    }
    report.row(
        "A backup with nothing changed",
        "ms",
        median(ours),
        ("restic", median(theirs)),
        Target::AtMost(1.0),
    );
    report.absolute("… its size", "kB", (sizes().0 - all.0) / TURNS as f64, Some(100.0));
}

/// A world of `count` regions, which are those of the real one over and over, each moved to its place.
fn repeated_world(real: &TempDir, count: usize) -> TempDir {
    let (server, from) = (tempdir().unwrap(), real.path().join("world"));
    fs::create_dir_all(server.path().join("world/region")).unwrap();
    for name in ["server.properties", "world/level.dat"] {
        fs::copy(real.path().join(name), server.path().join(name)).unwrap();
    }
    let regions: Vec<_> = files_under(&from.join("region"))
        .iter()
        .map(|name| chunks_of(&from.join("region").join(name)))
        .filter(|it| !it.is_empty())
        .collect();
    for (number, chunks) in regions.iter().cycle().take(count).enumerate() {
        let (region_x, region_z) = (number % 32, number / 32);
        let file = File::create_new(
            server.path().join(format!("world/region/r.{region_x}.{region_z}.mca")),
        );
        let mut region = Region::create(file.unwrap()).unwrap();
        for (&(x, z), nbt) in chunks {
            let mut nbt = nbt.clone();
            set_tag(&mut nbt, 3, "xPos", &((region_x * 32 + x) as i32).to_be_bytes());
            set_tag(&mut nbt, 3, "zPos", &((region_z * 32 + z) as i32).to_be_bytes());
            region.write_chunk(x, z, &nbt).unwrap();
        }
    }
    server
}

pub async fn many_regions(report: &mut Report) {
    if report.real_server("Many regions").is_none() {
        return;
    }
    let real = last_moment();
    let servers = [100, 1000].map(|count| repeated_world(&real, count));
    for (work, verb) in [("Drawing", "render"), ("Backing up", "backup")] {
        let (small, large) =
            (run(&beside(&servers[0]), verb).await, run(&beside(&servers[1]), verb).await);
        report.row(
            &format!("{work} 1,000 regions"),
            "s",
            large.0 / 1000.0,
            ("100 regions", small.0 / 1000.0),
            Target::AtMost(15.0),
        );
        report.absolute("… peak memory", "MiB", large.1, Some(150.0));
    }
}
