//! A chunk in memory, and its saved form.

use std::collections::BTreeMap;
use std::ops::Range;

use fastnbt::{IntArray, LongArray, Value, nbt};

use crate::blocks::{Registry, State};
use crate::geometry::{Area, ChunkPos, Pos};
use crate::nbt::{Compound, Fields, compound, list_of};

pub const SECTION_BLOCKS: usize = 4096;

pub struct Section {
    /// It can hold states that no block has any more.
    pub palette: Vec<State>,
    /// Empty while every block is the first of the palette.
    indices: Vec<u16>,
    biomes: Option<Value>,
}

pub struct Chunk {
    lowest_section: i32,
    pub sections: Vec<Section>,
    /// Each has its `id`, but not its position.
    pub block_entities: BTreeMap<Pos, Compound>,
    pub entities: Vec<Compound>,
    pub is_unsaved: bool,
    pub has_unsaved_entities: bool,
    /// That of the file that it came from, which can be later than the server's.
    data_version: i64,
}

fn index_in_section([x, y, z]: Pos) -> usize {
    ((y & 15) << 8 | (z & 15) << 4 | x & 15) as usize
}

fn bits_per_block(palette_size: usize) -> usize {
    (palette_size.next_power_of_two().ilog2() as usize).max(4)
}

/// The place of `state` in `palette`, to which it is added if it is new.
fn intern(palette: &mut Vec<State>, state: State) -> u16 {
    let index = palette.iter().position(|it| *it == state).unwrap_or(palette.len());
    if index == palette.len() {
        palette.push(state);
    }
    index as u16
}

impl Section {
    fn get(&self, index: usize) -> State {
        self.palette[self.indices.get(index).map_or(0, |&it| it.into())]
    }

    fn read(saved: &Compound, registry: &Registry) -> Option<Self> {
        let states = saved.child("block_states")?;
        let state = |entry: &Compound| {
            let fields = entry.child("Properties").into_iter().flatten();
            let mut properties: Vec<_> =
                fields.filter_map(|(name, value)| Some((&**name, value.as_str()?))).collect();
            properties.sort_unstable();
            Some(registry.saved_state(entry.text("Name")?, &properties))
        };
        let palette: Vec<_> = states.compounds("palette").map(state).collect::<Option<_>>()?;
        let (last, bits) = (palette.len().checked_sub(1)?, bits_per_block(palette.len()));
        let unpack = |&long: &i64| {
            let entry = move |i| (long as u64 >> (i * bits) & ((1 << bits) - 1)) as usize;
            (0..64 / bits).map(move |i| entry(i).min(last) as u16)
        };
        let indices = match states.get("data") {
            Some(Value::LongArray(data)) => {
                data.iter().flat_map(unpack).take(SECTION_BLOCKS).collect()
            }
            _ => Vec::new(),
        };
        Some(Self { palette, indices, biomes: saved.get("biomes").cloned() })
    }

    fn write(&self, y: i32) -> Compound {
        let mut palette = Vec::new();
        let blocks = if self.indices.is_empty() { 1 } else { SECTION_BLOCKS };
        let indices: Vec<_> = (0..blocks).map(|i| intern(&mut palette, self.get(i))).collect();
        let entry = |state: &State| {
            let mut entry = compound([("Name", state.id().into())]);
            let properties: Compound =
                state.properties().map(|(name, value)| (name.into(), value.into())).collect();
            if !properties.is_empty() {
                entry.insert("Properties".into(), Value::Compound(properties));
            }
            entry
        };
        let mut states = compound([("palette", list_of(palette.iter().map(entry)))]);
        if palette.len() > 1 {
            let bits = bits_per_block(palette.len());
            let pack =
                |group: &[u16]| group.iter().rfold(0, |long, &it| long << bits | i64::from(it));
            let data = LongArray::new(indices.chunks(64 / bits).map(pack).collect());
            states.insert("data".into(), Value::LongArray(data));
        }
        let biomes =
            self.biomes.clone().unwrap_or_else(|| nbt!({ "palette": ["minecraft:plains"] }));
        compound([
            ("Y", Value::Byte(y as i8)),
            ("block_states", Value::Compound(states)),
            ("biomes", biomes),
        ])
    }
}

impl Chunk {
    pub fn empty(heights: &Range<i32>, air: State) -> Self {
        let section = |_| Section { palette: vec![air], indices: Vec::new(), biomes: None };
        Self {
            lowest_section: heights.start >> 4,
            sections: heights.clone().step_by(16).map(section).collect(),
            block_entities: BTreeMap::new(),
            entities: Vec::new(),
            is_unsaved: false,
            has_unsaved_entities: false,
            data_version: 0,
        }
    }

    fn section_index(&self, y: i32) -> Option<usize> {
        usize::try_from((y >> 4) - self.lowest_section).ok().filter(|&it| it < self.sections.len())
    }

    /// `None` above and below the world.
    pub fn get(&self, pos: Pos) -> Option<State> {
        Some(self.sections[self.section_index(pos[1])?].get(index_in_section(pos)))
    }

    pub fn set(&mut self, pos: Pos, state: State) {
        let Some(index) = self.section_index(pos[1]) else { return };
        let section = &mut self.sections[index];
        section.indices.resize(SECTION_BLOCKS, 0);
        section.indices[index_in_section(pos)] = intern(&mut section.palette, state);
        self.is_unsaved = true;
    }

    pub fn is_section_empty(&self, y: i32) -> bool {
        let Some(section) = self.section_index(y).map(|it| &self.sections[it]) else { return true };
        (0..SECTION_BLOCKS).all(|i| section.get(i).is_air())
    }

    /// `None` if the game had not finished generating it.
    pub fn read(saved: &Compound, heights: &Range<i32>, registry: &Registry) -> Option<Self> {
        let needs_deepening = saved.contains_key("below_zero_retrogen");
        if !needs_deepening && saved.text("Status")?.trim_start_matches("minecraft:") != "full" {
            return None;
        }
        let mut chunk = Self::empty(heights, registry.air);
        chunk.data_version = saved.integer("DataVersion")?;
        for section in saved.compounds("sections") {
            let index = chunk.section_index(i32::from(section.integer("Y")? as i8) * 16);
            if let Some((index, section)) = index.zip(Section::read(section, registry)) {
                chunk.sections[index] = section;
            }
        }
        for mut entity in saved.compounds("block_entities").cloned() {
            entity.remove("keepPacked");
            let [x, y, z] = ["x", "y", "z"].map(|axis| entity.remove(axis)?.as_i64());
            chunk.block_entities.insert([x?, y?, z?].map(|it| it as i32), entity);
        }
        if needs_deepening {
            let deepslate = registry.vanilla("deepslate");
            let depths = Area { min: [0, heights.start, 0], max: [15, -1, 15] };
            depths.positions().for_each(|pos| chunk.set(pos, deepslate));
        }
        Some(chunk)
    }

    pub fn write(&self, (x, z): ChunkPos, data_version: i32, game_time: i64) -> Compound {
        let sections = self.sections.iter().zip(self.lowest_section..).map(|(it, y)| it.write(y));
        let block_entities = self.block_entities.iter().map(|(&pos, data)| {
            let mut saved = with_position(data, pos);
            saved.insert("keepPacked".into(), Value::Byte(0));
            saved
        });
        compound([
            ("DataVersion", data_version.max(self.data_version as i32).into()),
            ("xPos", x.into()),
            ("yPos", self.lowest_section.into()),
            ("zPos", z.into()),
            ("Status", "minecraft:full".into()),
            ("LastUpdate", game_time.into()),
            ("sections", list_of(sections)),
            ("block_entities", list_of(block_entities)),
        ])
    }

    pub fn write_entities(&self, (x, z): ChunkPos, data_version: i32) -> Compound {
        compound([
            ("DataVersion", data_version.into()),
            ("Position", Value::IntArray(IntArray::new(vec![x, z]))),
            ("Entities", list_of(self.entities.iter().cloned())),
        ])
    }
}

/// A block entity's data as it is saved and shown.
pub fn with_position(data: &Compound, [x, y, z]: Pos) -> Compound {
    let mut data = data.clone();
    data.extend(compound([("x", x.into()), ("y", y.into()), ("z", z.into())]));
    data
}
