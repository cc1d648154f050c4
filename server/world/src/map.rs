//! The map's pictures of single regions: the terrain from above, or what has changed in it.

mod changes;
mod colours;
mod image;
mod shading;
mod surface;

use model::{BlockPos, MapColumn};

pub use self::colours::ModColours;
pub(crate) use self::colours::plain_colour;
pub use self::image::{Image, SIDE};
use self::surface::Surveyor;
use crate::compare::Comparer;
use crate::region::{RegionPos, Regions, SLOTS, Stamp, stamp_of};
use crate::{ChunkPos, Dimension, Unknown};

/// Is part of every stamp. Raise it when pictures or records change, so that cached ones are drawn again.
const STYLE: u32 = 1;

const STAMP_BYTES: usize = 8;

enum Subject {
    Terrain(Box<(Regions, Surveyor)>),
    Changes(Box<Comparer>),
}

/// Draws the regions of one dimension.
pub struct Painter {
    subject: Subject,
    style: Stamp,
    /// How many chunks it has read.
    pub chunks_read: usize,
}

impl Painter {
    /// Draws the terrain.
    pub fn of_terrain(dimension: &Dimension, mod_colours: ModColours) -> Self {
        let style = stamp_of((STYLE, mod_colours.stamp));
        Self {
            subject: Subject::Terrain(Box::new((dimension.blocks(), Surveyor::new(mod_colours)))),
            style,
            chunks_read: 0,
        }
    }

    /// Draws a mark on each column in which something differs between two moments.
    pub fn of_changes(before: &Dimension, after: &Dimension) -> Self {
        Self {
            subject: Subject::Changes(Box::new(Comparer::new(before, after))),
            style: stamp_of(STYLE),
            chunks_read: 0,
        }
    }

    /// The regions that it can draw, each with the stamp of its picture.
    pub fn regions(&self) -> Result<Vec<(RegionPos, Stamp)>, Unknown> {
        Ok(match &self.subject {
            Subject::Terrain(terrain) => terrain
                .0
                .list()?
                .into_iter()
                .map(|(pos, stamp)| (pos, stamp_of((stamp, self.style))))
                .collect(),
            Subject::Changes(comparer) => {
                let before = std::collections::HashMap::<_, _>::from_iter(comparer.before.list()?);
                let both =
                    |(pos, stamp)| Some((pos, stamp_of((before.get(&pos)?, stamp, self.style))));
                comparer.after.list()?.into_iter().filter_map(both).collect()
            }
        })
    }

    /// Draws a region. `records` is what the last call for it has left, or empty. With that, only
    /// the chunks that have changed since are read.
    pub fn paint(&mut self, region: RegionPos, records: &mut Vec<u8>) -> Image {
        let record_bytes = STAMP_BYTES
            + match self.subject {
                Subject::Terrain(_) => shading::RECORD_BYTES,
                Subject::Changes(_) => changes::RECORD_BYTES,
            };
        let mut kept = lz4_flex::decompress(records, SLOTS * record_bytes).unwrap_or_default();
        kept.resize(SLOTS * record_bytes, 0);
        for (slot, (record, stamp)) in
            kept.chunks_mut(record_bytes).zip(self.stamps(region)).enumerate()
        {
            let (old_stamp, record) = record.split_at_mut(STAMP_BYTES);
            if *old_stamp != stamp.to_le_bytes() {
                old_stamp.copy_from_slice(&stamp.to_le_bytes());
                record.fill(0);
                // A chunk that cannot be read stays blank, and the pointer tells why.
                _ = (stamp != 0).then(|| self.read(region.chunk(slot), record));
            }
        }
        *records = lz4_flex::compress(&kept);
        let chunks: Vec<_> =
            kept.chunks(record_bytes).map(|record| &record[STAMP_BYTES..]).collect();
        match self.subject {
            Subject::Terrain(_) => shading::paint(&chunks),
            Subject::Changes(_) => changes::paint(&chunks),
        }
    }

    /// A region whose header cannot be read has no chunks.
    fn stamps(&mut self, region: RegionPos) -> Vec<Stamp> {
        let of = |regions: &mut Regions| regions.stamps(region).unwrap_or_else(|_| vec![0; SLOTS]);
        let styled = |stamps: [Stamp; 2]| {
            if stamps.contains(&0) || stamps[0] == stamps[1] {
                0
            } else {
                stamp_of((stamps, self.style))
            }
        };
        match &mut self.subject {
            Subject::Terrain(terrain) => {
                of(&mut terrain.0).into_iter().map(|stamp| styled([stamp, Stamp::MAX])).collect()
            }
            Subject::Changes(comparer) => of(&mut comparer.before)
                .into_iter()
                .zip(of(&mut comparer.after))
                .map(|it| styled(it.into()))
                .collect(),
        }
    }

    fn read(&mut self, pos: ChunkPos, record: &mut [u8]) -> Result<(), Unknown> {
        self.chunks_read += 1;
        match &mut self.subject {
            Subject::Terrain(terrain) => {
                let (regions, surveyor) = &mut **terrain;
                let (surface, _) = regions.read(pos, |nbt| surveyor.survey(nbt, pos))?;
                shading::write_record(&surface, record);
                Ok(())
            }
            Subject::Changes(comparer) => changes::write_record(comparer, pos, record),
        }
    }
}

/// What the map shows at `x` and `z`.
pub fn column(dimension: &Dimension, x: i32, z: i32) -> Result<MapColumn, Unknown> {
    let (pos, mut surveyor) =
        (ChunkPos::of(BlockPos { x, y: 0, z }), Surveyor::new(ModColours::default()));
    let (surface, saved_at) = dimension.blocks().read(pos, |nbt| surveyor.survey(nbt, pos))?;
    let place = ((z & 15) * 16 + (x & 15)) as usize;
    let top = surface.columns[place];
    Ok(MapColumn {
        y: top.map(|top| top.y.into()),
        block: surveyor.block_of(top).id.clone(),
        water_depth: top.map_or(0, |top| top.water_depth),
        biome: surface.biomes[surface::biome_cell(place)].clone(),
        saved_at,
    })
}
