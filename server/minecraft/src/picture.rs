//! Small pictures, as the game's textures and skins are.

use std::io::Cursor;

/// The largest textures of resource packs are 512 pixels wide, and some hold many frames.
const MAX_DECODED_BYTES: usize = 16 * 1024 * 1024;

/// Red, green, blue and opacity.
pub type Pixel = [u8; 4];

/// A decoded PNG.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    /// Its width in pixels.
    pub width: usize,
    /// Row by row, from the top.
    pub pixels: Vec<Pixel>,
}

impl Picture {
    /// A square picture, from the pixel at each column and row.
    pub fn square(side: usize, pixel: impl Fn(usize, usize) -> Pixel) -> Self {
        Self {
            width: side,
            pixels: (0..side * side).map(|at| pixel(at % side, at / side)).collect(),
        }
    }

    /// Gives `None` for what is damaged or too large.
    pub fn decode(png: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(
            png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
        );
        let mut reader = decoder.read_info().ok()?;
        let mut bytes = vec![0; reader.output_buffer_size().filter(|&it| it <= MAX_DECODED_BYTES)?];
        let frame = reader.next_frame(&mut bytes).ok()?;
        let pixels = bytes.chunks_exact(frame.color_type.samples()).map(|pixel| match *pixel {
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => [0; 4],
        });
        Some(Self { width: frame.width as usize, pixels: pixels.collect() })
    }

    /// The pixel at a column and a row. Outside the picture, it is transparent.
    pub fn at(&self, x: usize, y: usize) -> Pixel {
        self.pixels.get(y * self.width + x).filter(|_| x < self.width).copied().unwrap_or_default()
    }

    /// The picture as a PNG.
    pub fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let (mut bytes, height) = (Vec::new(), self.pixels.len() / self.width.max(1));
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(bytes)
    }
}
