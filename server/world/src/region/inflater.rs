//! Inflates whole chunks with libdeflate, which is faster than zlib but cannot stream.

use libdeflater::Decompressor;

use super::{MAX_CHUNK_BYTES, ZLIB, inflate};
use crate::Unknown;

/// Few chunks are larger. One that is gets inflated twice, and leaves room for the next.
const USUAL_CHUNK_BYTES: usize = 128 * 1024;

#[derive(Default)]
pub(super) struct Inflater(Option<Decompressor>);

impl Inflater {
    /// Inflates a payload to the start of `buffer`, and gives its length. The buffer is not cut to
    /// that, since it would have to be zeroed again for the next.
    pub fn inflate(
        &mut self,
        compression: u8,
        payload: &[u8],
        buffer: &mut Vec<u8>,
    ) -> Result<usize, Unknown> {
        if compression == ZLIB {
            buffer.resize(buffer.len().clamp(USUAL_CHUNK_BYTES, MAX_CHUNK_BYTES as usize), 0);
            if let Ok(length) = self.0.get_or_insert_default().zlib_decompress(payload, buffer) {
                return Ok(length);
            }
        }
        // This also takes what is large, and says what is wrong with what is damaged.
        inflate(compression, payload, buffer).map(|()| buffer.len())
    }
}
