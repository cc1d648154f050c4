//! The region reader and the action layer, beside the crates that do the same.

use std::fs::File;
use std::path::Path;
use std::time::Instant;

use fastanvil::{Chunk, CurrentJavaChunk, Region};
use model::{BlockBox, BlockPos, ResourceId, RunCommand};
use panel::{Caller, Panel, ServerDir, Settings};
use tokio::net::TcpStream;
use world::{Dimension, Extras, Sample};

use crate::report::{Report, Target, median, millis};
use crate::support::game::{Game, PASSWORD};

const SOLID_BLOCKS: usize = 66_660;

pub fn decode(report: &mut Report) {
    let work = "Decode 128×64×128 blocks and count the solid ones";
    let Some(world) = report.real_server(work).map(|it| it.join("world")) else { return };
    let timed = |count: fn(&Path) -> usize| {
        let began = Instant::now();
        assert_eq!(count(&world), SOLID_BLOCKS);
        began.elapsed().as_secs_f64() * 1000.0
    };
    let (ours, theirs) = (0..101).map(|_| (timed(count_ours), timed(count_with_fastanvil))).unzip();
    report.row(work, "ms", median(ours), ("`fastanvil` 0.32", median(theirs)), Target::AtMost(0.2));
}

fn count_ours(world: &Path) -> usize {
    let area =
        BlockBox::between(BlockPos { x: -128, y: -64, z: 32 }, BlockPos { x: -1, y: -1, z: 159 });
    let sample = Sample::read(
        &Dimension::find(world, &ResourceId::overworld()).unwrap(),
        area,
        Extras::default(),
    );
    sample.tally().filter(|(state, _)| !state.is_air()).map(|(_, count)| count).sum()
}

fn count_with_fastanvil(world: &Path) -> usize {
    let mut region =
        Region::from_stream(File::open(world.join("region/r.-1.0.mca")).unwrap()).unwrap();
    let mut solid = 0;
    for (x, z) in (24..32).flat_map(|x| (2..10).map(move |z| (x, z))) {
        let chunk: CurrentJavaChunk =
            fastnbt::from_bytes(&region.read_chunk(x, z).unwrap().unwrap()).unwrap();
        let places =
            (-64..0).flat_map(|y| (0..256).map(move |column| (column % 16, y, column / 16)));
        let blocks = places.filter_map(|(x, y, z)| chunk.block(x, y, z));
        solid += blocks
            .filter(|it| {
                !matches!(it.name(), "minecraft:air" | "minecraft:cave_air" | "minecraft:void_air")
            })
            .count();
    }
    solid
}

pub async fn commands(report: &mut Report) {
    let (game, data) = (Game::start().await, tempfile::tempdir().unwrap());
    let server_dir = Some(ServerDir::new(game.dir().to_owned()));
    let panel = Panel::open(Settings {
        data_dir: data.path().to_owned(),
        server_dir,
        ..Settings::default()
    })
    .await
    .unwrap();
    let mut peer =
        rcon::Connection::<TcpStream>::connect(("127.0.0.1", game.port), PASSWORD).await.unwrap();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let through_panel = async {
            for _ in 0..3000 {
                let command = RunCommand { command: "time set noon".into() };
                assert_eq!(
                    panel.run(&Caller::operator(), command).await.unwrap().reply,
                    "Set the time to 6000"
                );
            }
        };
        ours.push(3_000_000.0 / millis(through_panel).await);
        let through_peer = async {
            for _ in 0..200 {
                assert_eq!(peer.cmd("time set noon").await.unwrap(), "Set the time to 6000");
            }
        };
        theirs.push(200_000.0 / millis(through_peer).await);
    }
    let work = "Commands in sequence, audit included";
    report.row(
        work,
        "a second",
        median(ours),
        ("`rcon` 0.6", median(theirs)),
        Target::AtLeast(10.0),
    );
}
