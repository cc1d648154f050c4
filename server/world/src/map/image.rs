use std::io::{self, Cursor};

/// A tile's side in pixels, which is a region's in blocks.
pub const SIDE: usize = 512;

/// The picture of one tile. What is unexplored is transparent.
pub struct Image {
    pub(super) pixels: Vec<[u8; 4]>,
}

impl Default for Image {
    fn default() -> Self {
        Self { pixels: vec![[0; 4]; SIDE * SIDE] }
    }
}

impl Image {
    /// Reads what [`to_png`](Self::to_png) wrote.
    pub fn from_png(png: &[u8]) -> Option<Self> {
        let mut image = Self::default();
        png::Decoder::new(Cursor::new(png))
            .read_info()
            .ok()?
            .next_frame(image.pixels.as_flattened_mut())
            .ok()?;
        Some(image)
    }

    /// The picture as a PNG.
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, SIDE as u32, SIDE as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(bytes)
    }

    /// Draws `finer` at half its size into a quarter, of which 0 is the north-west and 1 the north-east.
    /// A single mark stays visible, since a pixel is as opaque as the most opaque of its four.
    pub fn set_quarter(&mut self, quarter: usize, finer: &Self) {
        let corner = quarter / 2 * SIDE * SIDE / 2 + quarter % 2 * SIDE / 2;
        for (row, rows) in finer.pixels.chunks_exact(2 * SIDE).enumerate() {
            let pairs = rows[..SIDE].as_chunks().0.iter().zip(rows[SIDE..].as_chunks().0);
            for (pixel, (&[a, b], &[c, d])) in
                self.pixels[corner + row * SIDE..].iter_mut().zip(pairs)
            {
                let (four, alpha) = ([a, b, c, d], a[3].max(b[3]).max(c[3]).max(d[3]));
                *pixel = [0, 0, 0, alpha];
                if alpha > 0 {
                    let strongest = || four.iter().filter(|it| it[3] == alpha);
                    let count = strongest().count() as u32;
                    for channel in 0..3 {
                        pixel[channel] = (strongest().map(|it| u32::from(it[channel])).sum::<u32>()
                            / count) as u8;
                    }
                }
            }
        }
    }
}
