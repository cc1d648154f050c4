//! Writes small worlds as the game does, and reads them back through the public interface.

mod fast_paths;
mod formats;

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use fastnbt::{IntArray, LongArray, Value, nbt};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use insta::assert_snapshot;
use model::{BlockBox, BlockFormat, BlockPos, DimensionId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ZLIB: u8 = 2;

pub(crate) struct World(tempfile::TempDir);

impl World {
    fn new() -> Self {
        let world = Self(tempfile::tempdir().unwrap());
        fs::create_dir(world.path("region")).unwrap();
        fs::create_dir(world.path("entities")).unwrap();
        world
    }

    /// A world whose one chunk holds `blocks`, all in the section of the first.
    pub fn with(blocks: &[([i32; 3], &str)]) -> Self {
        let world = Self::new();
        let [x, _, z] = blocks[0].0;
        world.store("region", (x >> 4, z >> 4), ZLIB, &chunk(blocks));
        world
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Appends a chunk to its region, with the last sector unpadded.
    fn store(&self, folder: &str, at: (i32, i32), compression: u8, chunk: &Value) {
        self.store_nbt(folder, at, compression, &fastnbt::to_bytes(chunk).unwrap());
    }

    fn store_nbt(&self, folder: &str, (x, z): (i32, i32), compression: u8, nbt: &[u8]) {
        let mut payload = compress(compression & 0x7F, nbt);
        if compression & 0x80 != 0 {
            let external = self.path(&format!("{folder}/c.{x}.{z}.mcc"));
            fs::write(external, std::mem::take(&mut payload)).unwrap();
        }
        let path = self.path(&format!("{folder}/r.{}.{}.mca", x >> 5, z >> 5));
        let file = File::options().create(true).truncate(false).write(true).open(path).unwrap();
        let sector = file.metadata().unwrap().len().div_ceil(4096).max(2);
        let record =
            [&(payload.len() as u32 + 1).to_be_bytes()[..], &[compression], &payload].concat();
        let location = (sector as u32) << 8 | record.len().div_ceil(4096) as u32;
        file.write_all_at(&record, sector * 4096).unwrap();
        file.write_all_at(&location.to_be_bytes(), 4 * ((x & 31) + 32 * (z & 31)) as u64).unwrap();
    }

    pub fn read(&self, area: BlockBox, with_entities: bool) -> Sample {
        let dimension = Dimension::find(self.0.path(), &DimensionId::overworld()).unwrap();
        Sample::read(&dimension, area, Extras { entities: with_entities, block_data: true })
    }

    pub fn read_for_proof(&self, area: BlockBox) -> Sample {
        let dimension = Dimension::find(self.0.path(), &DimensionId::overworld()).unwrap();
        Sample::read_for_proof(&dimension, area, false)
    }

    fn show(&self, area: BlockBox, format: BlockFormat) -> String {
        format::to_string(&[self.read(area, false)], area, format, usize::MAX).unwrap()
    }
}

fn compress(compression: u8, nbt: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut encoder: Box<dyn Write> = match compression {
        1 => Box::new(GzEncoder::new(&mut out, Compression::fast())),
        2 => Box::new(ZlibEncoder::new(&mut out, Compression::fast())),
        4 => Box::new(lz4_java_wrc::Lz4BlockOutput::new(&mut out)),
        _ => Box::new(&mut out),
    };
    encoder.write_all(nbt).unwrap();
    drop(encoder);
    if compression == 4 {
        // lz4-java ends its stream with an empty block.
        out.extend(b"LZ4Block\x16".iter().chain(&[0; 12]));
    }
    out
}

/// A block is an id, or `id,property=value`.
fn chunk(blocks: &[([i32; 3], &str)]) -> Value {
    let mut palette = vec![nbt!({ "Name": "minecraft:air" })];
    let mut indices = [0; 4096];
    for &([x, y, z], block) in blocks {
        indices[((y & 15) * 256 + (z & 15) * 16 + (x & 15)) as usize] = palette.len() as i64;
        let mut parts = block.split(',');
        let id = parts.next().unwrap();
        let id = if id.contains(':') { id.to_owned() } else { format!("minecraft:{id}") };
        let properties = parts.filter_map(|part| part.split_once('='));
        let properties = Value::Compound(properties.map(|(k, v)| (k.into(), v.into())).collect());
        palette.push(nbt!({ "Name": id, "Properties": properties }));
    }
    let bits = (4..).find(|bits| palette.len() <= 1 << bits).unwrap();
    let pack = |group: &[i64]| group.iter().rev().fold(0, |long, index| long << bits | index);
    let data = LongArray::new(indices.chunks(64 / bits).map(pack).collect());
    let [x, y, z] = blocks[0].0;
    nbt!({
        "DataVersion": 3955, "xPos": x >> 4, "zPos": z >> 4, "Status": "minecraft:full",
        "sections": [
            { "Y": -5_i8 },
            { "Y": (y >> 4) as i8, "block_states": { "palette": palette, "data": data } },
        ],
    })
}

fn changed(mut compound: Value, key: &str, value: impl Into<Value>) -> Value {
    if let Value::Compound(fields) = &mut compound {
        fields.insert(key.to_owned(), value.into());
    }
    compound
}

pub(crate) fn area([x, y, z]: [i32; 3], to: [i32; 3]) -> BlockBox {
    BlockBox::between(BlockPos { x, y, z }, BlockPos { x: to[0], y: to[1], z: to[2] })
}

#[test]
fn json_lists_x_outermost_and_leaves_out_every_kind_of_air() {
    let world = World::with(&[
        ([9, 70, 8], "repeater,powered=true,delay=2"),
        ([8, 71, 8], "dirt"),
        ([8, 70, 9], "stone"),
        ([8, 70, 8], "cave_air"),
        ([9, 71, 9], "void_air"),
    ]);
    assert_snapshot!(
        world.show(area([9, 71, 9], [8, 70, 8]), BlockFormat::Json),
        @r#"[[["minecraft:stone",[8,70,9],{}],["minecraft:dirt",[8,71,8],{}],["minecraft:repeater",[9,70,8],{"delay":"2","powered":"true"}]]]"#
    );
}

#[test]
fn a_finished_chunk_that_is_still_to_be_deepened_is_known_from_zero_up() {
    let old = |status: &str| {
        let (world, waiting) =
            (World::new(), changed(chunk(&[([0; 3], "bedrock")]), "Status", "empty"));
        let retrogen = nbt!({ "target_status": status });
        world.store("region", (0, 0), ZLIB, &changed(waiting, "below_zero_retrogen", retrogen));
        world.read(area([0, -1, 0], [0; 3]), false)
    };
    let known =
        |sample: &Sample| [-1, 0].map(|y| sample.block(BlockPos { x: 0, y, z: 0 }).is_some());
    assert_eq!(known(&old("heightmaps")), [false, true]);
    assert_eq!(old("minecraft:spawn").unknown_blocks[0].1, Unknown::NotDeepened);
    assert_eq!(known(&old("carvers")), [false, false]);
}

#[test]
fn a_grid_is_laid_out_as_documented() {
    let world = World::with(&[
        ([200, 70, 300], "stone"),
        ([201, 70, 300], "repeater"),
        ([201, 70, 301], "sand"),
        ([202, 70, 301], "lever"),
    ]);
    let expected = "\
[y=70]
       x:200 x:201 x:202
z:300    s     r     .
z:301    .     sa    l

Legend:
s: minecraft:stone
r: minecraft:repeater
sa: minecraft:sand
l: minecraft:lever
.: minecraft:air";
    assert_eq!(world.show(area([200, 70, 300], [202, 70, 301]), BlockFormat::Grid), expected);
}

#[test]
fn samples_share_a_legend_in_which_a_number_settles_equal_names() {
    let area = area([-2, 0, 9], [0, 0, 10]);
    let samples = [[([-1, 0, 9], "a:x"), ([-2, 0, 10], "b:x")], [([-2, 0, 9], "c:x"); 2]]
        .map(|blocks| World::with(&blocks).read(area, false));
    assert_snapshot!(format::to_string(&samples, area, BlockFormat::Grid, 999).unwrap(), @r"
    === Sample 1 ===
    [y=0]
          x:-2 x:-1 x:0
    z:9     .    x   ?
    z:10   x2    .   ?

    === Sample 2 ===
    [y=0]
          x:-2 x:-1 x:0
    z:9    x3    .   ?
    z:10    .    .   ?

    Legend:
    x: a:x
    x2: b:x
    x3: c:x
    ?: unknown
    .: minecraft:air
    ");
}

#[test]
fn the_cap_counts_characters_and_is_inclusive() {
    let area = area([0; 3], [0; 3]);
    let samples = [World::with(&[([0; 3], "a:é")]).read(area, false)];
    let text = r#"[[["a:é",[0,0,0],{}]]]"#;
    let capped = |cap| format::to_string(&samples, area, BlockFormat::Json, cap);
    assert_eq!(capped(text.chars().count()).as_deref(), Some(text));
    assert_eq!(capped(text.chars().count() - 1), None);
}

#[test]
fn one_region_can_mix_every_compression() {
    let world = World::new();
    for (x, compression) in (0..).zip([1, 2, 3, 4, 0x82]) {
        world.store("region", (x, 0), compression, &chunk(&[([x * 16, 0, 0], "stone")]));
    }
    assert_eq!(world.show(area([0; 3], [79, 0, 0]), BlockFormat::Json).matches("stone").count(), 5);
}

#[test]
fn each_kind_of_unknown_chunk_costs_that_chunk_alone() {
    let world = World::with(&[([0; 3], "stone")]);
    let at = |x: i32| chunk(&[([x * 16, 0, 0], "dirt")]);
    world.store("region", (2, 0), ZLIB, &changed(at(2), "Status", "minecraft:features"));
    world.store("region", (3, 0), ZLIB, &changed(at(3), "DataVersion", 2730));
    world.store("region", (4, 0), ZLIB, &at(9));
    world.store("region", (5, 0), 127, &at(5));
    let short = nbt!([{ "Y": 0_i8, "block_states": { "palette": [{ "Name": "a:a" }, { "Name": "a:b" }] } }]);
    world.store("region", (6, 0), ZLIB, &changed(at(6), "sections", short));
    fs::write(world.path("region/r.-1.0.mca"), "").unwrap();

    let area = area([-1, 0, 0], [111, 0, 0]);
    let unknown = world.read(area, false).unknown_blocks;
    let lines: Vec<_> = unknown.iter().map(|(pos, why)| format!("{} {why}", pos.x)).collect();
    assert_snapshot!(lines.join("\n"), @r"
    -1 has never been saved
    1 has never been saved
    2 is not fully generated
    3 was saved before 1.18; load it in the game to convert it
    4 cannot be read: another chunk is stored in its place
    5 cannot be read: compression 127 is not known
    6 cannot be read: its blocks do not match its palette
    ");
    assert_snapshot!(world.show(area, BlockFormat::Json), @r#"[[["minecraft:stone",[0,0,0],{}]]]"#);
}

#[test]
fn a_passenger_is_listed_though_its_vehicle_is_in_the_next_chunk() {
    let entity = |id: &str, x: f64| {
        nbt!({
            "id": id, "UUID": IntArray::new(vec![-1, 2, 3, 4]), "Pos": [x, 0.0, 0.5],
            "Rotation": [0.1_f32, f32::NAN], "Owner": IntArray::new(vec![7]), "Motion": [f64::NAN],
        })
    };
    let boat =
        changed(entity("a:boat", -0.1), "Passengers", Value::List(vec![entity("a:pig", 0.1)]));
    let world = World::with(&[([5, 5, 5], "stone")]);
    let saved = nbt!({ "Position": IntArray::new(vec![-1, 0]), "Entities": [boat] });
    world.store("entities", (-1, 0), ZLIB, &saved);

    let area = area([0; 3], [0; 3]);
    assert_snapshot!(
        format::to_string(&[world.read(area, true)], area, BlockFormat::Json, 999).unwrap(),
        @r#"[{"blocks":[],"entities":[{"uuid":"ffffffff-0000-0002-0000-000300000004","type":"a:pig","x":0.1,"y":0.0,"z":0.5,"yaw":0.1,"pitch":null,"nbt":{"Motion":[null],"Owner":[7]}}]}]"#
    );
}

#[test]
fn a_region_in_the_linear_format_is_refused_by_name() {
    let world = tempfile::tempdir().unwrap();
    fs::create_dir(world.path().join("region")).unwrap();
    fs::write(world.path().join("region/r.0.0.linear"), "x").unwrap();
    let dimension = Dimension::find(world.path(), &DimensionId::overworld()).unwrap();
    let sample = Sample::read(&dimension, area([0; 3], [0; 3]), Extras::default());
    assert_eq!(sample.unknown_blocks, [(ChunkPos { x: 0, z: 0 }, Unknown::Linear)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default()
    })]

    #[test]
    fn every_palette_size_unpacks_to_the_right_places(size in 1..300_i32, chunk_x in -40..40_i32) {
        let names: Vec<_> = (0..size).map(|n| format!("a:b{n}")).collect();
        let place = |n: i32| [chunk_x * 16 + n % 16, -64 + n / 32, -16 + n / 16 % 2 * 15];
        let blocks: Vec<_> = (0..size).map(place).zip(names.iter().map(String::as_str)).collect();
        let section = area(place(0), [chunk_x * 16 + 15, -49, -1]);
        let json = World::with(&blocks).show(section, BlockFormat::Json);

        let [mut read]: [Vec<(String, [i32; 3], serde_json::Value)>; 1] =
            serde_json::from_str(&json).unwrap();
        read.sort_by_key(|(id, ..)| id[3..].parse::<i32>().unwrap());
        prop_assert_eq!(read.iter().map(|(id, pos, _)| (*pos, &**id)).collect::<Vec<_>>(), blocks);
    }

    #[test]
    fn a_damaged_compressed_chunk_is_right_or_unknown(at in 0..200_usize, flip in 1..=255_u8) {
        let world = World::with(&[([0; 3], "stone")]);
        let path = world.path("region/r.0.0.mca");
        let mut bytes = fs::read(&path).unwrap();
        let at = 8192 + at % (bytes.len() - 8192);
        bytes[at] ^= flip;
        fs::write(path, bytes).unwrap();

        let grid = world.show(area([0; 3], [0; 3]), BlockFormat::Grid);
        prop_assert!(grid.ends_with("?: unknown") || grid.ends_with("s: minecraft:stone"));
    }
}
