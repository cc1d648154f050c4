//! The newest, the oddest and the most damaged ways in which a chunk can be stored.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

fn with_palette(palette: Value, indices: [i64; 3]) -> Value {
    let mut longs = vec![0; 256];
    longs[0] = indices.iter().rev().fold(0, |long, index| long << 4 | index);
    let states = nbt!({ "palette": palette, "data": LongArray::new(longs) });
    let chunk = changed(chunk(&[([0; 3], "stone")]), "DataVersion", 5023);
    changed(chunk, "sections", nbt!([{ "Y": 0_i8, "block_states": states }]))
}

#[test]
fn the_palettes_of_26_3_get_their_default_properties_or_are_said_to_lack_them() {
    let row = area([0; 3], [2, 0, 0]);
    let read = |palette| {
        let world = World::new();
        world.store("region", (0, 0), ZLIB, &with_palette(palette, [0, 1, 2]));
        (
            world.show(row, BlockFormat::Json),
            Vec::from_iter(world.read(row, false).unknown_properties),
        )
    };
    let (json, unknown) =
        read(nbt!(["minecraft:air", "minecraft:hopper", "mod:gadget", "mod:elsewhere"]));
    assert_snapshot!(json, @r#"[[["minecraft:hopper",[1,0,0],{"enabled":"true","facing":"down"}],["mod:gadget",[2,0,0],{}]]]"#);
    assert_eq!(unknown, ["mod:gadget"]);

    let (json, unknown) = read(nbt!([
        { "": "minecraft:oak_log" }, { "id": "minecraft:hopper", "properties": { "facing": "east" } }, { "": "minecraft:stone" },
    ]));
    assert_snapshot!(json, @r#"[[["minecraft:oak_log",[0,0,0],{"axis":"y"}],["minecraft:hopper",[1,0,0],{"enabled":"true","facing":"east"}],["minecraft:stone",[2,0,0],{}]]]"#);
    assert!(unknown.is_empty());
}

#[test]
fn modified_utf_8_is_read_in_palettes_and_in_block_data() {
    let odd = "a:\u{1f9f1}\0";
    let sign = nbt!([{ "id": "a:sign", "x": 0, "y": 0, "z": 0, "text": odd }]);
    let saved = changed(chunk(&[([0; 3], odd)]), "block_entities", sign);
    assert!(String::from_utf8(fastnbt::to_bytes(&nbt!({ "a": odd })).unwrap()).is_err());
    let world = World::new();
    world.store("region", (0, 0), ZLIB, &saved);

    let (sample, origin) = (world.read(area([0; 3], [0; 3]), false), BlockPos { x: 0, y: 0, z: 0 });
    assert_eq!(sample.block(origin).unwrap().id, odd);
    assert_eq!(sample.data(origin).unwrap().unwrap().to_json(), serde_json::json!({ "text": odd }));
}

#[test]
fn a_chunk_that_is_too_large_or_too_deep_costs_that_chunk_alone() {
    let world = World::with(&[([0; 3], "stone")]);
    let huge =
        changed(chunk(&[([16, 0, 0], "dirt")]), "a", fastnbt::ByteArray::new(vec![0; 33 << 20]));
    world.store("region", (1, 0), ZLIB, &huge);
    let deep = [&[10, 0, 0][..], &[10, 0, 1, b'a'].repeat(100_000)].concat();
    world.store_nbt("region", (2, 0), ZLIB, &deep);
    world.store_nbt("entities", (0, 0), ZLIB, &deep);

    let sample = world.read(area([0; 3], [47, 0, 0]), true);
    let unknown = sample.unknown_blocks.iter().chain(&sample.unknown_entities);
    assert_snapshot!(unknown.map(|(pos, why)| format!("{} {why}\n", pos.x)).collect::<String>(), @r"
    1 cannot be read: it is larger than 32 MiB
    2 cannot be read: its NBT is malformed, or nested too deep
    0 cannot be read: its NBT is malformed, or nested too deep
    ");
    assert_eq!(sample.block(BlockPos { x: 0, y: 0, z: 0 }).unwrap().name(), "stone");
}

/// Rewrites two chunks as the game does: to a free sector, then the header, and then the old sector
/// is free. With three sectors, each is at once reused by the other chunk.
fn keep_rewriting(world: &World, compression: u8, is_done: &AtomicBool) {
    let file = File::options().write(true).open(world.path("region/r.0.0.mca")).unwrap();
    let records = [0, 1].map(|x| {
        let payload = compress(
            compression,
            &fastnbt::to_bytes(&chunk(&[([x * 16, 0, 0], &format!("a:b{x}"))])).unwrap(),
        );
        [&(payload.len() as u32 + 1).to_be_bytes()[..], &[compression], &payload].concat()
    });
    let (mut sectors, mut free) = ([2, 3], 4_u32);
    for x in (0..2).cycle().take_while(|_| !is_done.load(Ordering::Relaxed)) {
        file.write_all_at(&records[x], u64::from(free) * 4096).unwrap();
        file.write_all_at(&(free << 8 | 1).to_be_bytes(), 4 * x as u64).unwrap();
        std::mem::swap(&mut sectors[x], &mut free);
        std::thread::sleep(std::time::Duration::from_micros(50));
    }
}

#[test]
fn a_region_that_is_being_rewritten_is_read_right_every_time() {
    for compression in [ZLIB, 3] {
        let (world, is_done) = (World::new(), AtomicBool::new(false));
        for x in [0, 1] {
            world.store(
                "region",
                (x, 0),
                compression,
                &chunk(&[([x * 16, 0, 0], &format!("a:b{x}"))]),
            );
        }
        let wrong = std::thread::scope(|threads| {
            threads.spawn(|| keep_rewriting(&world, compression, &is_done));
            let mut reads =
                (0..500).map(|_| world.show(area([0; 3], [16, 0, 0]), BlockFormat::Json));
            let wrong =
                reads.find(|json| json != r#"[[["a:b0",[0,0,0],{}],["a:b1",[16,0,0],{}]]]"#);
            is_done.store(true, Ordering::Relaxed);
            wrong
        });
        assert_eq!(wrong, None);
    }
}

#[test]
fn a_header_that_has_gone_stale_during_a_read_is_read_again() {
    let world = World::with(&[([0; 3], "stone")]);
    let mut attempts = 0;
    let decode = |nbt: &[u8]| {
        attempts += 1;
        if attempts == 1 {
            world.store(
                "region",
                (0, 0),
                ZLIB,
                &changed(chunk(&[([0; 3], "dirt")]), "DataVersion", 4000),
            );
            let other = fastnbt::to_bytes(&chunk(&[([16, 0, 0], "gold_block")])).unwrap();
            return chunk::Chunk::open(&other, ChunkPos { x: 0, z: 0 }).map(|it| it.data_version);
        }
        chunk::Chunk::open(nbt, ChunkPos { x: 0, z: 0 }).map(|it| it.data_version)
    };
    let read =
        region::Regions::new(world.path("region"), None).read(ChunkPos { x: 0, z: 0 }, decode);
    assert_eq!(read.unwrap().0, 4000);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    /// Without compression there is no checksum, so every damaged byte reaches the parser.
    #[test]
    fn damaged_nbt_never_costs_another_chunk(damage in prop::collection::vec((0..400_usize, any::<u8>()), 1..4)) {
        let chest = nbt!([{ "x": 16, "y": 0, "z": 0, "Items": [{ "id": "a:b" }] }]);
        let mut nbt = fastnbt::to_bytes(&changed(chunk(&[([16, 0, 0], "lever,a=b")]), "block_entities", chest)).unwrap();
        for (at, byte) in damage {
            // The array of blocks is in the middle, and has no structure to damage.
            let at = if at < 200 { at } else { nbt.len() + 199 - at };
            nbt[at] = byte;
        }
        let world = World::with(&[([0; 3], "stone")]);
        world.store_nbt("region", (1, 0), 3, &nbt);
        let sample = world.read(area([0; 3], [31, 15, 15]), false);
        _ = sample.data(BlockPos { x: 16, y: 0, z: 0 });
        prop_assert_eq!(sample.block(BlockPos { x: 0, y: 0, z: 0 }).unwrap().name(), "stone");
    }
}
