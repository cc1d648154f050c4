//! Turns the surfaces of a region's chunks into its picture: biome tints, water depth and relief.

use super::colours::{Tint, tints};
use super::image::{Image, SIDE};
use super::surface::{Surface, biome_cell};

/// A colour, its tint, the water's depth, and the height in two bytes. All are 0 where there is none.
const COLUMN_BYTES: usize = 7;

/// The tints of grass, foliage and water.
const CELL_BYTES: usize = 9;

const CELLS_START: usize = 256 * COLUMN_BYTES;
pub(super) const RECORD_BYTES: usize = CELLS_START + 16 * CELL_BYTES;

/// How many squares of biomes a region has along a side.
const CELLS: usize = SIDE / 4;

/// Of shallow water, as a share of its biome's colour.
const WATER_BRIGHTNESS: f32 = 0.92;

pub(super) fn write_record(surface: &Surface, record: &mut [u8]) {
    let (columns, cells) = record.split_at_mut(CELLS_START);
    for (bytes, top) in columns.as_chunks_mut::<COLUMN_BYTES>().0.iter_mut().zip(&surface.columns) {
        let Some(top) = top else { continue };
        let ([red, green, blue], [low, high]) = (top.look.colour, top.y.to_le_bytes());
        *bytes = [red, green, blue, top.look.tint as u8, top.water_depth, low, high];
    }
    for (bytes, biome) in cells.chunks_mut(CELL_BYTES).zip(&surface.biomes) {
        bytes.copy_from_slice(tints(biome).as_flattened());
    }
}

/// The records of a region's chunks.
struct Records<'a>(&'a [&'a [u8]]);

impl Records<'_> {
    fn record(&self, x: usize, z: usize) -> Option<(&[u8], usize)> {
        (x < SIDE && z < SIDE).then(|| (self.0[z / 16 * 32 + x / 16], z % 16 * 16 + x % 16))
    }

    fn column(&self, x: usize, z: usize) -> Option<&[u8; COLUMN_BYTES]> {
        let (record, column) = self.record(x, z)?;
        record[column * COLUMN_BYTES..].first_chunk().filter(|bytes| bytes[3] != 0)
    }

    /// The height of the ground, which can be under water.
    fn ground(&self, x: usize, z: usize) -> Option<f32> {
        let &[.., depth, low, high] = self.column(x, z)?;
        Some(f32::from(i16::from_le_bytes([low, high])) - f32::from(depth))
    }

    /// A tint, blended between the four nearest squares so that biomes have no hard edges.
    fn tint(&self, x: usize, z: usize, tint: u8) -> [f32; 3] {
        let neighbours = |at: usize| {
            let (own, share) = (at / 4, [0.375, 0.125, 0.125, 0.375][at % 4]);
            let other = if at % 4 < 2 { own.saturating_sub(1) } else { (own + 1).min(CELLS - 1) };
            [(own, 1.0 - share), (other, share)]
        };
        let (mut sum, mut weights) = ([0.0; 3], 0.0);
        for (row, down) in neighbours(z) {
            for (cell, across) in neighbours(x) {
                let Some((record, column)) = self.record(cell * 4, row * 4) else { continue };
                let start = CELLS_START
                    + biome_cell(column) * CELL_BYTES
                    + 3 * usize::from(tint - Tint::Grass as u8);
                if let Some(colour) = record[start..].first_chunk::<3>().filter(|it| **it != [0; 3])
                {
                    sum = [0, 1, 2].map(|at| sum[at] + f32::from(colour[at]) * down * across);
                    weights += down * across;
                }
            }
        }
        sum.map(|channel| channel / (weights * 255.0))
    }

    /// The light comes from the north-west. At a region's edge, the slope on the other side stands in.
    fn relief(&self, x: usize, z: usize, ground: f32) -> f32 {
        let rise = |before: Option<f32>, after: Option<f32>| {
            before
                .map(|before| ground - before)
                .or(after.map(|after| after - ground))
                .unwrap_or(0.0)
        };
        let slope = rise(self.ground(x.wrapping_sub(1), z), self.ground(x + 1, z))
            + rise(self.ground(x, z.wrapping_sub(1)), self.ground(x, z + 1));
        slope / (slope.abs() + 2.5) * if slope > 0.0 { 0.26 } else { 0.42 }
    }

    fn pixel(&self, x: usize, z: usize) -> Option<[u8; 4]> {
        let (&[red, green, blue, tint, depth, ..], ground) =
            (self.column(x, z)?, self.ground(x, z)?);
        let tint = if tint == Tint::None as u8 { [1.0; 3] } else { self.tint(x, z, tint) };
        let light =
            (1.0 + self.relief(x, z, ground)) * (0.96 + 0.0016 * (ground - 64.0)).clamp(0.8, 1.1);
        let mut colour = [red, green, blue].map(f32::from);
        colour = [0, 1, 2].map(|at| colour[at] * tint[at] * light);
        if depth > 0 {
            let (water, depth) = (self.tint(x, z, Tint::Water as u8), f32::from(depth));
            let (cover, darkness) =
                (0.55 + 0.42 * depth / (depth + 4.0), 1.0 - 0.4 * depth / (depth + 20.0));
            colour = [0, 1, 2].map(|at| {
                colour[at] * (1.0 - cover) + water[at] * 255.0 * WATER_BRIGHTNESS * darkness * cover
            });
        }
        Some([colour[0] as u8, colour[1] as u8, colour[2] as u8, 255])
    }
}

pub(super) fn paint(chunks: &[&[u8]]) -> Image {
    let (records, mut image) = (Records(chunks), Image::default());
    // A chunk that was read has tints, which are never black.
    for (slot, _) in
        chunks.iter().enumerate().filter(|(_, record)| record[CELLS_START..][..3] != [0; 3])
    {
        for (x, z) in
            (0..256).map(|column| (slot % 32 * 16 + column % 16, slot / 32 * 16 + column / 16))
        {
            image.pixels[z * SIDE + x] = records.pixel(x, z).unwrap_or_default();
        }
    }
    image
}
