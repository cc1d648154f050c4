//! Stores a region file chunk by chunk.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::Path;

use world::region::{SECTOR_BYTES, SLOTS, clock_offsets, inflate};

use crate::Result;
use crate::error::AtPath;
use crate::manifest::ChunkEntry;
use crate::objects::{ObjectId, Objects, hash};

/// Gives the list of its chunks, and whether the header has led to each. If not, the file has to be
/// kept byte for byte as well.
pub(super) fn store(
    objects: &mut Objects,
    (file, path): (&File, &Path),
    header: &[u8; 8 * SLOTS],
    earlier_list: Option<ObjectId>,
) -> Result<(ObjectId, bool)> {
    let earlier: Vec<ChunkEntry> =
        earlier_list.and_then(|id| objects.get_json(id).ok()).unwrap_or_default();
    let mut earlier: HashMap<_, _> = earlier.into_iter().map(|chunk| (chunk.slot, chunk)).collect();
    let (locations, times) = header.as_chunks().0.split_at(SLOTS);
    let (mut chunks, mut is_sound, mut nbt) = (Vec::new(), true, Vec::new());
    for (slot, (&location, &time)) in
        locations.iter().zip(times).enumerate().filter(|(_, it)| *it.0 != [0; 4])
    {
        let record = read_record(file, u32::from_be_bytes(location)).at(path)?;
        let Some((&compression, payload)) = record.split_first() else {
            is_sound = false;
            continue;
        };
        let (time, hash, earlier) =
            (u32::from_be_bytes(time), hex::encode(hash(&record)), earlier.remove(&slot));
        let earlier_object = earlier.as_ref().map(|it| it.object);
        if let Some(unchanged) = earlier.filter(|it| it.hash == hash) {
            chunks.push(ChunkEntry { time, ..unchanged });
            continue;
        }
        let (bytes, clocks, raw) =
            match inflate(compression, payload, &mut nbt).and_then(|()| clock_offsets(&nbt)) {
                Ok(offsets) => {
                    let take_clock = |offset: usize| {
                        Some((
                            offset,
                            i64::from_be_bytes(std::mem::take(nbt[offset..].first_chunk_mut()?)),
                        ))
                    };
                    let clocks = offsets.into_iter().filter_map(take_clock).collect();
                    (&nbt[..], clocks, None)
                }
                Err(_) => (payload, Vec::new(), Some(compression)),
            };
        chunks.push(ChunkEntry {
            slot,
            time,
            hash,
            object: objects.put(bytes, earlier_object)?,
            clocks,
            raw,
        });
    }
    Ok((objects.put_json(&chunks, earlier_list)?, is_sound))
}

/// A chunk's compression byte and payload. It is empty if `location` does not lead to one.
fn read_record(file: &File, location: u32) -> io::Result<Vec<u8>> {
    let (start, room) =
        (u64::from(location >> 8) * SECTOR_BYTES, u64::from(location & 0xFF) * SECTOR_BYTES);
    let read = || {
        let mut length = [0; 4];
        file.read_exact_at(&mut length, start)?;
        let length = u64::from(u32::from_be_bytes(length));
        let mut record =
            vec![
                0;
                if start >= 2 * SECTOR_BYTES && length + 4 <= room { length as usize } else { 0 }
            ];
        file.read_exact_at(&mut record, start + 4).map(|()| record)
    };
    read().or_else(|error| {
        if error.kind() == ErrorKind::UnexpectedEof { Ok(Vec::new()) } else { Err(error) }
    })
}
