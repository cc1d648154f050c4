mod placing;

use fastnbt::nbt;
use insta::assert_snapshot;
use model::BlockBox;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Sample;
use crate::tests::{World, area};

fn at([x, y, z]: [i32; 3]) -> BlockPos {
    BlockPos { x, y, z }
}

fn world(blocks: &[([i32; 3], &str)]) -> Sample {
    World::with(blocks).read(area([0; 3], [15; 3]), false)
}

fn plan(world: &Sample, wanted: &[([i32; 3], &str)]) -> Plan {
    let block = |&(pos, state): &(_, &str)| {
        (at(pos), Arc::new(state.parse::<BlockState>().unwrap()).into())
    };
    Plan::new(&TrackedSample::new(world), wanted.iter().map(block), GivenData::IsAdded, 3955)
        .unwrap()
}

fn lines(script: &Script) -> String {
    let line = |step: &Step| match step {
        Step::Fill(fill) => format!("{} {}\n", fill.area, fill.state.name()),
        Step::Check(pos, ..) => format!("check {pos}\n"),
        Step::TakeBack { from, to, .. } => format!("take back {to} if {from} stays\n"),
        Step::Wait(ticks) => format!("wait {ticks}\n"),
        Step::Data(_, command) => format!("{command}\n"),
    };
    script.steps.iter().map(line).collect()
}

fn plan_undo(record: Record, world: &Sample) -> Undo {
    Record::undo_all(vec![(record, UndoScope::Untouched)], &TrackedSample::new(world), 3955)
        .unwrap()
        .remove(0)
}

#[test]
fn what_hangs_is_placed_after_its_support_and_removed_before_it() {
    let hanging = [
        ([5, 3, 5], "lantern[hanging=true]"),
        ([5, 4, 5], "oak_hanging_sign"),
        ([5, 5, 5], "stone"),
        ([4, 5, 5], "water"),
        ([6, 5, 5], "lever[face=wall,facing=east]"),
    ];
    let built = plan(&world(&[([0; 3], "stone")]), &hanging);
    assert_snapshot!(lines(&built.script), @r"
    [5, 5, 5] to [5, 5, 5] stone
    [5, 4, 5] to [5, 4, 5] oak_hanging_sign
    [5, 3, 5] to [5, 3, 5] lantern
    [6, 5, 5] to [6, 5, 5] lever
    [4, 5, 5] to [4, 5, 5] water
    ");
    let back = built
        .changes
        .into_iter()
        .map(|(pos, it)| (pos, Change { before: it.after, after: it.before }));
    assert_snapshot!(lines(&Script::new(&back.collect(), 3955).unwrap()), @r"
    [6, 5, 5] to [6, 5, 5] air
    [5, 3, 5] to [5, 3, 5] air
    [5, 4, 5] to [5, 4, 5] air
    [4, 5, 5] to [5, 5, 5] air
    ");
}

#[test]
fn sand_that_has_fallen_is_put_back_where_it_was() {
    let before = world(&[
        ([5, 0, 5], "stone"),
        ([5, 4, 5], "dirt"),
        ([5, 5, 5], "sand"),
        ([5, 6, 5], "gravel"),
    ]);
    let record = plan(&before, &[([5, 4, 5], "air")]).record;
    let record = Record::from_bytes(&record.to_bytes().unwrap()).unwrap();
    let after = world(&[([5, 0, 5], "stone"), ([5, 1, 5], "sand"), ([5, 2, 5], "gravel")]);
    let undo = plan_undo(record, &after);
    assert_snapshot!(lines(&undo.script), @r"
    [5, 2, 5] to [5, 2, 5] air
    [5, 1, 5] to [5, 1, 5] air
    [5, 4, 5] to [5, 4, 5] dirt
    [5, 5, 5] to [5, 5, 5] sand
    [5, 6, 5] to [5, 6, 5] gravel
    ");
    assert!(undo.left_alone.is_empty());
}

#[test]
fn power_is_placed_after_what_it_feeds_and_power_that_is_already_there_is_warned_of() {
    let line = [
        ([1, 1, 1], "redstone_block"),
        ([2, 1, 1], "redstone_wire"),
        ([3, 1, 1], "repeater"),
        ([4, 1, 1], "redstone_lamp"),
    ];
    let floor = [([2, 0, 1], "stone"), ([3, 0, 1], "stone")];
    let fresh = plan(&world(&floor), &line);
    let order: Vec<_> =
        lines(&fresh.script).lines().map(|it| it.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(order, ["redstone_lamp", "repeater", "redstone_block", "redstone_wire"]);
    assert_eq!(fresh.warnings, [""; 0]);
    assert!(
        plan(&world(&[floor[1], ([2, 1, 1], "redstone_wire,power=9")]), &line[2..]).warnings[0]
            .contains("[3, 1, 1]")
    );
}

#[test]
fn what_the_game_does_by_itself_does_not_keep_a_block_from_being_restored() {
    let data = serde_json::json!({ "Items": [{ "Slot": 0, "id": "coal" }] });
    let data = Some(Box::new(BlockData::allowed(data.as_object().unwrap(), 3955).unwrap()));
    for (placed, data, became) in [
        ("air", None, "water,level=0"),
        ("air", None, "snow"),
        ("dirt", None, "grass_block"),
        ("stone", data, "stone"),
    ] {
        let block = Block { state: Arc::new(placed.parse().unwrap()), data };
        let record = Plan::new(
            &TrackedSample::new(&world(&[([5; 3], "gold_block")])),
            [(at([5; 3]), block)],
            GivenData::IsAdded,
            3955,
        )
        .unwrap()
        .record;
        let undo = plan_undo(record, &world(&[([5; 3], became)]));
        assert_eq!(lines(&undo.script), "[5, 5, 5] to [5, 5, 5] gold_block\n", "{became}");
    }
}

#[test]
fn the_other_half_of_a_bed_is_on_record() {
    let bed = world(&[
        ([5, 1, 5], "red_bed,part=foot,facing=east"),
        ([6, 1, 5], "red_bed,part=head,facing=east"),
    ]);
    let record = plan(&bed, &[([5, 1, 5], "stone")]).record;
    assert_eq!(
        record.neighbours().map(|(pos, _, is_certain)| (pos, is_certain)).collect::<Vec<_>>(),
        [(at([6, 1, 5]), true)]
    );
}

#[test]
fn data_is_written_in_the_syntax_of_the_game_or_refused() {
    let write = |fields, saved_by, game| {
        let fastnbt::Value::Compound(fields) = fields else { panic!() };
        snbt::commands(at([1, 2, 3]), &BlockData { fields, data_version: saved_by }, None, game)
    };
    let mixed = nbt!({ "a:b": [{ "": "x\n\"" }, { "c": 1e-7_f32 }], "d": fastnbt::IntArray::new(vec![-1, 2]) });
    assert_eq!(
        write(mixed, 4325, 4325).unwrap(),
        [r#"data merge block 1 2 3 {"a:b":["x\x0a\"",{c:1e-7f}],d:[I;-1,2]}"#]
    );
    assert!(write(nbt!({ "a": f64::NAN }), 3955, 3955).is_err());
    assert!(write(nbt!({ "Items": [{ "id": "a:b", "Count": 1_i8 }] }), 3700, 3955).is_err());
}

/// The bytes were written by the release that brought edits.
#[test]
fn a_stored_record_still_opens() {
    let record = Record::from_bytes(include_bytes!("first_format.record")).unwrap();
    let undo = plan_undo(record, &world(&[([1, 1, 1], "stone")]));
    assert_snapshot!(lines(&undo.script), @r#"
    [1, 1, 1] to [1, 1, 1] chest
    data merge block 1 1 1 {Items:[{Slot:2b,count:3,id:"minecraft:coal"}]}
    check [1, 1, 1]
    "#);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn boxes_cover_exactly_their_positions_once(cells in prop::collection::btree_set([0..5, 0..4, 0..5], 0..100)) {
        let positions: Vec<_> = cells.into_iter().map(at).collect();
        let boxes = merge_into_boxes(positions.iter().copied().collect());
        let mut covered: Vec<_> = boxes.into_iter().flat_map(BlockBox::positions).collect();
        covered.sort();
        prop_assert_eq!(covered, positions);
    }
}
