//! Which blocks a piston moves.

use crate::blocks::{Push, State};
use crate::geometry::{Direction, Pos, Step};
use crate::level::Level;

const PUSH_LIMIT: usize = 12;

/// What a piston is about to move and to break.
#[derive(Default)]
pub struct Load {
    /// The blocks are moved from the last to the first.
    pub moved: Vec<Pos>,
    pub broken: Vec<Pos>,
}

fn is_sticky(state: State) -> bool {
    matches!(state.name(), "slime_block" | "honey_block")
}

/// Slime and honey stick to everything but each other.
fn sticks_to(sticky: State, other: State) -> bool {
    is_sticky(sticky) && (!is_sticky(other) || other.is_same_block(sticky))
}

struct Search<'a> {
    level: &'a Level,
    piston: Pos,
    motion: Direction,
    load: Load,
}

impl Level {
    /// The load when the block at `first` is moved, or `None` if the piston cannot move it.
    pub(super) fn piston_load(&self, piston: Pos, first: Pos, motion: Direction) -> Option<Load> {
        let mut search = Search { level: self, piston, motion, load: Load::default() };
        search.push(first)?;
        let mut next = 0;
        while let Some(&pos) = search.load.moved.get(next) {
            search.drag_sides(pos)?;
            next += 1;
        }
        Some(search.load)
    }
}

impl Search<'_> {
    fn can_drag(&self, sticky: Pos, pos: Pos) -> bool {
        let state = self.level.at(pos);
        sticks_to(self.level.at(sticky), state)
            && !state.is_air()
            && state.push() == Push::Moves
            && pos != self.piston
            && !self.load.moved.contains(&pos)
    }

    fn add(&mut self, pos: Pos) -> Option<()> {
        self.load.moved.push(pos);
        let stays_in_world = self.level.heights.contains(&pos.step(self.motion)[1]);
        (stays_in_world && self.load.moved.len() <= PUSH_LIMIT).then_some(())
    }

    /// Adds the row of blocks from `first` on.
    fn push(&mut self, first: Pos) -> Option<()> {
        let (start, mut pos) = (self.load.moved.len(), first);
        loop {
            if let Some(met) = self.load.moved.iter().position(|&it| it == pos) {
                // The row ahead has to move first, and so has to come later.
                let added = self.load.moved.len() - start;
                self.load.moved[met..].rotate_right(added);
                return Some(());
            }
            let state = self.level.at(pos);
            match state.push() {
                _ if state.is_air() => return Some(()),
                _ if pos == self.piston => return None,
                Push::Stays => return None,
                Push::Breaks => {
                    self.load.broken.push(pos);
                    return Some(());
                }
                Push::Moves | Push::MovesAway => self.add(pos)?,
            }
            pos = pos.step(self.motion);
        }
    }

    /// Adds what sticks to the block at `pos`.
    fn drag_sides(&mut self, pos: Pos) -> Option<()> {
        for side in Direction::ALL {
            if side != self.motion && self.can_drag(pos, pos.step(side)) {
                let before = self.load.moved.clone();
                self.push(pos.step(side))?;
                // Reordering can put the new blocks before the place that the caller has come to.
                let added: Vec<_> =
                    self.load.moved.iter().copied().filter(|it| !before.contains(it)).collect();
                added.into_iter().try_for_each(|it| self.drag_sides(it))?;
            }
        }
        Some(())
    }
}
