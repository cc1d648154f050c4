//! Reads a running game without making it save.
//!
//! No command prints a block, but `execute if` tests a guess, some forty to a command. So the saved
//! chunks are taken as a guess, the guess is cut into claims that the game proves or refutes, and
//! what is refuted is narrowed down to single blocks and named.
//!
//! Invariant: only `Test passed` proves anything. A block that has not been proved is unknown.

mod chain;
mod claim;
mod memory;
mod naming;
mod planning;
mod proving;
mod search;
#[cfg(test)]
mod tests;
mod watch;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use model::{BlockPos, BlockState, ErrorCode, Result};

use self::chain::{Chain, Condition};
pub use self::chain::{DataReply, Game, Verdict};
use self::claim::Claim;
pub use self::memory::Memory;
use self::naming::Namer;
pub use self::planning::TrackedSample;
pub use self::watch::Watch;
use crate::palette::Cell;
use crate::{BlockData, ChunkPos, Sample, table};

/// A guess of what a box holds, which is corrected as the game is asked about it.
pub struct LiveBox {
    /// It tells the kinds of air apart, as the game's tests do.
    guess: Sample,
    cells: HashMap<Arc<BlockState>, Cell>,
    data_version: i32,
    namer: Namer,
    /// Whether each chunk is loaded, once the game has been asked.
    is_loaded: HashMap<ChunkPos, bool>,
    /// The heights at which there can be blocks, once the game has been asked.
    heights: Option<RangeInclusive<i32>>,
    /// The blocks that could not be proved.
    unknown: HashSet<BlockPos>,
    /// The blocks whose guess is no longer the saved one.
    changed: HashSet<BlockPos>,
    /// Those of them that have changed since they were last handed to a [`Memory`].
    unremembered: HashSet<BlockPos>,
    /// Guessed states that may lack properties, and so must not be remembered.
    incomplete: HashSet<Arc<BlockState>>,
    /// The ids of which the game has said that they hold no data.
    without_data: HashSet<String>,
    planning: planning::Progress,
}

impl LiveBox {
    /// Starts from `saved`, which must have been read by [`Sample::read_for_proof`].
    pub fn new(saved: Sample, data_version: i32) -> Self {
        Self {
            cells: saved.cells().collect(),
            namer: Namer::new(&saved, data_version),
            guess: saved,
            data_version,
            is_loaded: HashMap::default(),
            heights: None,
            unknown: HashSet::default(),
            changed: HashSet::default(),
            unremembered: HashSet::default(),
            incomplete: HashSet::default(),
            without_data: HashSet::default(),
            planning: planning::Progress::default(),
        }
    }

    /// Proves the whole box. Refuses one whose proof would take more than `max_commands` even if
    /// nothing had changed.
    pub fn prove_all(&mut self, game: &mut dyn Game, max_commands: usize) -> Result<()> {
        let claims = self.claims(game, self.guess.area().positions())?;
        if self.commands_for(game, &claims) > max_commands {
            return Err(ErrorCode::TooLarge.because("The box is too varied to be read live."));
        }
        self.prove(game, &claims).map(drop)
    }

    /// Asks for the data of each block of the box that can have any.
    pub fn fetch_all_data(&mut self, game: &mut dyn Game) -> Result<()> {
        let positions: BTreeSet<_> =
            self.guess.positions_with_data().chain(self.changed.iter().copied()).collect();
        self.fetch_data(game, positions).map(drop)
    }

    /// What has been proved. In a chunk that is not loaded, it is what the game has saved.
    pub fn sample(&self, with_data: bool) -> Sample {
        let unproved: BTreeSet<_> = self.unknown.iter().copied().chain(self.unwritten()).collect();
        self.guess.as_proved(unproved.into_iter().collect(), with_data)
    }

    /// Whether everything that was to be proved has been, in chunks that the game has saved or not.
    pub fn is_whole(&self) -> bool {
        let is_loaded = |(chunk, _): &(ChunkPos, _)| self.is_loaded.get(chunk) == Some(&true);
        self.unknown.is_empty() && !self.guess.unknown_blocks.iter().any(is_loaded)
    }

    /// The saved chunks of which the game has said that they are not loaded.
    pub fn unloaded_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        let saved = self.guess.saved_chunks.keys();
        saved.copied().filter(|chunk| self.is_loaded.get(chunk) == Some(&false))
    }

    /// Has the game asked again about the chunks that were not loaded.
    pub fn forget_unloaded(&mut self) {
        self.is_loaded.retain(|_, &mut is_loaded| is_loaded);
    }

    /// Whether the game may not yet have written a chunk that it has unloaded: the file lacks a
    /// change that the panel has seen.
    pub fn is_waiting_for_a_write(&self) -> bool {
        self.unwritten().next().is_some()
    }

    fn unwritten(&self) -> impl Iterator<Item = BlockPos> {
        self.changed
            .iter()
            .copied()
            .filter(|&pos| self.is_loaded.get(&ChunkPos::of(pos)) == Some(&false))
    }

    /// The block that was last proved at `pos`, if any was.
    pub fn block(&self, pos: BlockPos) -> Option<&Arc<BlockState>> {
        let is_proved =
            !self.unknown.contains(&pos) && self.is_loaded.get(&ChunkPos::of(pos)) == Some(&true);
        self.guess.block(pos).filter(|_| is_proved)
    }

    /// Takes the blocks that commands are placing as the next guess.
    pub fn expect<'a>(
        &mut self,
        placed: impl IntoIterator<Item = (BlockPos, &'a Arc<BlockState>)>,
    ) {
        let mut guesses = HashMap::default();
        for (pos, state) in placed {
            let guess = guesses.entry(state).or_insert_with(|| self.completed(state)).clone();
            self.set(pos, &guess);
        }
    }

    /// Proves these blocks again.
    pub fn prove_blocks(&mut self, game: &mut dyn Game, positions: &[BlockPos]) -> Result<()> {
        let claims = self.claims(game, positions.iter().copied())?;
        self.prove(game, &claims).map(drop)
    }

    /// `state` with a guess for each property that it leaves out.
    fn completed(&mut self, state: &BlockState) -> Arc<BlockState> {
        let mut guess = state.clone();
        if let Some(properties) = table::properties_in(&state.id, self.data_version) {
            properties.complete(&mut guess);
        } else if let Some(example) = self.namer.example_of(&state.id) {
            guess.properties = example.properties.clone();
            guess.properties.extend(state.properties.clone());
        } else {
            self.incomplete.insert(Arc::new(guess.clone()));
        }
        Arc::new(guess)
    }

    /// Changes the guess for a block. Gives whether it was another before.
    fn set(&mut self, pos: BlockPos, state: &Arc<BlockState>) -> bool {
        let Some(old) = self.guess.block(pos).filter(|&old| old != state) else { return false };
        if old.id != state.id {
            self.guess.set_data(pos, None);
        }
        let cell = *self.cells.entry(state.clone()).or_insert_with(|| self.guess.add_state(state));
        self.guess.set(pos, cell);
        self.changed.insert(pos);
        self.unremembered.insert(pos);
        true
    }

    /// The claims that cover those of `positions` that the game can be asked about.
    fn claims(
        &mut self,
        game: &mut dyn Game,
        positions: impl IntoIterator<Item = BlockPos>,
    ) -> Result<Vec<Claim>> {
        let heights = self.heights(game)?;
        let mut provable = Vec::new();
        for pos in positions.into_iter().filter(|pos| heights.contains(&pos.y)) {
            if self.check_loaded(game, pos)? {
                provable.push(pos);
            }
        }
        Ok(claim::cover(&self.guess, provable))
    }

    fn commands_for(&self, game: &dyn Game, claims: &[Claim]) -> usize {
        claim::batches(claims, self.chain(game)).len()
    }

    /// A command with no conditions yet.
    fn chain(&self, game: &dyn Game) -> Chain {
        Chain::new(self.guess.area().min, game.max_bytes())
    }

    /// Asks about one block, for the sake of the error that a position can cause.
    fn test_position(&self, game: &mut dyn Game, pos: BlockPos) -> Result<Verdict> {
        let mut chain = self.chain(game);
        chain.add(&[Condition::Is(pos, &BlockState::air())]);
        match chain.send(game)? {
            Verdict::Silent | Verdict::NotUnderstood => Err(ErrorCode::UnexpectedReply
                .because("The server does not answer `execute if block` as the game does.")),
            verdict => Ok(verdict),
        }
    }

    /// `if loaded` would not do: it also fails where blocks are loaded but do not tick.
    fn check_loaded(&mut self, game: &mut dyn Game, pos: BlockPos) -> Result<bool> {
        let chunk = ChunkPos::of(pos);
        if let Some(&is_loaded) = self.is_loaded.get(&chunk) {
            return Ok(is_loaded);
        }
        let is_loaded = self.test_position(game, pos)? != Verdict::NotLoaded;
        self.is_loaded.insert(chunk, is_loaded);
        Ok(is_loaded)
    }

    /// The game saves every section of a dimension's height. Where the box reaches past those, the
    /// game has to confirm that the world ends there.
    fn heights(&mut self, game: &mut dyn Game) -> Result<RangeInclusive<i32>> {
        if let Some(heights) = &self.heights {
            return Ok(heights.clone());
        }
        let area = self.guess.area();
        let (mut lowest, mut highest) = (area.min.y, area.max.y);
        let saved = self.guess.saved_chunks.iter().map(|(&chunk, it)| (chunk, it.heights.clone()));
        for (chunk, saved) in saved.collect::<Vec<_>>() {
            let (below, above) = (saved.start() - 1, saved.end() + 1);
            if below < lowest && above > highest {
                break;
            }
            if self.check_loaded(game, chunk.corner(0))? {
                let mut is_outside = |y| {
                    self.test_position(game, chunk.corner(y)).map(|it| it == Verdict::OutOfWorld)
                };
                if below >= lowest && is_outside(below)? {
                    lowest = below + 1;
                }
                if above <= highest && is_outside(above)? {
                    highest = above - 1;
                }
                self.heights = Some(lowest..=highest);
                break;
            }
        }
        Ok(lowest..=highest)
    }

    /// Replaces the saved data of these blocks with the game's. Gives whether any was different.
    fn fetch_data(
        &mut self,
        game: &mut dyn Game,
        positions: impl IntoIterator<Item = BlockPos>,
    ) -> Result<bool> {
        let (mut is_different, mut is_cut) = (false, false);
        for pos in positions {
            let Some(state) = self.block(pos).filter(|it| !it.is_air()).cloned() else { continue };
            let may_have_data = self.guess.has_data(pos)
                || self.changed.contains(&pos) && !self.without_data.contains(&state.id);
            if !may_have_data {
                continue;
            }
            // One reply that was cut costs a save, so the rest are not worth asking for.
            let reply = match is_cut || game.is_exhausted() {
                true => DataReply::Other,
                false => game.data(pos)?,
            };
            let data = match reply {
                DataReply::NoData => {
                    self.without_data.insert(state.id.clone());
                    Some(None)
                }
                DataReply::Printed(text) => {
                    BlockData::from_reply(&text, self.data_version).map(Some)
                }
                DataReply::Other => None,
            };
            match data {
                Some(data) => {
                    is_different |= self.guess.data(pos).ok().as_ref() != Some(&data);
                    self.guess.set_data(pos, data);
                }
                None => {
                    is_cut = true;
                    self.unknown.insert(pos);
                }
            }
        }
        Ok(is_different)
    }
}
