//! A record as the database holds it: NBT in zlib. Later releases must go on reading this.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use fastnbt::IntArray;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use model::{BlockPos, BlockState};
use serde::{Deserialize, Serialize};

use super::{Block, Entry, Record, Role};
use crate::BlockData;

const NONE: i32 = -1;

#[derive(Serialize, Deserialize)]
struct Stored {
    states: Vec<BlockState>,
    data: Vec<BlockData>,
    /// Nine numbers for each entry: x, y and z; the state and the data before; the same after; the
    /// state that lands; and the role. States and data are indices into the lists above, or -1.
    entries: IntArray,
    paints: Vec<BlockState>,
}

impl Record {
    /// The record as bytes.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let (mut states, mut indices, mut data) = (Vec::new(), HashMap::new(), Vec::new());
        let mut state = |state: &Arc<BlockState>| {
            *indices.entry(state.clone()).or_insert_with(|| {
                states.push(BlockState::clone(state));
                states.len() as i32 - 1
            })
        };
        let mut data_of = |block: &Block| {
            data.extend(block.data.as_deref().cloned());
            if block.data.is_some() { data.len() as i32 - 1 } else { NONE }
        };
        let mut entries = Vec::new();
        for (&BlockPos { x, y, z }, Entry { before, after, landing, role }) in &self.entries {
            entries.extend([
                x,
                y,
                z,
                state(&before.state),
                data_of(before),
                state(&after.state),
                data_of(after),
            ]);
            entries.extend([landing.as_ref().map_or(NONE, &mut state), *role as i32]);
        }
        let paints = self.extra_states.iter().map(|it| BlockState::clone(it)).collect();
        let stored = Stored { states, data, entries: IntArray::new(entries), paints };
        let nbt = fastnbt::to_bytes(&stored).map_err(io::Error::other)?;
        let mut out = ZlibEncoder::new(Vec::new(), Compression::fast());
        io::copy(&mut &nbt[..], &mut out).and_then(|_| out.finish())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        let mut nbt = Vec::new();
        io::copy(&mut ZlibDecoder::new(bytes), &mut nbt)?;
        let stored: Stored = fastnbt::from_bytes(&nbt).map_err(io::Error::other)?;
        let states: Vec<_> = stored.states.into_iter().map(Arc::new).collect();
        let state = |index: i32| states.get(index as usize).cloned();
        let block = |index, data: i32| {
            Some(Block {
                state: state(index)?,
                data: stored.data.get(data as usize).cloned().map(Box::new),
            })
        };
        let entry = |&[x, y, z, before, before_data, after, after_data, landing, role]: &[i32;
                          9]| {
            let role = *[Role::Stays, Role::MayDrop, Role::SupportReplaced, Role::SupportRemoved]
                .get(role as usize)?;
            let (before, after) = (block(before, before_data)?, block(after, after_data)?);
            Some((BlockPos { x, y, z }, Entry { before, after, landing: state(landing), role }))
        };
        let entries = stored.entries.as_chunks().0.iter().map(entry).collect::<Option<_>>();
        Ok(Self {
            entries: entries.ok_or_else(|| io::Error::other("an edit's record is damaged"))?,
            extra_states: stored.paints.into_iter().map(Arc::new).collect(),
        })
    }
}
