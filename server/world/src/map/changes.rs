//! The layer that marks each column in which something has changed.

use model::{BlockBox, ChangeKind, WORLD_RADIUS};

use super::image::{Image, SIDE};
use crate::compare::{Comparer, kind_of};
use crate::{ChunkPos, Unknown};

/// Each column's place in [`MARKS`].
pub(super) const RECORD_BYTES: usize = 256;

/// Nothing, what happens by itself, placed, swapped, other contents, and removed. A column gets the
/// last that applies. The page's legend has the same colours.
const MARKS: [[u8; 4]; 6] = [
    [0; 4],
    [255, 255, 255, 70],
    [40, 200, 255, 225],
    [255, 200, 30, 235],
    [255, 80, 255, 245],
    [255, 40, 30, 255],
];

pub(super) fn write_record(
    comparer: &mut Comparer,
    pos: ChunkPos,
    record: &mut [u8],
) -> Result<(), Unknown> {
    let whole =
        BlockBox::between(pos.corner(-WORLD_RADIUS), pos.corner(WORLD_RADIUS).plus([15, 0, 15]));
    for (at, change) in comparer.changes(pos, whole)? {
        let mark = match kind_of(&change.before.state, &change.after.state) {
            ChangeKind::Growth | ChangeKind::Decay | ChangeKind::Flow | ChangeKind::Signal => 1,
            ChangeKind::Placed => 2,
            ChangeKind::Swapped => 3,
            ChangeKind::Contents => 4,
            ChangeKind::Removed => 5,
        };
        let column = &mut record[((at.z & 15) * 16 + (at.x & 15)) as usize];
        *column = mark.max(*column);
    }
    Ok(())
}

pub(super) fn paint(chunks: &[&[u8]]) -> Image {
    let mark = |at: usize| {
        let (x, z) = (at % SIDE, at / SIDE);
        MARKS
            .get(usize::from(chunks[z / 16 * 32 + x / 16][z % 16 * 16 + x % 16]))
            .copied()
            .unwrap_or_default()
    };
    Image { pixels: (0..SIDE * SIDE).map(mark).collect() }
}
