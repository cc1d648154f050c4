//! The region reader beside `fastanvil`, and commands beside a bare RCON link.

use std::fs::File;
use std::path::Path;
use std::time::Instant;

use fastanvil::{Chunk, CurrentJavaChunk, Region};
use model::{BlockBox, BlockPos, DimensionId, RunCommand};
use panel::{Caller, Panel, ServerDir, Settings};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use world::{Dimension, Extras, Sample};

use crate::report::{Report, Target, median, millis};
use crate::support::game::{Game, PASSWORD};

const SOLID_BLOCKS: usize = 66_660;

const COMMAND: &str = "time set noon";
const COMMANDS_PER_TURN: u32 = 3000;

/// The panel also checks and audits each command, so it is slower than a bare link.
const LEAST_SHARE_OF_BARE_LINK: f64 = 0.1;

pub fn decode(report: &mut Report) {
    let work = "Decode 128×64×128 blocks and count the solid ones";
    let Some(world) = report.real_server(work).map(|it| it.join("world")) else { return };
    let timed = |count: fn(&Path) -> usize| {
        let began = Instant::now();
        assert_eq!(count(&world), SOLID_BLOCKS);
        began.elapsed().as_secs_f64() * 1000.0
    };
    let (ours, theirs) = (0..101).map(|_| (timed(count_ours), timed(count_with_fastanvil))).unzip();
    report.row(
        work,
        "ms",
        median(ours),
        ("`fastanvil` 0.32", median(theirs)),
        Target::AtMost(1.0 / 8.0),
    );
}

fn count_ours(world: &Path) -> usize {
    let area =
        BlockBox::between(BlockPos { x: -128, y: -64, z: 32 }, BlockPos { x: -1, y: -1, z: 159 });
    let sample = Sample::read(
        &Dimension::find(world, &DimensionId::overworld()).unwrap(),
        area,
        Extras::default(),
    );
    sample.count_states().filter(|(state, _)| !state.is_air()).map(|(_, count)| count).sum()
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
    game.state().settings.remove_delays();
    let server_dir = Some(ServerDir::new(game.dir().to_owned()));
    let panel = Panel::open(Settings {
        data_dir: data.path().to_owned(),
        server_dir,
        ..Settings::default()
    })
    .await
    .unwrap();
    let mut link = BareLink::open(game.port).await;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let through_panel = async || {
            let command = RunCommand { command: COMMAND.into() };
            panel.run(&Caller::operator(), command).await.unwrap().reply
        };
        ours.push(commands_a_second(through_panel).await);
        theirs.push(commands_a_second(async || link.send(BareLink::COMMAND, COMMAND).await).await);
    }
    report.row(
        "Commands in sequence, audit included",
        "a second",
        median(ours),
        ("a bare RCON link", median(theirs)),
        Target::AtLeast(LEAST_SHARE_OF_BARE_LINK),
    );
}

async fn commands_a_second(mut run: impl AsyncFnMut() -> String) -> f64 {
    let all = async {
        for _ in 0..COMMANDS_PER_TURN {
            assert_eq!(run().await, "Set the time to 6000");
        }
    };
    f64::from(COMMANDS_PER_TURN) * 1000.0 / millis(all).await
}

/// The least that an RCON client can do: it writes one packet and reads one, and never sleeps.
struct BareLink(BufReader<TcpStream>);

impl BareLink {
    const COMMAND: i32 = 2;
    const LOGIN: i32 = 3;

    async fn open(port: u16) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let mut link = Self(BufReader::new(stream));
        link.send(Self::LOGIN, PASSWORD).await;
        link
    }

    /// A packet is its length, an id, its type, the body and two zero bytes.
    async fn send(&mut self, kind: i32, body: &str) -> String {
        let header = [body.len() as i32 + 10, 1, kind].map(i32::to_le_bytes);
        let request = [header.as_flattened(), body.as_bytes(), &[0, 0]].concat();
        self.0.write_all(&request).await.unwrap();
        let mut reply = vec![0; self.0.read_u32_le().await.unwrap() as usize];
        self.0.read_exact(&mut reply).await.unwrap();
        String::from_utf8_lossy(&reply[8..reply.len() - 2]).into_owned()
    }
}
