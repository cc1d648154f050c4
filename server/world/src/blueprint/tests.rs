use std::io::{Read, Write};

use fastnbt::{Value, nbt};
use model::{BlueprintFormat, Rotation, UnixTime};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Orientation;

const GAME: i32 = 3955;

/// The blocks in a row along x.
fn row(states: &[&str]) -> Blueprint {
    let mut blueprint = Blueprint::filled([states.len() as i64, 1, 1], &AIR, GAME).unwrap();
    for (x, state) in (0..).zip(states) {
        let index = blueprint.index_of(Arc::new(state.parse().unwrap())).unwrap();
        blueprint.set(BlockPos::ZERO.plus([x, 0, 0]), index);
    }
    blueprint
}

fn with_data(mut blueprint: Blueprint, x: i32, fields: Value) -> Blueprint {
    let Value::Compound(fields) = fields else { panic!() };
    blueprint.add_data(BlockPos::ZERO.plus([x, 0, 0]), fields);
    blueprint
}

fn chest_of(id: &str, count: i32) -> Blueprint {
    with_data(
        row(&["chest[facing=east]", "air", "stone"]),
        0,
        nbt!({ "Items": [{ "Slot": 0_i8, "id": id, "count": count }] }),
    )
}

fn placing(contents: Contents) -> Placing {
    Placing {
        to: BlockPos::ZERO.plus([10, 64, 10]),
        orientation: Orientation::default(),
        skip_air: false,
        swap: Default::default(),
        contents,
    }
}

fn listed(blueprint: &Blueprint, placing: &Placing) -> Vec<String> {
    let blocks = blueprint.place(placing, GAME).unwrap().blocks;
    blocks
        .iter()
        .map(|(pos, block)| {
            format!("{} {} {}", pos.x, pos.z, block.state).replace("minecraft:", "")
        })
        .collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn refusal(root: Value) -> String {
    Blueprint::from_file(&gzipped(&fastnbt::to_bytes(&root).unwrap())).unwrap_err().to_string()
}

#[test]
fn a_turned_blueprint_starts_at_its_corner() {
    let orientation = Orientation { mirror: None, rotation: Rotation::try_from(270).unwrap() };
    let placing = Placing { orientation, skip_air: true, ..placing(Contents::Exact) };
    assert_eq!(
        listed(&chest_of("stone", 1), &placing),
        ["10 12 chest[facing=north]", "10 10 stone"]
    );
}

#[test]
fn a_swapped_block_keeps_the_properties_that_fit_it() {
    let swap = [("oak_stairs", "birch_stairs"), ("oak_log", "stone"), ("dirt", "structure_void")];
    let placing = Placing {
        swap: swap.map(|(old, new)| (old.to_owned(), new.to_owned())).into(),
        ..placing(Contents::Exact)
    };
    let blueprint = row(&["oak_stairs[facing=east]", "oak_log[axis=x]", "dirt"]);
    assert_eq!(listed(&blueprint, &placing), ["10 10 birch_stairs[facing=east]", "11 10 stone"]);
}

#[test]
fn an_item_that_is_not_allowed_is_left_out_with_a_warning() {
    let placed =
        chest_of("minecraft:command_block", 1).place(&placing(Contents::Allowed), GAME).unwrap();
    assert_eq!(placed.blocks[0].1.data.as_ref().unwrap().stacks(), []);
    assert!(placed.warnings[0].contains("chest at"), "{:?}", placed.warnings);
}

#[test]
fn an_old_id_is_named_and_kept() {
    let blueprint = row(&["grass"]);
    assert_eq!(blueprint.warnings(GAME), ["grass is a block of another version of the game."]);
    assert_eq!(listed(&blueprint, &placing(Contents::Exact)), ["10 10 grass"]);
}

#[test]
fn materials_count_items_and_not_blocks() {
    let blueprint = row(&[
        "oak_door[half=lower]",
        "oak_door[half=upper]",
        "oak_slab[type=double]",
        "oak_slab[type=top]",
        "wall_torch",
        "torch",
        "water[level=3]",
        "cobblestone_wall",
    ]);
    let materials: Vec<_> = blueprint
        .materials(None)
        .iter()
        .map(|it| format!("{} {}", it.needed, &it.item[10..]))
        .collect();
    assert_eq!(materials, ["3 oak_slab", "2 torch", "1 cobblestone_wall", "1 oak_door"]);
}

#[test]
fn what_the_chests_hold_is_not_missing() {
    let chest = chest_of("minecraft:stone", 2);
    let mut stock = chest.to_sample();
    stock.set_data(BlockPos::ZERO, chest.data.into_values().next());
    assert_eq!(row(&["stone"; 5]).materials(Some(&stock))[0].missing, Some(3));
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_the_cause() {
    let structure = |size: [i32; 3], name| nbt!({ "DataVersion": GAME, "size": size.to_vec(), "palette": [{ "Name": name }], "blocks": [] });
    for (root, cause) in [
        (nbt!({ "Materials": "Alpha" }), "MCEdit"),
        (nbt!({ "Data": { "LevelName": "world" } }), "it holds no blocks"),
        (structure([300, 1, 1], "stone"), "300 by 1 by 1"),
        (structure([256; 3], "stone"), "2097152 in all"),
        (structure([1; 3], "stone run op Bo"), "is not a block"),
    ] {
        let refusal = refusal(root);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        Blueprint::from_file(&gzipped(&vec![0; 33 << 20]))
            .unwrap_err()
            .to_string()
            .contains("32 MiB")
    );
}

#[test]
fn only_the_first_unknown_ids_are_named() {
    let ids: Vec<_> = (0..200).map(|n| format!("x{}[n={n}]", n / 2)).collect();
    let warnings = row(&Vec::from_iter(ids.iter().map(String::as_str))).warnings(GAME);
    assert_eq!(
        warnings[19..],
        ["There is no block x19.", "Further kinds of block have such faults."]
    );
}

#[test]
fn contents_in_an_older_layout_are_not_written_as_todays() {
    let older = Blueprint { data_version: 4325, ..chest_of("stone", 5) };
    let refusal = older.to_file(BlueprintFormat::Schem, "", UnixTime(0)).unwrap_err();
    assert!(refusal.message.contains("older version of the game"), "{refusal}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn every_format_gives_back_what_was_written(size in [1..9_i64, 1..9, 1..9], kinds in 1..400_usize, step in 1..50_usize) {
        let mut blueprint = Blueprint::filled(size, &AIR, GAME).unwrap();
        for (place, pos) in blueprint.area.positions().enumerate().filter(|(place, _)| place % 5 != 1) {
            let index = blueprint.index_of(Arc::new(format!("a:b[n={}]", place * step % kinds).parse().unwrap())).unwrap();
            blueprint.set(pos, index);
        }
        let blueprint = with_data(blueprint, 0, nbt!({ "Data": { "a": [I; 1, 2] }, "Level": 3_i16 }));
        let blocks = |it: &Blueprint| it.place(&placing(Contents::Exact), GAME).unwrap().blocks;
        for &format in BlueprintFormat::ALL {
            let read = Blueprint::from_file(&blueprint.to_file(format, "A", UnixTime(0)).unwrap()).unwrap();
            prop_assert_eq!(blocks(&read), blocks(&blueprint), "{}", format);
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_can_be_used(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 16)) {
        for (&format, &(place, byte)) in BlueprintFormat::ALL.iter().flat_map(|format| damage.iter().map(move |it| (format, it))) {
            let mut nbt = Vec::new();
            flate2::read::GzDecoder::new(&*chest_of("stone", 1).to_file(format, "A", UnixTime(0)).unwrap()).read_to_end(&mut nbt).unwrap();
            *place.get_mut(&mut nbt) = byte;
            match Blueprint::from_file(&gzipped(&nbt)) {
                Ok(read) => prop_assert!(read.place(&placing(Contents::Allowed), GAME).is_ok()),
                Err(error) => prop_assert_eq!(error.code, ErrorCode::Invalid),
            }
        }
    }
}
