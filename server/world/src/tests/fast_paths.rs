//! Each shortcut in reading a chunk, beside the plain way.

use std::collections::BTreeMap;

use super::*;

/// A world whose one section has the blocks `a:0`, `a:1` and so on, as many as `kinds`.
fn world_of(kinds: usize, indices: &[usize]) -> World {
    let palette: Vec<_> = (0..kinds).map(|kind| nbt!({ "Name": format!("a:{kind}") })).collect();
    let bits = (4..).find(|bits| kinds <= 1 << bits).unwrap();
    // The bits that no index uses are set, and must not count.
    let pack = |group: &[usize]| group.iter().rev().fold(-1, |long, &it| long << bits | it as i64);
    let data = LongArray::new(indices.chunks(64 / bits).map(pack).collect());
    let sections = nbt!([{ "Y": 0_i8, "block_states": { "palette": palette, "data": data } }]);
    let world = World::new();
    world.store("region", (0, 0), ZLIB, &changed(chunk(&[([0; 3], "a")]), "sections", sections));
    world
}

fn runs() -> impl Strategy<Value = Vec<usize>> {
    let run = (0..4096_usize, prop_oneof![1..4_usize, 1..600_usize]);
    prop::collection::vec(run, 1..40)
        .prop_map(|runs| runs.into_iter().flat_map(|(it, length)| vec![it; length]).collect())
}

fn parts() -> impl Strategy<Value = BlockBox> {
    let corner = || prop::array::uniform3(0..16);
    prop_oneof![Just(area([0; 3], [15; 3])), (corner(), corner()).prop_map(|(a, b)| area(a, b))]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_section_is_read_and_counted_as_it_was_written(
        kinds in prop_oneof![2..40_usize, 255..259_usize, 2..1100_usize],
        runs in runs(),
        part in parts(),
    ) {
        let indices: Vec<_> = runs.iter().cycle().take(4096).map(|it| it % kinds).collect();
        let sample = world_of(kinds, &indices).read(part, false);
        let mut counts = BTreeMap::new();
        for pos in part.positions() {
            let id = format!("a:{}", indices[(pos.y * 256 + pos.z * 16 + pos.x) as usize]);
            prop_assert_eq!(&sample.block(pos).unwrap().id, &id);
            *counts.entry(id).or_insert(0) += 1;
        }
        let counted = sample.count_states().map(|(state, count)| (state.id.clone(), count));
        prop_assert_eq!(counted.collect::<BTreeMap<_, _>>(), counts);
    }

    /// The lengths are on both sides of a sector, and of what is inflated at once.
    #[test]
    fn a_payload_is_read_as_a_stream_reads_it(
        pattern in prop::collection::vec(any::<u8>(), 1..8000),
        length in prop_oneof![0..8000_usize, 131_071..131_074_usize],
        damage in prop::option::of((any::<prop::sample::Index>(), any::<u8>())),
    ) {
        let bytes: Vec<_> = pattern.into_iter().cycle().take(length).collect();
        let (world, mut payload) = (World::new(), compress(ZLIB, &bytes));
        world.store_nbt("region", (0, 0), ZLIB, &bytes);
        if let Some((at, byte)) = damage {
            *at.get_mut(&mut payload) = byte;
            let file = File::options().write(true).open(world.path("region/r.0.0.mca")).unwrap();
            file.write_all_at(&payload, 2 * 4096 + 5).unwrap();
        }
        world.store_nbt("region", (1, 0), ZLIB, b"next");

        let mut regions = region::Regions::new(world.path("region"), None);
        let mut read = |x| regions.read(ChunkPos { x, z: 0 }, |it| Ok(it.to_vec())).map(|it| it.0);
        let mut plain = Vec::new();
        prop_assert_eq!(read(0), region::inflate(ZLIB, &payload[..], &mut plain).map(|()| plain));
        prop_assert_eq!(read(1), Ok(b"next".to_vec()));
    }

    #[test]
    fn owned_text_is_the_same_text(text in "[a-c\0é\u{1f9f1}]{0,4}", end in prop::option::of(any::<u8>())) {
        let bytes: Vec<_> = cesu8::to_java_cesu8(&text).iter().copied().chain(end).collect();
        let plain = crate::nbt::text(&bytes).map(String::from);
        prop_assert_eq!(crate::nbt::owned_text(&bytes).ok(), plain.ok());
    }
}

#[test]
fn an_index_without_an_entry_is_damage_even_outside_the_box() {
    let mut indices = [0; 4096];
    indices[4095] = 17;
    let sample = world_of(17, &indices).read(area([0; 3], [0; 3]), false);
    assert_snapshot!(sample.unknown_blocks[0].1, @"cannot be read: its blocks do not match its palette");
}

#[test]
fn a_chunk_has_its_own_time_and_a_file_that_ends_early_has_one_message() {
    let world = World::with(&[([16, 0, 0], "stone")]);
    let file = File::options().read(true).write(true).open(world.path("region/r.0.0.mca")).unwrap();
    file.write_all_at(&77_u32.to_be_bytes(), 4096 + 4).unwrap();
    let read = || world.read(area([16, 0, 0], [16, 0, 0]), false);
    assert_eq!(read().saved_at(), Some(model::UnixTime(77)));

    for length in [2 * 4096 + 20, 2 * 4096 + 3, 4096 + 6, 4096, 6] {
        file.set_len(length).unwrap();
        let plain = file.read_exact_at(&mut [0], length).unwrap_err();
        assert_eq!(read().unknown_blocks[0].1, plain.into());
    }
}

#[test]
fn skipping_keeps_to_the_limits_on_depth_and_on_tags() {
    let nested = |depth| [[10, 0, 0].repeat(depth), vec![0; depth]].concat();
    assert!(region::clock_offsets(&nested(1 + 512)).is_ok());
    assert!(region::clock_offsets(&nested(1 + 513)).is_err());

    let bytes = |count: u32| {
        let list = [&[9, 0, 0, 1][..], &count.to_be_bytes(), &vec![0; count as usize]].concat();
        crate::nbt::build::<serde::de::IgnoredAny>(&[&[10, 0, 0][..], &list, &[0]].concat())
    };
    // The root and the list are tags too.
    assert!(bytes((1 << 20) - 2).is_ok());
    assert!(bytes((1 << 20) - 1).is_err());
}
