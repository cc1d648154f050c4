//! Fits the colours of a picture into the game's sixteen, all of which can be redefined.

use std::collections::BTreeMap;

use crate::theme::{BACKGROUND, Colour, FOREGROUND};

/// White and black keep their places, since the client draws its own bar and margins in them.
const WHITE_SLOT: usize = 0;
const BLACK_SLOT: usize = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Palette(pub [Colour; 16]);

impl Default for Palette {
    fn default() -> Self {
        let mut colours = [BACKGROUND; 16];
        colours[WHITE_SLOT] = FOREGROUND;
        Self(colours)
    }
}

impl Palette {
    /// Makes the palette for a picture, given how many cells use each colour.
    ///
    /// A colour that stays keeps its slot, so that rows which have not changed need not be sent.
    pub fn refit(self, uses: &BTreeMap<Colour, u32>) -> Self {
        let wanted = most_missed(uses, BLACK_SLOT - WHITE_SLOT - 1);
        let mut newcomers = wanted.iter().filter(|colour| !self.0.contains(colour));
        let mut colours = self.0;
        for slot in &mut colours[WHITE_SLOT + 1..BLACK_SLOT] {
            if !wanted.contains(slot) {
                *slot = newcomers.next().copied().unwrap_or(*slot);
            }
        }
        Self(colours)
    }

    /// The slot whose colour is most like `colour`.
    pub fn nearest(&self, colour: Colour) -> u8 {
        // Unused slots are black too but may be reassigned, so the fixed black slot is preferred.
        (0..16).rev().min_by_key(|&slot| self.colour(slot).distance(colour)).unwrap_or_default()
    }

    pub fn colour(&self, slot: u8) -> Colour {
        self.0[usize::from(slot)]
    }
}

/// Picks colours one at a time. Each is the colour that the earlier picks approximate worst.
fn most_missed(uses: &BTreeMap<Colour, u32>, count: usize) -> Vec<Colour> {
    let miss = |colour: Colour| colour.distance(FOREGROUND).min(colour.distance(BACKGROUND));
    // The square root keeps a large area from crowding out one red word.
    let mut candidates: Vec<_> =
        uses.iter().map(|(&colour, cells)| (colour, cells.isqrt(), miss(colour))).collect();
    let pick = || {
        let &(picked, ..) = candidates
            .iter()
            .filter(|(.., miss)| *miss > 0)
            .max_by_key(|(_, weight, miss)| u64::from(*weight) * u64::from(*miss))?;
        for (colour, _, miss) in &mut candidates {
            *miss = colour.distance(picked).min(*miss);
        }
        Some(picked)
    };
    std::iter::from_fn(pick).take(count).collect()
}
