//! The output formats of `get_blocks`.

mod circuit;
mod grid;
mod json;

use std::io::{self, Write};

use model::{BlockBox, BlockFormat};

use crate::Sample;

/// Writes the part of `samples` that lies in `area`, which must be inside each sample's box.
pub fn write(
    samples: &[Sample],
    area: BlockBox,
    format: BlockFormat,
    out: &mut impl Write,
) -> io::Result<()> {
    match format {
        BlockFormat::Json => json::write(samples, area, out),
        BlockFormat::Circuit => circuit::write(samples, area, out),
        BlockFormat::Grid => grid::write(samples, area, out),
    }
}

/// What [`write`] gives, or `None` as soon as that passes `max_chars`.
pub fn to_string(
    samples: &[Sample],
    area: BlockBox,
    format: BlockFormat,
    max_chars: usize,
) -> Option<String> {
    let mut out = Capped { bytes: Vec::new(), chars_left: max_chars };
    write(samples, area, format, &mut out).ok()?;
    String::from_utf8(out.bytes).ok()
}

struct Capped {
    bytes: Vec<u8>,
    chars_left: usize,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let starts_a_char = |byte: &&u8| **byte & 0xC0 != 0x80;
        let chars = bytes.iter().filter(starts_a_char).count();
        self.chars_left = self.chars_left.checked_sub(chars).ok_or(io::ErrorKind::StorageFull)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
