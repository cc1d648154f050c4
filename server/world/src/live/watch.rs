//! Follows a box tick by tick: its moving parts at every tick, and the rest in turns.

use std::sync::Arc;

use foldhash::HashSet;
use model::{BlockPos, BlockState, Result};

use super::claim::{self, Claim};
use super::naming::SIGNAL_PROPERTIES;
use super::{Game, LiveBox};
use crate::edit::support::SIDES;

/// What does not move is checked in this many turns. A change in it shows one tick after its turn.
const TURNS: usize = 8;

/// Which blocks of a [`LiveBox`] are checked when.
pub struct Watch {
    /// The parts of circuits, and each block that has changed.
    moving: HashSet<BlockPos>,
    /// The claims about those, until one of them changes.
    moving_claims: Option<Vec<Claim>>,
    /// The claims about all other blocks, in turns. The next turn is first.
    resting: Vec<Vec<Claim>>,
}

fn is_moving_part(state: &BlockState) -> bool {
    SIGNAL_PROPERTIES.iter().any(|name| state.get(name).is_some())
        || matches!(state.name(), "piston_head" | "moving_piston")
}

fn neighbours(pos: &BlockPos) -> [BlockPos; 6] {
    SIDES.map(|(_, offset)| pos.plus(offset))
}

impl Watch {
    /// Plans the watch of a box that has just been proved.
    pub fn new(live: &mut LiveBox, game: &mut dyn Game) -> Result<Self> {
        let is_moving = |&pos: &BlockPos| live.block(pos).is_some_and(|it| is_moving_part(it));
        let (moving, resting): (Vec<_>, Vec<_>) =
            live.guess.area().positions().partition(is_moving);
        let resting = live.claims(game, resting)?;
        let batches = claim::batches(&resting, live.chain(game));
        let turn = |number| {
            batches.iter().copied().skip(number).step_by(TURNS).flatten().cloned().collect()
        };
        let mut watch = Self {
            moving: moving.into_iter().collect(),
            moving_claims: None,
            resting: (0..TURNS).map(turn).collect(),
        };
        watch.check_around_corrections(live, game)?;
        Ok(watch)
    }

    /// The first proof can take several ticks, and find a piston after a push but its blocks before.
    /// Some of them then differ from the save, so the blocks at and beside those are proved again.
    fn check_around_corrections(&mut self, live: &mut LiveBox, game: &mut dyn Game) -> Result<()> {
        let around = live.changed.iter().flat_map(neighbours).chain(live.changed.iter().copied());
        let resting: HashSet<_> = around.filter(|&pos| self.is_resting(live, pos)).collect();
        let changed = live.prove(game, &claim::cover(&live.guess, Vec::from_iter(resting)))?;
        self.follow(live, game, changed)
    }

    /// Checks this block at every tick from now on, and tries `state` first when it changes.
    pub fn expect(&mut self, live: &mut LiveBox, pos: BlockPos, state: &Arc<BlockState>) {
        let state = live.completed(state);
        if !live.incomplete.contains(&state) {
            live.namer.add_recent(&state);
        }
        if live.block(pos).is_some() {
            self.add_moving(pos);
        }
    }

    /// Proves the moving parts. The neighbours of each that has changed are proved too, and theirs
    /// in turn, which finds the blocks that a piston pushes.
    pub fn check_moving(&mut self, live: &mut LiveBox, game: &mut dyn Game) -> Result<()> {
        let cover = || claim::cover(&live.guess, self.moving.iter().copied().collect());
        let changed = live.prove(game, &self.moving_claims.get_or_insert_with(cover).clone())?;
        self.follow(live, game, changed)
    }

    /// Proves the next part of what does not move.
    pub fn check_resting(&mut self, live: &mut LiveBox, game: &mut dyn Game) -> Result<()> {
        let changed = live.prove(game, &self.resting[0])?;
        self.resting.rotate_left(1);
        self.follow(live, game, changed)
    }

    /// Proves all that does not move. Gives whether any of it has changed.
    pub fn check_all_resting(&mut self, live: &mut LiveBox, game: &mut dyn Game) -> Result<bool> {
        let before = self.moving.len();
        (0..TURNS).try_for_each(|_| self.check_resting(live, game))?;
        Ok(self.moving.len() > before)
    }

    fn follow(
        &mut self,
        live: &mut LiveBox,
        game: &mut dyn Game,
        mut changed: Vec<BlockPos>,
    ) -> Result<()> {
        let mut checked = HashSet::default();
        while !changed.is_empty() {
            self.moving_claims = None;
            changed.iter().for_each(|&pos| self.add_moving(pos));
            let is_new = |&pos: &BlockPos| self.is_resting(live, pos) && checked.insert(pos);
            let beside = changed.iter().flat_map(neighbours).filter(is_new).collect();
            changed = live.prove(game, &claim::cover(&live.guess, beside))?;
        }
        Ok(())
    }

    fn is_resting(&self, live: &LiveBox, pos: BlockPos) -> bool {
        !self.moving.contains(&pos) && live.block(pos).is_some()
    }

    fn add_moving(&mut self, pos: BlockPos) {
        if !self.moving.insert(pos) {
            return;
        }
        self.moving_claims = None;
        for claims in &mut self.resting {
            let holders: Vec<_> = claims.extract_if(.., |claim| claim.area.holds(pos)).collect();
            claims.extend(holders.iter().flat_map(|claim| claim.without(pos)));
        }
    }
}
