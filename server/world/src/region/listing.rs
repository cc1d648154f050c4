//! Which regions and chunks there are, and whether they have changed, without reading them.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use model::{BlockBox, UnixTime};

use super::{Regions, SECTOR_BYTES, SLOTS, read_array};
use crate::{ChunkPos, Unknown};

/// Changes whenever the thing that it stands for does. 0 stands for one that is absent.
pub type Stamp = u64;

/// The stamp of something with these properties.
pub fn stamp_of(properties: impl Hash) -> Stamp {
    let mut hasher = DefaultHasher::new();
    properties.hash(&mut hasher);
    hasher.finish().max(1)
}

/// A square of 32 by 32 chunks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionPos {
    /// A block's x, divided by 512.
    pub x: i32,
    /// A block's z, divided by 512.
    pub z: i32,
}

impl RegionPos {
    /// The region that `chunk` is in.
    pub fn of(chunk: ChunkPos) -> Self {
        Self { x: chunk.x >> 5, z: chunk.z >> 5 }
    }

    /// The region in a file of this name, if that is a region file inside the world's border.
    pub fn in_file(name: &str) -> Option<Self> {
        let (x, z) = name.strip_prefix("r.")?.strip_suffix(".mca")?.split_once('.')?;
        let region = Self { x: x.parse().ok()?, z: z.parse().ok()? };
        let is_inside = [region.x, region.z].iter().all(|it| it.unsigned_abs() < 1 << 16);
        (is_inside && region.file_name() == name).then_some(region)
    }

    /// The name of its file.
    pub fn file_name(self) -> String {
        format!("r.{}.{}.mca", self.x, self.z)
    }

    /// The chunk at this place of its header.
    pub fn chunk(self, slot: usize) -> ChunkPos {
        ChunkPos { x: self.x * 32 + (slot % 32) as i32, z: self.z * 32 + (slot / 32) as i32 }
    }

    /// Whether `area` reaches into it.
    pub fn meets(self, area: BlockBox) -> bool {
        let [min, max] = [area.min, area.max].map(|pos| Self::of(ChunkPos::of(pos)));
        (min.x..=max.x).contains(&self.x) && (min.z..=max.z).contains(&self.z)
    }
}

/// Folders of regions that are kept elsewhere than in the game's files, as in a backup.
pub trait Archive: Debug + Send + Sync {
    /// The regions in `dir`.
    fn regions(&self, dir: &Path) -> Vec<(RegionPos, Stamp)>;

    /// The stamp of each slot of a region.
    fn stamps(&self, dir: &Path, region: RegionPos) -> Result<Vec<Stamp>, Unknown>;

    /// Replaces `nbt` with the chunk, and tells when the game wrote it.
    fn read_chunk(&self, dir: &Path, pos: ChunkPos, nbt: &mut Vec<u8>)
    -> Result<UnixTime, Unknown>;
}

impl Regions {
    /// The regions, in order.
    pub fn list(&self) -> Result<Vec<(RegionPos, Stamp)>, Unknown> {
        if let Some(archive) = &self.archive {
            return Ok(archive.regions(&self.dir));
        }
        let entries = match self.dir.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let (mut regions, mut has_linear) = (Vec::new(), false);
        for entry in entries {
            let path = entry?.path();
            has_linear |= path.extension().is_some_and(|it| it == "linear");
            let Some(region) = path.file_name().and_then(|it| RegionPos::in_file(it.to_str()?))
            else {
                continue;
            };
            let file = path.metadata()?;
            let stamp = stamp_of((file.len(), file.ino(), file.ctime(), file.ctime_nsec()));
            regions.extend((file.len() > 0).then_some((region, stamp)));
        }
        regions.sort_unstable();
        if has_linear && regions.is_empty() { Err(Unknown::Linear) } else { Ok(regions) }
    }

    /// The stamp of each slot of a region.
    pub fn stamps(&mut self, region: RegionPos) -> Result<Vec<Stamp>, Unknown> {
        if let Some(archive) = &self.archive {
            return archive.stamps(&self.dir, region);
        }
        let Some(file) = self.file(region.chunk(0))? else { return Ok(vec![0; SLOTS]) };
        let header = read_array::<{ 8 * SLOTS }>(file, 0)?;
        let (locations, times) = header.as_chunks::<4>().0.split_at(SLOTS);
        // A time is in whole seconds, so the checksum with which a payload ends counts too.
        let stamp = |(&location, time)| {
            let start = u64::from(u32::from_be_bytes(location) >> 8) * SECTOR_BYTES;
            let ending = || {
                let length = u32::from_be_bytes(read_array(file, start).ok()?);
                Some((
                    length,
                    read_array::<8>(file, (start + u64::from(length)).checked_sub(4)?).ok(),
                ))
            };
            if location == [0; 4] { 0 } else { stamp_of((time, ending())) }
        };
        Ok(locations.iter().zip(times).map(stamp).collect())
    }

    /// The chunks that a region holds.
    pub fn chunks(&mut self, region: RegionPos) -> Result<Vec<ChunkPos>, Unknown> {
        let slots = self.stamps(region)?.into_iter().enumerate();
        Ok(slots.filter(|&(_, stamp)| stamp != 0).map(|(slot, _)| region.chunk(slot)).collect())
    }
}
