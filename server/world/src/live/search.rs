//! Finds the one guess among many that the game confirms for a position.

use foldhash::HashSet;
use model::{BlockPos, BlockState, Result};

use super::chain::{Chain, Condition, Game, Verdict};
use super::proving::require_position;

/// The questions about one position.
pub(super) struct Search<'a> {
    pub game: &'a mut dyn Game,
    pub empty: &'a Chain,
    pub pos: BlockPos,
    /// The guesses that this game cannot parse.
    pub not_understood: &'a mut HashSet<BlockState>,
}

impl Search<'_> {
    /// The one of `guesses` that the game confirms. The first costs only one command.
    pub fn find(&mut self, mut guesses: Vec<BlockState>) -> Result<Option<BlockState>> {
        let mut seen = HashSet::default();
        guesses.retain(|it| {
            it.fits_a_command() && !self.not_understood.contains(it) && seen.insert(it.clone())
        });
        let (mut rest, mut count) = (&guesses[..], 1);
        while let Some((group, later)) = rest.split_at_checked(count) {
            if let Some(found) = self.find_among(group)? {
                return Ok(Some(found));
            }
            let mut chain = self.empty.clone();
            let fitting =
                later.iter().take_while(|&it| chain.add(&[Condition::IsNot(self.pos, it)]));
            (rest, count) = (later, fitting.count().max(1));
        }
        Ok(None)
    }

    /// One command rules out all of `guesses`, unless the block is among them.
    fn find_among(&mut self, guesses: &[BlockState]) -> Result<Option<BlockState>> {
        let are_all_wrong = guesses.len() > 1
            && self.send(guesses.iter().map(|it| Condition::IsNot(self.pos, it)).collect())?
                == Some(Verdict::Passed);
        if are_all_wrong { Ok(None) } else { self.narrow_down(guesses) }
    }

    fn narrow_down(&mut self, guesses: &[BlockState]) -> Result<Option<BlockState>> {
        if let [only] = guesses {
            let verdict = self.send(vec![Condition::Is(self.pos, only)])?;
            if verdict == Some(Verdict::NotUnderstood) {
                self.not_understood.insert(only.clone());
            }
            return Ok((verdict == Some(Verdict::Passed)).then(|| only.clone()));
        }
        let (first, second) = guesses.split_at(guesses.len() / 2);
        match self.find_among(first)? {
            // The first half may have been what the game could not parse.
            None if first.iter().any(|it| self.not_understood.contains(it)) => {
                self.find_among(second)
            }
            None => self.narrow_down(second),
            found => Ok(found),
        }
    }

    /// Gives `None` once no more commands may be sent.
    fn send(&mut self, conditions: Vec<Condition<'_>>) -> Result<Option<Verdict>> {
        let mut chain = self.empty.clone();
        match !self.game.is_exhausted() && chain.add(&conditions) {
            true => chain.send(self.game).and_then(require_position).map(Some),
            false => Ok(None),
        }
    }
}
