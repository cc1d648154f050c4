//! Draws tiles: those of zoom 0 from their region, and each other from the four under it. All of it blocks.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use model::{ErrorCode, MAX_ZOOM, MapTile, Result};
use world::map::{Image, Painter};
use world::region::{RegionPos, Stamp, stamp_of};

use super::cache::{Cache, CachedTile};
use crate::core::error::OrInternal;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TilePos {
    pub zoom: u8,
    pub x: i32,
    pub z: i32,
}

type Regions = [(RegionPos, Stamp)];

impl TilePos {
    fn over(region: RegionPos, zoom: u8) -> Self {
        Self { zoom, x: region.x >> zoom, z: region.z >> zoom }
    }

    /// Those of `regions` that it shows.
    fn among(self, regions: &Regions) -> Vec<(RegionPos, Stamp)> {
        regions
            .iter()
            .copied()
            .filter(|&(region, _)| Self::over(region, self.zoom) == self)
            .collect()
    }

    fn quarter(self, quarter: usize) -> Self {
        Self {
            zoom: self.zoom - 1,
            x: 2 * self.x + quarter as i32 % 2,
            z: 2 * self.z + quarter as i32 / 2,
        }
    }
}

/// Draws one layer as its regions were when this was made.
pub struct Drawing {
    cache: Arc<Cache>,
    layer: u64,
    painter: Painter,
    regions: Vec<(RegionPos, Stamp)>,
    deadline: Option<Instant>,
    /// Each turn paints one region at least, so that a slow machine gets on too.
    has_painted: bool,
}

impl Drawing {
    pub fn new(cache: Arc<Cache>, layer: u64, painter: Painter) -> Result<Self> {
        let regions = painter
            .regions()
            .map_err(|why| ErrorCode::UnknownChunks.because(format!("The dimension {why}.")))?;
        Ok(Self { cache, layer, painter, regions, deadline: None, has_painted: false })
    }

    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    pub fn chunks_read(&self) -> usize {
        self.painter.chunks_read
    }

    /// The tiles of the last zoom that show anything.
    pub fn top_tiles(&self) -> BTreeSet<TilePos> {
        self.regions.iter().map(|&(region, _)| TilePos::over(region, MAX_ZOOM)).collect()
    }

    /// The tile, if it needs no drawing. For a caller who has it, the picture is left out.
    pub fn finished(&self, pos: TilePos, known: Option<u64>) -> Option<MapTile> {
        let regions = pos.among(&self.regions);
        let version = stamp_of(&regions[..]);
        let png = match () {
            () if known == Some(version) => Vec::new(),
            () if regions.is_empty() => Image::default().to_png().ok()?,
            () => self.cache.read(self.layer, pos).filter(|it| it.version == version)?.png,
        };
        Some(MapTile { png, version })
    }

    /// Brings a tile up to date, or as near to that as it gets by the deadline.
    pub fn draw(&mut self, pos: TilePos, deadline: Option<Instant>) -> Result<MapTile> {
        (self.deadline, self.has_painted) = (deadline, false);
        let (CachedTile { png, version, .. }, _) = self.update(pos, &pos.among(&self.regions))?;
        Ok(MapTile { png, version })
    }

    /// Also gives the picture if it has just been drawn.
    fn update(&mut self, pos: TilePos, regions: &Regions) -> Result<(CachedTile, Option<Image>)> {
        let (mut tile, version) =
            (self.cache.read(self.layer, pos).unwrap_or_default(), stamp_of(regions));
        if tile.version == version {
            return Ok((tile, None));
        }
        tile.version = version;
        let image = match pos.zoom {
            0 => {
                self.has_painted = true;
                self.painter.paint(RegionPos { x: pos.x, z: pos.z }, &mut tile.records)
            }
            _ => self.update_quarters(pos, regions, &mut tile)?,
        };
        tile.png = image.to_png().or_internal("encode a tile")?;
        self.cache.write(self.layer, pos, &tile)?;
        Ok((tile, Some(image)))
    }

    fn update_quarters(
        &mut self,
        pos: TilePos,
        regions: &Regions,
        tile: &mut CachedTile,
    ) -> Result<Image> {
        let mut image = Image::from_png(&tile.png).unwrap_or_else(|| {
            tile.quarters = [0; 4];
            Image::default()
        });
        // What has never been drawn goes first, or a region that keeps changing could hold it up.
        let mut quarters = [0, 1, 2, 3];
        quarters.sort_by_key(|&quarter| tile.quarters[quarter] != 0);
        for quarter in quarters {
            let (inner, shown) = (pos.quarter(quarter), &mut tile.quarters[quarter]);
            let regions = inner.among(regions);
            let wanted = stamp_of(&regions[..]);
            let is_late = self.has_painted && self.deadline.is_some_and(|it| Instant::now() > it);
            if regions.is_empty() && *shown != wanted {
                _ = (!tile.png.is_empty()).then(|| image.set_quarter(quarter, &Image::default()));
                *shown = wanted;
            } else if *shown != wanted && !is_late {
                let (drawn, picture) = self.update(inner, &regions)?;
                image.set_quarter(
                    quarter,
                    &picture.or_else(|| Image::from_png(&drawn.png)).unwrap_or_default(),
                );
                *shown = drawn.version;
            }
            if *shown != wanted {
                tile.version = 0;
            }
        }
        Ok(image)
    }
}
