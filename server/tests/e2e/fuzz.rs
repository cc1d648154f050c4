//! Seeded mutations of real input, for the parsers that we wrote. None may panic or hang.
//!
//! `PROPTEST_CASES` makes it longer.

use std::io::Write;

use minecraft::log::{Gatherer, redacted};
use minecraft::reply::{self, OnlinePlayers};
use model::{BlockBox, BlockPos, BlockState, Corner, DimensionId, Placements, ProbeReport, View};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;
use world::edit::{Block, Plan, Record, UndoScope};
use world::live::TrackedSample;
use world::{Dimension, Extras, Pattern, Sample};

use crate::support::panel::Panel;
use crate::support::real_data;

/// What parsers trip over.
const SPLINTERS: [&str; 16] = [
    "",
    "é",
    "§",
    "😀",
    "\n",
    "[",
    "]",
    "\"",
    ":",
    "/",
    " ",
    "-",
    "0",
    "65535",
    "4294967296",
    "99999999999999999999",
];

/// One of `seeds`, with a few stretches replaced.
fn mutated(seeds: &'static [&'static str]) -> impl Strategy<Value = String> {
    let cuts = prop::collection::vec((any::<Index>(), 0..4_usize, select(&SPLINTERS[..])), 0..4);
    (select(seeds), cuts).prop_map(|(seed, cuts)| {
        cuts.into_iter().fold(seed.to_owned(), |mut text, (at, length, splinter)| {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), splinter);
            text
        })
    })
}

const REPLIES: &[&str] = &[
    "There are 2 of a max of 20 players online: A (1fe4561d-90c3-4590-a846-b82bd11d0383), B (...",
    "The game is frozenTarget tick rate: 20.0 per second.\nAverage time per tick: 1,2ms (Target: 50.0ms)",
    "The time is 1234",
    "Test passed, count: 3",
    "Too many blocks in the specified area (maximum 32768, specified 40000)",
    "A has the following entity data: [1.5d, 64.0d, -2.0E-5d]",
    "Unknown block type 'minecraft:x'...ck 1 2 3 x<--[HERE]",
    "Banned A: §cBanned by an operator.",
];

const LOG_LINES: &[&str] = &[
    "[12:34:56] [Server thread/INFO]: A[/203.0.113.7:5123] logged in\n\tat a.B.c",
    "[12:34:56] [RCON Client /127.0.0.1 #2/WARN] (Logger) §x§1<A> hi",
    "[29Oct2024 16:59:21.948] [main/ERROR] [a.b/MARK]: A issued server command: /login x",
];

const ARGUMENTS: &[&str] = &[
    "minecraft:repeater[delay=2,facing=west]",
    "*_ore|lever[powered=true]",
    "[8.5, 70, -3]",
    r#"[[["oak_sign",[1,2,3],{"rotation":4},{"front_text":{"messages":["a"]}}]]]"#,
    r#"{"order":1,"type":"states","first":0,"states":["a:b[c=1]"]}"#,
];

const SOCKET_MESSAGES: &[&str] = &[
    r#"{"type":"view","encoding":"blit","columns":51,"rows":19,"grey":true}"#,
    r#"{"type":"view","encoding":"game","columns":1,"rows":1,"main":true}"#,
    r#"{"type":"ack","frame":1}"#,
    r#"{"type":"key","key":"F5","ctrl":true,"shift":true}"#,
    r#"{"type":"key","key":"a","ctrl":true}"#,
    r#"{"type":"codes","codes":[27,255]}"#,
    r#"{"type":"mouse","action":"press","x":1,"y":1,"button":"left"}"#,
    r#"1{"columns":80,"rows":24}"#,
];

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_reply_is_read_or_not(text in mutated(REPLIES)) {
        _ = (reply::outcome(&text), reply::count(&text), reply::game_time(&text), reply::banned_or_pardoned(&text));
        _ = (reply::written(&text), reply::syntax_error(&text), reply::tick_state(&text), reply::position(&text));
        prop_assert!(reply::tick_time(&text).is_none_or(f64::is_finite));
        _ = OnlinePlayers::parse(&text).map(|online| online.unnamed_in(&text));
    }

    #[test]
    fn any_log_line_becomes_an_entry(text in mutated(LOG_LINES)) {
        let mut gatherer = Gatherer::default();
        let mut entries: Vec<_> = text.lines().filter_map(|line| gatherer.push(line)).collect();
        entries.extend(gatherer.finish());
        prop_assert!(!entries.is_empty());
        entries.iter().for_each(|it| _ = (model::formatting::spans(&it.text), redacted(&it.text)));
    }

    #[test]
    fn an_argument_that_passes_is_one_word_of_a_command(text in mutated(ARGUMENTS)) {
        _ = (text.parse::<Pattern>(), text.parse::<BlockPos>(), serde_json::from_str::<ProbeReport>(&text));
        let listed = serde_json::from_str(&text).into_iter().flat_map(|Placements(blocks)| blocks);
        for state in listed.map(|it| it.state).chain(text.parse::<BlockState>()) {
            let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"{}\"'@#".contains(&byte);
            prop_assert!(state.to_string().bytes().all(is_plain));
        }
    }
}

/// The chunk of the well-filled chest, stored without compression, so that damage reaches the parser.
#[test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
fn any_damage_to_a_real_chunk_can_be_read_drawn_and_planned_over() {
    let region = std::fs::read(real_data("chunker/world/region/r.0.0.mca")).unwrap();
    let start = (u32::from_be_bytes(*region[8..].first_chunk().unwrap()) >> 8) as usize * 4096;
    let mut stored = vec![0; 8192 + 5];
    stored[8..12].copy_from_slice(&[0, 0, 2, 255]);
    std::io::copy(&mut flate2::read::ZlibDecoder::new(&region[start + 5..]), &mut stored).unwrap();
    let length = stored.len() as u32 - 8192 - 4;
    (&mut stored[8192..]).write_all(&[&length.to_be_bytes()[..], &[3]].concat()).unwrap();

    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir(dir.path().join("region")).unwrap();
    let dimension = Dimension::find(dir.path(), &DimensionId::overworld()).unwrap();
    let chest = BlockPos { x: 32, y: -60, z: 1 };
    let area = BlockBox::between(chest, chest).grown([2; 3]);
    proptest!(config(), |(damage in prop::collection::vec((8192..stored.len(), any::<u8>()), 1..4))| {
        let mut bytes = stored.clone();
        damage.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        std::fs::write(dir.path().join("region/r.0.0.mca"), bytes).unwrap();
        let sample = Sample::read(&dimension, area, Extras { entities: false, block_data: true });
        prop_assert_eq!(sample.block(chest).is_some(), sample.saved_at().is_some());
        world::render::png(&sample, BlockBox::between(chest, chest), View::Isometric, Corner::SouthEast).unwrap();
        let air = Block::from(std::sync::Arc::new(BlockState::air()));
        if let Ok(plan) = Plan::new(&TrackedSample::new(&sample), [(chest, air)], world::edit::GivenData::IsAdded, 3837) {
            let record = Record::from_bytes(&plan.record.to_bytes().unwrap()).unwrap();
            let undos = Record::undo_all(vec![(record, UndoScope::Untouched)], &TrackedSample::new(&sample), 3837).unwrap();
            prop_assert!(undos[0].changes.is_empty());
        }
    });
}

/// A panic would end the socket's task, and so cut it without a close frame.
#[tokio::test]
async fn any_message_on_a_terminals_socket_is_taken_or_answered_with_a_close_frame() {
    let panel = Panel::alone().await;
    let mut runner = TestRunner::new(config());
    for _ in 0..config().cases / 4 {
        let message = mutated(SOCKET_MESSAGES).new_tree(&mut runner).unwrap().current();
        let (path, opening) = if message.starts_with('1') {
            ("/session/dev1", "{}")
        } else {
            ("/screen/dev1", SOCKET_MESSAGES[0])
        };
        println!("{message}");
        let mut socket = panel.admin().socket(path).await.unwrap();
        for message in [opening, &message, &json!(1).to_string()] {
            socket.send(message).await;
        }
        assert_eq!(socket.closing().await.0, 4002);
    }
}
