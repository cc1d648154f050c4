//! Inflates one chunk after another, without setting up a stream for each.

use flate2::{Decompress, FlushDecompress, Status};

use super::{MAX_CHUNK_BYTES, ZLIB, inflate};
use crate::Unknown;

/// Few chunks are larger. One that is gets inflated twice, and leaves room for the next.
const USUAL_CHUNK_BYTES: usize = 128 * 1024;

#[derive(Default)]
pub(super) struct Inflater(Option<Decompress>);

impl Inflater {
    /// Does what [`inflate`] does, and leaves every unusual or damaged payload to it.
    pub fn inflate(
        &mut self,
        compression: u8,
        payload: &[u8],
        nbt: &mut Vec<u8>,
    ) -> Result<(), Unknown> {
        if compression == ZLIB && self.inflate_at_once(payload, nbt) {
            return Ok(());
        }
        inflate(compression, payload, nbt)
    }

    /// In a single call, zlib keeps no copy of its output, and `nbt` need not be zeroed first.
    fn inflate_at_once(&mut self, payload: &[u8], nbt: &mut Vec<u8>) -> bool {
        let zlib = self.0.get_or_insert_with(|| Decompress::new(true));
        zlib.reset(true);
        nbt.clear();
        nbt.reserve(USUAL_CHUNK_BYTES);
        // The output ends at the capacity, so that is what must keep to the limit.
        nbt.shrink_to(MAX_CHUNK_BYTES as usize);
        matches!(zlib.decompress_vec(payload, nbt, FlushDecompress::Finish), Ok(Status::StreamEnd))
    }
}
