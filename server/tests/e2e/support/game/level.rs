//! The stand-in's overworld: blocks in memory, loaded from region files and saved back to them.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use fastnbt::{LongArray, Value, nbt};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use model::BlockState;

pub type Pos = [i32; 3];
pub type Compound = HashMap<String, Value>;

pub fn chunk_of([x, _, z]: Pos) -> (i32, i32) {
    (x >> 4, z >> 4)
}

pub struct Level {
    regions: PathBuf,
    chunks: HashMap<(i32, i32), Chunk>,
    /// How many chunks were asked for that did not exist. The game would have generated them.
    pub generated: usize,
    unsaved: BTreeSet<(i32, i32)>,
}

#[derive(Default)]
struct Chunk {
    data_version: i32,
    blocks: HashMap<Pos, BlockState>,
    data: HashMap<Pos, Compound>,
}

pub fn field<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    let Value::Compound(fields) = value else { return None };
    fields.get(key)
}

fn list(value: Option<&Value>) -> &[Value] {
    if let Some(Value::List(items)) = value { items } else { &[] }
}

fn bits_for(palette_size: usize) -> usize {
    (4..).find(|bits| palette_size <= 1 << bits).unwrap()
}

fn place((x, z): (i32, i32), section: i32, index: i32) -> Pos {
    [x * 16 + index % 16, section * 16 + index / 256, z * 16 + index / 16 % 16]
}

impl Level {
    pub fn open(regions: PathBuf) -> Self {
        fs::create_dir_all(&regions).unwrap();
        Self { regions, chunks: HashMap::new(), generated: 0, unsaved: BTreeSet::new() }
    }

    /// Makes a chunk with a floor of stone at y = 0.
    pub fn generate(&mut self, at: (i32, i32)) {
        let blocks =
            (0..256).map(|index| (place(at, 0, index), "stone".parse().unwrap())).collect();
        self.chunks.insert(at, Chunk { data_version: 3955, blocks, data: HashMap::new() });
        self.unsaved.insert(at);
    }

    fn chunk(&mut self, pos: Pos) -> &mut Chunk {
        let at = chunk_of(pos);
        if !self.chunks.contains_key(&at) {
            match self.load(at) {
                Some(chunk) => _ = self.chunks.insert(at, chunk),
                None => {
                    self.generated += 1;
                    self.generate(at);
                }
            }
        }
        self.chunks.get_mut(&at).unwrap()
    }

    pub fn block(&mut self, pos: Pos) -> BlockState {
        self.chunk(pos).blocks.get(&pos).cloned().unwrap_or_else(BlockState::air)
    }

    /// Sets a block, with no effect on others. A new kind of block starts with fresh data.
    pub fn put(&mut self, pos: Pos, state: BlockState) {
        self.unsaved.insert(chunk_of(pos));
        let is_new_kind = self.block(pos).id != state.id;
        let chunk = self.chunk(pos);
        if is_new_kind {
            chunk.data.remove(&pos);
            let has_data = [
                "chest",
                "barrel",
                "hopper",
                "dropper",
                "dispenser",
                "shulker_box",
                "sign",
                "comparator",
                "detector",
                "sensor",
                "spawner",
                "command_block",
                "banner",
                "skull",
                "head",
            ];
            if has_data.iter().any(|end| state.id.ends_with(end)) {
                chunk
                    .data
                    .insert(pos, Compound::from([("id".to_owned(), Value::from(&*state.id))]));
            }
        }
        chunk.blocks.insert(pos, state);
    }

    pub fn data(&mut self, pos: Pos) -> Option<&mut Compound> {
        self.unsaved.insert(chunk_of(pos));
        self.chunk(pos).data.get_mut(&pos)
    }

    fn region(&self, (x, z): (i32, i32)) -> (PathBuf, usize) {
        (
            self.regions.join(format!("r.{}.{}.mca", x >> 5, z >> 5)),
            4 * ((x & 31) + 32 * (z & 31)) as usize,
        )
    }

    fn load(&self, at: (i32, i32)) -> Option<Chunk> {
        let (path, slot) = self.region(at);
        let file = fs::read(path).ok()?;
        let sector = u32::from_be_bytes(*file[slot..].first_chunk()?) as usize >> 8;
        let mut nbt = Vec::new();
        ZlibDecoder::new(file.get(sector.checked_sub(2)? * 4096 + 8192 + 5..)?)
            .read_to_end(&mut nbt)
            .unwrap();
        let root: Value = fastnbt::from_bytes(&nbt).unwrap();
        let number = |value: &Value, key| field(value, key).unwrap().as_i64().unwrap() as i32;
        field(&root, "Status").filter(|it| it.as_str() == Some("minecraft:full"))?;

        let mut chunk = Chunk { data_version: number(&root, "DataVersion"), ..Chunk::default() };
        for section in list(field(&root, "sections")) {
            let Some(states) = field(section, "block_states") else { continue };
            let palette: Vec<_> = list(field(states, "palette")).iter().map(state_of).collect();
            let bits = bits_for(palette.len());
            for index in (0..4096).filter(|_| palette.iter().any(|it| !it.is_air())) {
                let entry = match field(states, "data") {
                    Some(Value::LongArray(longs)) => {
                        longs[index / (64 / bits)] as usize >> (index % (64 / bits) * bits)
                            & ((1 << bits) - 1)
                    }
                    _ => 0,
                };
                if !palette[entry].is_air() {
                    chunk.blocks.insert(
                        place(at, number(section, "Y"), index as i32),
                        palette[entry].clone(),
                    );
                }
            }
        }
        for entity in list(field(&root, "block_entities")) {
            let Value::Compound(fields) = entity.clone() else { panic!() };
            chunk.data.insert(["x", "y", "z"].map(|axis| number(entity, axis)), fields);
        }
        Some(chunk)
    }

    /// Writes each changed chunk to new sectors at the end of its region, and then its header.
    pub fn save(&mut self) {
        for at in std::mem::take(&mut self.unsaved) {
            let mut payload = ZlibEncoder::new(Vec::new(), Compression::fast());
            payload.write_all(&fastnbt::to_bytes(&self.chunks[&at].to_nbt(at)).unwrap()).unwrap();
            let payload = payload.finish().unwrap();
            let record = [&(payload.len() as u32 + 1).to_be_bytes()[..], &[2], &payload].concat();

            let (path, slot) = self.region(at);
            let file = File::options().create(true).truncate(false).write(true).open(path).unwrap();
            let sector = file.metadata().unwrap().len().div_ceil(4096).max(2);
            let location = (sector as u32) << 8 | record.len().div_ceil(4096) as u32;
            file.write_all_at(&record, sector * 4096).unwrap();
            file.write_all_at(&location.to_be_bytes(), slot as u64).unwrap();
            file.write_all_at(&(panel::now().0 as u32).to_be_bytes(), 4096 + slot as u64).unwrap();
        }
    }
}

fn state_of(entry: &Value) -> BlockState {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let properties = match field(entry, "Properties") {
        Some(Value::Compound(fields)) => {
            fields.iter().map(|(name, it)| (name.clone(), text(it))).collect()
        }
        _ => Default::default(),
    };
    BlockState { id: text(field(entry, "Name").unwrap()), properties }
}

impl Chunk {
    fn to_nbt(&self, (x, z): (i32, i32)) -> Value {
        let air = BlockState::air();
        let section = |y: i32| {
            let mut palette = Vec::new();
            let index_of = |index| {
                let state = self.blocks.get(&place((x, z), y, index)).unwrap_or(&air);
                palette.iter().position(|&it| it == state).unwrap_or_else(|| {
                    palette.push(state);
                    palette.len() - 1
                }) as i64
            };
            let indices: Vec<_> = (0..4096).map(index_of).collect();
            let bits = bits_for(palette.len());
            let pack =
                |group: &[i64]| group.iter().rev().fold(0, |long, index| long << bits | index);
            let entry =
                |state: &&BlockState| nbt!({ "Name": state.id, "Properties": state.properties });
            let (palette, data): (Vec<_>, _) =
                (palette.iter().map(entry).collect(), indices.chunks(64 / bits).map(pack));
            nbt!({ "Y": y as i8, "block_states": { "palette": palette, "data": LongArray::new(data.collect()) } })
        };
        let entity = |(pos, fields): (&Pos, &Compound)| {
            let place = ["x", "y", "z"]
                .into_iter()
                .zip(pos)
                .map(|(axis, &it)| (axis.to_owned(), Value::Int(it)));
            Value::Compound(fields.clone().into_iter().chain(place).collect())
        };
        let heights: BTreeSet<_> = self.blocks.keys().map(|pos| pos[1] >> 4).collect();
        nbt!({
            "DataVersion": self.data_version, "xPos": x, "zPos": z, "Status": "minecraft:full",
            "sections": Value::List(heights.into_iter().map(section).collect()),
            "block_entities": Value::List(self.data.iter().map(entity).collect()),
        })
    }
}
