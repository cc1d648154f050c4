//! Has the game check claims, and narrows down those that it refutes.

use std::slice;

use model::{BlockPos, ErrorCode, Result};

use super::claim::{self, Claim};
use super::{Game, LiveBox, Verdict};

struct Proof<'a> {
    live: &'a mut LiveBox,
    game: &'a mut dyn Game,
    changed: Vec<BlockPos>,
}

impl LiveBox {
    /// Afterwards each block of the claims is proved or unknown. Gives those whose guess was wrong.
    pub(super) fn prove(&mut self, game: &mut dyn Game, claims: &[Claim]) -> Result<Vec<BlockPos>> {
        let (safe, unsafe_): (Vec<_>, Vec<_>) =
            claims.iter().cloned().partition(|claim| claim.state.fits_a_command());
        let batches = claim::batches(&safe, self.chain(game));
        let mut proof = Proof { live: self, game, changed: Vec::new() };
        proof.give_up(&unsafe_);
        for batch in batches {
            proof.check(batch)?;
        }
        Ok(proof.changed)
    }
}

impl Proof<'_> {
    /// Gives whether all of `claims` held.
    fn check(&mut self, claims: &[Claim]) -> Result<bool> {
        let Some((last, others)) = claims.split_last() else { return Ok(true) };
        if self.game.is_exhausted() {
            self.give_up(claims);
            return Ok(false);
        }
        match self.test(claims)? {
            Verdict::Passed => {
                self.accept(claims);
                return Ok(true);
            }
            Verdict::LastFailed => {
                self.accept(others);
                self.rename(last)?;
            }
            Verdict::NotUnderstood if others.is_empty() => self.rename(last)?,
            _ => self.narrow_down(claims)?,
        }
        Ok(false)
    }

    /// Looks for what is wrong with `claims`, which are known not to hold.
    fn narrow_down(&mut self, claims: &[Claim]) -> Result<()> {
        if let [only] = claims {
            return match &only.halves()[..] {
                [] => self.rename(only),
                halves => self.narrow_down(halves),
            };
        }
        let (first, second) = claims.split_at(claims.len() / 2);
        match self.check(first)? {
            // One box is tested all the same, since it may be all of another block.
            true if second.len() > 1 || second[0].area.volume() == 1 => self.narrow_down(second),
            _ => self.check(second).map(drop),
        }
    }

    /// Finds out which block is in the corner of a box, and whether that fills it.
    fn rename(&mut self, claim: &Claim) -> Result<()> {
        let (corner, chain) = (claim.area.min, self.live.chain(self.game));
        let Some(state) = self.live.namer.name(self.game, &chain, corner, &claim.state)? else {
            self.live.require_loaded(self.game, corner)?;
            self.give_up(slice::from_ref(claim));
            return Ok(());
        };
        if self.live.incomplete.contains(&claim.state) && state.id == claim.state.id {
            self.live.incomplete.insert(state.clone());
        }
        let renamed = [Claim { area: claim.area, state }];
        if claim.area.volume() > 1 && self.test(&renamed)? != Verdict::Passed {
            return self.narrow_down(&renamed);
        }
        self.accept(&renamed);
        Ok(())
    }

    fn test(&mut self, claims: &[Claim]) -> Result<Verdict> {
        let mut chain = self.live.chain(self.game);
        match claims.iter().all(|claim| chain.add(&claim.conditions())) {
            true => chain.send(self.game).and_then(require_position),
            false => Ok(Verdict::Failed),
        }
    }

    fn accept(&mut self, claims: &[Claim]) {
        for claim in claims {
            for pos in claim.area.positions() {
                self.live.unknown.remove(&pos);
                if self.live.set(pos, &claim.state) {
                    self.changed.push(pos);
                }
            }
        }
    }

    fn give_up(&mut self, claims: &[Claim]) {
        self.live.unknown.extend(claims.iter().flat_map(|claim| claim.area.positions()));
    }
}

impl LiveBox {
    fn require_loaded(&self, game: &mut dyn Game, pos: BlockPos) -> Result<()> {
        match game.is_exhausted() {
            true => Ok(()),
            false => self.test_position(game, pos).and_then(require_position).map(drop),
        }
    }
}

pub(super) fn require_position(verdict: Verdict) -> Result<Verdict> {
    match verdict {
        Verdict::NotLoaded => {
            Err(ErrorCode::Conflict.because("The game has unloaded a chunk of the box."))
        }
        Verdict::OutOfWorld => {
            Err(ErrorCode::Conflict
                .because("The dimension is not as high as its saved chunks are."))
        }
        verdict => Ok(verdict),
    }
}
