//! The blocks of one chunk, as saved since 1.18.

mod cells;
mod packed;

use std::fmt::{self, Display};
use std::io;
use std::ops::RangeInclusive;

use model::{BlockBox, BlockPos};

pub(crate) use self::cells::Cells;
use crate::nbt::{BYTE, COMPOUND, Cursor, INT, LIST, Malformed, STRING};

/// The first data version with today's chunk layout, a snapshot of 1.18.
const OLDEST_DATA_VERSION: i32 = 2844;

const BLOCKS_PER_SECTION: usize = 16 * 16 * 16;

/// A section's y is one byte.
const MAX_SECTIONS: usize = 256;

/// A column of 16 by 16 blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkPos {
    /// A block's x, divided by 16.
    pub x: i32,
    /// A block's z, divided by 16.
    pub z: i32,
}

impl ChunkPos {
    /// The chunk that `pos` is in.
    pub fn of(pos: BlockPos) -> Self {
        Self { x: pos.x >> 4, z: pos.z >> 4 }
    }

    /// The chunks that `area` reaches into.
    pub fn under(area: BlockBox) -> impl Iterator<Item = Self> {
        let (min, max) = (Self::of(area.min), Self::of(area.max));
        (min.x..=max.x).flat_map(move |x| (min.z..=max.z).map(move |z| Self { x, z }))
    }

    /// Its place in the header of its region.
    pub fn slot(self) -> usize {
        ((self.x & 31) + 32 * (self.z & 31)) as usize
    }

    /// Whether `area` reaches into it.
    pub fn meets(self, area: BlockBox) -> bool {
        let (min, max) = (Self::of(area.min), Self::of(area.max));
        (min.x..=max.x).contains(&self.x) && (min.z..=max.z).contains(&self.z)
    }

    /// Its north-west block at the height `y`.
    pub fn corner(self, y: i32) -> BlockPos {
        BlockPos { x: self.x * 16, y, z: self.z * 16 }
    }
}

impl Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BlockPos { x, z, .. } = self.corner(0);
        write!(f, "chunk [{}, {}] (x {x}..{}, z {z}..{})", self.x, self.z, x + 15, z + 15)
    }
}

/// Why a chunk's contents are unknown.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unknown {
    /// The game has never saved it.
    #[error("has never been saved")]
    Absent,
    /// The game has begun to generate it, and not finished.
    #[error("is not fully generated")]
    Unfinished,
    /// It is from before 1.18, and the game has not yet generated what is under its old floor.
    #[error("is from before 1.18, and is not yet generated below y = 0")]
    NotDeepened,
    /// It has not been loaded since before 1.18.
    #[error("was saved before 1.18; load it in the game to convert it")]
    TooOld,
    /// Its region is in the format of some forks of Paper.
    #[error("is saved in the .linear format, which Blockdeck cannot read; only .mca regions work")]
    Linear,
    /// It is damaged, or in a format that this version does not read.
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

impl Unknown {
    pub(crate) fn unreadable(cause: impl Display) -> Self {
        Self::Unreadable(model::shortened(&cause.to_string(), 120))
    }
}

impl From<io::Error> for Unknown {
    fn from(cause: io::Error) -> Self {
        Self::unreadable(cause)
    }
}

/// A fully generated chunk, whose parts are located but not yet decoded.
pub(crate) struct Chunk<'a> {
    pub data_version: i32,
    /// Only its blocks from y = 0 up are generated.
    pub is_final_from_zero: bool,
    /// A section that is absent, or holds only light, is air.
    pub sections: Vec<Section<'a>>,
    block_entities: Option<Cursor<'a>>,
}

/// A cube of 16 blocks a side.
pub(crate) struct Section<'a> {
    /// A block's y, divided by 16.
    pub y: i32,
    pub states: Cursor<'a>,
    biomes: Option<Cursor<'a>>,
}

impl<'a> Chunk<'a> {
    /// Finds the parts of the chunk at `pos`.
    pub fn open(nbt: &'a [u8], pos: ChunkPos) -> Result<Self, Unknown> {
        let mut root = Cursor::root(nbt)?;
        let (mut data_version, mut place, mut status) = (0, [None; 2], &b""[..]);
        let (mut sections, mut block_entities, mut is_final_from_zero) = (None, None, false);
        while let Some(field) = root.field()? {
            match field {
                (INT, b"DataVersion") => data_version = root.int()?,
                (INT, b"xPos") => place[0] = Some(root.int()?),
                (INT, b"zPos") => place[1] = Some(root.int()?),
                (STRING, b"Status") => status = root.string()?,
                (LIST, b"sections") => sections = Some(find_sections(&mut root)?),
                (LIST, b"block_entities") => block_entities = Some(Cursor::new(root.skip(LIST)?)),
                (COMPOUND, b"below_zero_retrogen") => {
                    is_final_from_zero = was_finished(Cursor::new(root.skip(COMPOUND)?))?;
                }
                (kind, _) => _ = root.skip(kind)?,
            }
        }
        if data_version < OLDEST_DATA_VERSION {
            return Err(Unknown::TooOld);
        }
        if place != [Some(pos.x), Some(pos.z)] {
            return Err(Unknown::unreadable("another chunk is stored in its place"));
        }
        let is_full = matches!(status, b"minecraft:full" | b"full");
        if !is_full && !is_final_from_zero {
            return Err(Unknown::Unfinished);
        }
        let sections = sections.ok_or_else(|| Unknown::unreadable("it has no sections"))?;
        Ok(Self { data_version, is_final_from_zero: !is_full, sections, block_entities })
    }

    pub fn heights(&self) -> RangeInclusive<i32> {
        let bottoms = self.sections.iter().map(|section| section.y.clamp(-128, 127) * 16);
        bottoms.clone().min().unwrap_or(0)..=bottoms.max().unwrap_or(0) + 15
    }

    /// The position and the stored compound of each block entity in `area`.
    pub fn block_entities(&self, area: BlockBox) -> Result<Vec<(BlockPos, &'a [u8])>, Malformed> {
        let Some(mut list) = self.block_entities.clone() else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for _ in 0..list.compounds()? {
            let compound = list.skip(COMPOUND)?;
            let (mut fields, mut place) = (Cursor::new(compound), [None; 3]);
            while let Some(field) = fields.field()? {
                match field {
                    (INT, &[axis @ b'x'..=b'z']) => {
                        place[usize::from(axis - b'x')] = Some(fields.int()?)
                    }
                    (kind, _) => _ = fields.skip(kind)?,
                }
            }
            let [Some(x), Some(y), Some(z)] = place else { return Err(Malformed) };
            found
                .extend(Some((BlockPos { x, y, z }, compound)).filter(|&(pos, _)| area.holds(pos)));
        }
        Ok(found)
    }
}

/// Whether a chunk that is still to be deepened was finished in its own version.
fn was_finished(mut retrogen: Cursor<'_>) -> Result<bool, Malformed> {
    while let Some(field) = retrogen.field()? {
        match field {
            (STRING, b"target_status") => {
                let status = retrogen.string()?;
                return Ok([&b"heightmaps"[..], b"spawn", b"full"]
                    .iter()
                    .any(|it| status.ends_with(it)));
            }
            (kind, _) => _ = retrogen.skip(kind)?,
        }
    }
    Ok(false)
}

fn find_sections<'a>(list: &mut Cursor<'a>) -> Result<Vec<Section<'a>>, Malformed> {
    let count = Some(list.compounds()?).filter(|&count| count <= MAX_SECTIONS).ok_or(Malformed)?;
    let mut sections = Vec::with_capacity(count);
    for _ in 0..count {
        let (mut y, mut states, mut biomes) = (None, None, None);
        while let Some(field) = list.field()? {
            match field {
                (BYTE, b"Y") => y = Some(list.byte()?.into()),
                // The game writes this form when it converts an older chunk.
                (INT, b"Y") => y = Some(list.int()?),
                (COMPOUND, b"block_states") => states = Some(Cursor::new(list.skip(COMPOUND)?)),
                (COMPOUND, b"biomes") => biomes = Some(Cursor::new(list.skip(COMPOUND)?)),
                (kind, _) => _ = list.skip(kind)?,
            }
        }
        if let Some(states) = states {
            sections.push(Section { y: y.ok_or(Malformed)?, states, biomes });
        }
    }
    Ok(sections)
}
