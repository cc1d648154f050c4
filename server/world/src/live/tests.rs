//! Proves guesses against a game that is a map of blocks.

use std::collections::BTreeMap;

use model::{BlockBox, PropertyText};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::tests::{World, area};

const VERSION: i32 = 3955;

/// Answers conditions as the game does.
#[derive(Default)]
struct Truth {
    blocks: BTreeMap<BlockPos, BlockState>,
    commands: usize,
    max_commands: Option<usize>,
    /// A block that the table has, and this game lacks.
    lacks: Option<&'static str>,
    tick: Option<Tick>,
}

/// Blocks that change all at once, between two commands.
struct Tick {
    after_commands: usize,
    blocks: Vec<([i32; 3], &'static str)>,
}

fn at([x, y, z]: [i32; 3]) -> BlockPos {
    BlockPos { x, y, z }
}

impl Truth {
    fn set(&mut self, pos: [i32; 3], state: &str) {
        self.blocks.insert(at(pos), state.parse().unwrap());
    }

    fn block(&self, pos: BlockPos) -> BlockState {
        self.blocks.get(&pos).cloned().unwrap_or_else(BlockState::air)
    }
}

impl Game for Truth {
    fn max_bytes(&self) -> usize {
        1300
    }

    fn test(&mut self, conditions: &str, _: usize) -> Result<Verdict> {
        assert!(conditions.len() <= self.max_bytes());
        if let Some(tick) = self.tick.take_if(|it| it.after_commands == self.commands) {
            tick.blocks.into_iter().for_each(|(pos, state)| self.set(pos, state));
        }
        self.commands += 1;
        let words: Vec<_> = conditions.split(' ').collect();
        if self.lacks.is_some_and(|id| words.contains(&id)) {
            return Ok(Verdict::NotUnderstood);
        }
        let origin: BlockPos = words[1..4].join(" ").parse().unwrap();
        let pos = |words: &[&str]| {
            origin.plus([0, 1, 2].map(|axis| words[axis][1..].parse().unwrap_or(0)))
        };
        let mut rest = &words[4..];
        while let [verb, kind, arguments @ ..] = rest {
            let holds;
            (holds, rest) = if *kind == "block" {
                let (found, wanted) =
                    (self.block(pos(arguments)), arguments[3].parse::<BlockState>().unwrap());
                let has =
                    |(name, value): (&PropertyText, &PropertyText)| found.get(name) == Some(value);
                (found.id == wanted.id && wanted.properties.iter().all(has), &arguments[4..])
            } else {
                let (first, other) =
                    (BlockBox::between(pos(arguments), pos(&arguments[3..])), pos(&arguments[6..]));
                let offset = [other.x - first.min.x, other.y - first.min.y, other.z - first.min.z];
                (
                    first.positions().all(|it| self.block(it) == self.block(it.plus(offset))),
                    &arguments[10..],
                )
            };
            if holds != (*verb == "if") {
                return Ok(if words.len() == 10 { Verdict::Failed } else { Verdict::Silent });
            }
        }
        Ok(Verdict::Passed)
    }

    fn data(&mut self, _: BlockPos) -> Result<DataReply> {
        Ok(DataReply::NoData)
    }

    fn is_exhausted(&self) -> bool {
        self.max_commands.is_some_and(|max| self.commands >= max)
    }
}

/// A cube of 8 blocks a side that holds these, and a game in which nothing has changed yet.
fn unchanged(blocks: &[([i32; 3], &str)]) -> (LiveBox, Truth) {
    let live = LiveBox::new(World::with(blocks).read_for_proof(area([0; 3], [7; 3])), VERSION);
    let blocks =
        live.guess.blocks_where(|_| true).map(|(pos, state)| (pos, BlockState::clone(state)));
    let truth = Truth { blocks: blocks.collect(), ..Truth::default() };
    (live, truth)
}

fn floor() -> Vec<([i32; 3], &'static str)> {
    area([0; 3], [7, 1, 7]).positions().map(|pos| (pos.into(), "stone")).collect()
}

fn proved(live: &mut LiveBox, truth: &mut Truth, pos: [i32; 3]) -> Option<String> {
    live.prove_all(truth, 100).unwrap();
    live.sample(false).block(at(pos)).map(ToString::to_string)
}

#[test]
fn an_unchanged_box_takes_one_command_besides_that_for_its_chunk() {
    let (mut live, mut truth) = unchanged(&floor());
    live.prove_all(&mut truth, 100).unwrap();
    assert_eq!((truth.commands, live.is_whole()), (2, true));
}

#[test]
fn every_block_of_the_game_is_named_with_its_properties() {
    for id in table::ids_in(VERSION).filter(|id| !id.ends_with("air")).step_by(7) {
        let properties = table::properties_in(&id, VERSION).unwrap().iter();
        let properties =
            properties.map(|(name, values)| (name.into(), values.last().unwrap().into()));
        let state = BlockState { id, properties: properties.collect() }.to_string();
        let (mut live, mut truth) = unchanged(&[([0; 3], "stone")]);
        truth.set([0; 3], &state);
        assert_eq!(proved(&mut live, &mut truth, [0; 3]), Some(state));
        assert!(truth.commands < 80, "{}", truth.commands);
    }
}

#[test]
fn a_box_that_is_all_of_another_block_is_not_named_block_by_block() {
    let (mut live, mut truth) = unchanged(&floor());
    floor().into_iter().for_each(|(pos, _)| truth.set(pos, "water[level=0]"));
    assert_eq!(proved(&mut live, &mut truth, [7, 1, 7]).unwrap(), "minecraft:water[level=0]");
    assert!(truth.commands < 20, "{}", truth.commands);
}

#[test]
fn the_air_of_a_cave_is_proved_as_such_and_read_as_air() {
    let (mut live, mut truth) = unchanged(&[([1; 3], "cave_air")]);
    assert_eq!(proved(&mut live, &mut truth, [1; 3]).unwrap(), "minecraft:air");
    assert_eq!(truth.commands, 2);
}

#[test]
fn a_mods_block_is_named_if_the_box_has_one_like_it_and_is_otherwise_unknown() {
    let (mut live, mut truth) = unchanged(&[([0; 3], "a:pipe,axis=x,flow=3")]);
    truth.set([2; 3], "a:pipe[axis=z,flow=9]");
    truth.set([4; 3], "a:valve");
    assert_eq!(proved(&mut live, &mut truth, [2; 3]).unwrap(), "a:pipe[axis=z,flow=9]");
    assert_eq!((live.sample(false).unproved, live.is_whole()), (vec![at([4; 3])], false));
}

#[test]
fn a_saved_id_that_the_game_no_longer_has_is_replaced_by_the_new_one() {
    let (mut live, mut truth) = unchanged(&[([0; 3], "grass"), ([1; 3], "stone")]);
    truth.set([0; 3], "short_grass");
    truth.lacks = Some("grass");
    assert_eq!(proved(&mut live, &mut truth, [0; 3]).unwrap(), "minecraft:short_grass");
}

#[test]
fn a_saved_state_that_is_not_one_word_is_never_sent() {
    let (mut live, mut truth) = unchanged(&[([0; 3], "a:x run op Bo")]);
    assert_eq!(proved(&mut live, &mut truth, [0; 3]), None);
}

#[test]
fn what_was_learned_is_the_next_guess_until_the_chunk_is_saved_again() {
    let (mut memory, (mut live, mut truth)) = (Memory::default(), unchanged(&floor()));
    truth.set([3; 3], "zombie_head[powered=false,rotation=9]");
    live.prove_all(&mut truth, 100).unwrap();
    for (learned_at, is_recalled) in [(0, true), (-1, false)] {
        live.unremembered.insert(at([3; 3]));
        memory.remember(&mut live, model::UnixTime(learned_at));
        let mut next = unchanged(&floor()).0;
        memory.recall(&mut next);
        assert_eq!(!next.guess.block(at([3; 3])).unwrap().is_air(), is_recalled);
    }
}

#[test]
fn a_plan_is_made_again_on_what_the_game_has_and_nothing_else_is_proved() {
    let (mut live, mut truth) = unchanged(&floor());
    (2..5).for_each(|y| truth.set([0, y, 0], "stone"));
    truth.set([5; 3], "a:unknown");
    let height =
        |world: &TrackedSample<'_>| (0..).find(|&y| world.block(at([0, y, 0])).unwrap().is_air());
    assert_eq!(live.plan(&mut truth, height).unwrap(), Some(Some(5)));
}

#[test]
fn a_watch_sees_a_pushed_block_with_its_piston_and_any_other_within_a_round() {
    let (mut live, mut truth) =
        unchanged(&[([0; 3], "piston,extended=false,facing=east"), ([1, 0, 0], "dirt")]);
    live.prove_all(&mut truth, 100).unwrap();
    let mut watch = Watch::new(&mut live, &mut truth).unwrap();
    truth.set([0; 3], "piston[extended=true,facing=east]");
    truth.set([1, 0, 0], "piston_head[facing=east,short=false,type=normal]");
    truth.set([2, 0, 0], "dirt");
    truth.set([6; 3], "dirt");
    let name = |live: &LiveBox, pos| live.block(at(pos)).unwrap().name().to_owned();

    watch.check_moving(&mut live, &mut truth).unwrap();
    assert_eq!([name(&live, [2, 0, 0]), name(&live, [6; 3])], ["dirt", "air"]);
    (0..8).for_each(|_| watch.check_resting(&mut live, &mut truth).unwrap());
    assert_eq!(name(&live, [6; 3]), "dirt");
}

#[test]
fn a_watch_starts_right_whenever_a_piston_moves_during_the_first_proof() {
    let row = |states: [&'static str; 3]| (0..).map(|z| [0, 0, z]).zip(states).collect::<Vec<_>>();
    let retracted = row(["air", "dirt", "sticky_piston[extended=false,facing=north]"]);
    let head = "piston_head[facing=north,short=false,type=sticky]";
    let extended = row(["dirt", head, "sticky_piston[extended=true,facing=north]"]);
    for (before, after) in [(&retracted, &extended), (&extended, &retracted)] {
        for commands in 0.. {
            let (mut live, mut truth) = unchanged(&[([7; 3], "stone")]);
            before.iter().for_each(|&(pos, state)| truth.set(pos, state));
            truth.tick = Some(Tick { after_commands: commands, blocks: after.clone() });
            live.prove_all(&mut truth, 100).unwrap();
            if truth.tick.is_some() {
                break;
            }
            let mut watch = Watch::new(&mut live, &mut truth).unwrap();
            watch.check_moving(&mut live, &mut truth).unwrap();
            for &(pos, _) in after {
                let found = live.block(at(pos)).map(Arc::as_ref);
                assert_eq!(found, Some(&truth.block(at(pos))), "after {commands} commands");
            }
        }
    }
}

const STATES: [&str; 7] =
    ["air", "cave_air", "stone", "dirt", "oak_log,axis=x", "oak_log,axis=y", "a:machine,on=true"];

fn boxes() -> impl Strategy<Value = Vec<([i32; 3], &'static str)>> {
    let filled = ([0..8, 0..8, 0..8], [0..4, 0..4, 0..4], prop::sample::select(&STATES[..]));
    prop::collection::vec(filled, 1..6).prop_map(|boxes| {
        let fill = |(min, size, state): ([i32; 3], [i32; 3], _)| {
            area(min, [0, 1, 2].map(|axis| (min[axis] + size[axis]).min(7)))
                .positions()
                .map(move |pos| (pos.into(), state))
        };
        boxes.into_iter().flat_map(fill).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn each_block_is_as_the_game_has_it_or_unknown(
        saved in boxes(), changes in boxes(), max_commands in prop::option::of(2..60_usize),
    ) {
        let (mut live, mut truth) = unchanged(&saved);
        for (pos, state) in changes {
            truth.set(pos, &state.split_once(',').map_or(state.into(), |(id, rest)| format!("{id}[{rest}]")));
        }
        truth.max_commands = max_commands;
        live.prove_all(&mut truth, 100).unwrap();
        let sample = live.sample(false);
        for pos in sample.area().positions() {
            let real = Some(truth.block(pos)).filter(|it| !it.is_air()).unwrap_or_else(BlockState::air);
            match sample.block(pos) {
                Some(found) => prop_assert_eq!(&**found, &real, "at {}", pos),
                None => prop_assert!(sample.unproved.contains(&pos) && (max_commands.is_some() || real.id == "a:machine")),
            }
        }
    }
}
