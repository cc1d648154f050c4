//! Has the game check claims, and narrows down those that it refutes.

use std::slice;

use model::{BlockPos, ErrorCode, Result};

use super::chain::Condition;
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
        if self.game.is_exhausted() {
            self.give_up(claims);
            return Ok(false);
        }
        let holds = self.holds(claims.iter().flat_map(Claim::conditions))?;
        match holds {
            true => self.accept(claims),
            false => self.narrow_down(claims)?,
        }
        Ok(holds)
    }

    /// Looks for what is wrong with `claims`, which are known not to hold.
    fn narrow_down(&mut self, claims: &[Claim]) -> Result<()> {
        match claims {
            [only] if only.area.volume() == 1 => self.rename(only),
            [only] if only.area.volume() > 2 && self.holds(only.uniformity())? => self.rename(only),
            [only] => self.narrow_down(&only.halves()),
            _ => {
                let (first, second) = claims.split_at(claims.len() / 2);
                match self.check(first)? {
                    true => self.narrow_down(second),
                    false => self.check(second).map(drop),
                }
            }
        }
    }

    /// Finds out which block is in the corner of a box, and whether that fills it.
    fn rename(&mut self, claim: &Claim) -> Result<()> {
        let (corner, chain) = (claim.area.min, self.live.chain(self.game));
        let Some(state) = self.live.namer.name(self.game, &chain, corner, &claim.state)? else {
            self.give_up(slice::from_ref(claim));
            return Ok(());
        };
        if self.live.incomplete.contains(&claim.state) && state.id == claim.state.id {
            self.live.incomplete.insert(state.clone());
        }
        let renamed = [Claim { area: claim.area, state }];
        if claim.area.volume() > 1 && !self.holds(renamed[0].conditions())? {
            return self.narrow_down(&renamed[0].halves());
        }
        self.accept(&renamed);
        Ok(())
    }

    fn holds<'c>(&mut self, conditions: impl IntoIterator<Item = Condition<'c>>) -> Result<bool> {
        let mut chain = self.live.chain(self.game);
        Ok(chain.add(&Vec::from_iter(conditions))
            && require_position(chain.send(self.game)?)? == Verdict::Passed)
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

/// Turns the verdicts that end a proof into errors.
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
