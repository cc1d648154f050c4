//! One block, or several that are picked by chance.

use std::str::FromStr;
use std::sync::Arc;

use model::{BlockPos, BlockState, Error, Result, quoted};

const MAX_BLOCKS: usize = 32;

/// Such as `70%stone|30%andesite`. A block without a share has a weight of 1.
#[derive(Clone)]
pub(super) struct Mix(Vec<(u64, Arc<BlockState>)>);

impl Mix {
    pub fn of(state: Arc<BlockState>) -> Self {
        Self(vec![(1, state)])
    }

    /// The same position always gets the same block, so that a dry run shows what will be built.
    pub fn at(&self, pos: BlockPos) -> &Arc<BlockState> {
        let stir = |hash: u64, coordinate: i32| {
            let hash = (hash ^ coordinate as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            hash ^ hash >> 29
        };
        let mut lot = [pos.x, pos.y, pos.z, 1].into_iter().fold(1, stir)
            % self.0.iter().map(|it| it.0).sum::<u64>();
        let is_drawn =
            |(weight, _): &&(u64, _)| lot.checked_sub(*weight).map(|rest| lot = rest).is_none();
        &self.0.iter().find(is_drawn).unwrap_or(&self.0[0]).1
    }
}

impl FromStr for Mix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = || {
            Error::invalid(format!(
                "{} is not a mix. Write up to 32 blocks like 70%stone|30%andesite.",
                quoted(text)
            ))
        };
        let part = |part: &str| {
            let (weight, block) = part.split_once('%').unwrap_or(("1", part));
            let weight =
                weight.trim().parse::<u16>().ok().filter(|&it| it > 0).ok_or_else(wrong)?;
            Ok((weight.into(), Arc::new(block.parse()?)))
        };
        match text.split('|').count() {
            ..=MAX_BLOCKS => text.split('|').map(part).collect::<Result<_>>().map(Self),
            _ => Err(wrong()),
        }
    }
}
