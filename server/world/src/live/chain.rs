//! Writes conditions into one `execute` command, and sends it.

use std::fmt::{self, Display, Write};

use model::{BlockBox, BlockPos, BlockState, Result};

/// The game compares this many blocks in a millisecond or two, during which it cannot start a tick.
pub(super) const MAX_COMPARED_BLOCKS: usize = 16_384;

/// The running game, in the dimension of a box.
pub trait Game {
    /// How long the conditions of one command may be.
    fn max_bytes(&self) -> usize;

    /// Sends `execute in <dimension> <conditions>`, which makes the game compare so many blocks.
    fn test(&mut self, conditions: &str, blocks: usize) -> Result<Verdict>;

    /// Sends `data get block`.
    fn data(&mut self, pos: BlockPos) -> Result<DataReply>;

    /// Whether the proof has had its share of commands. What is left of it then stays unknown.
    fn is_exhausted(&self) -> bool;
}

/// What the game says to a chain of conditions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// All of them hold.
    Passed,
    /// The game says that they do not.
    Failed,
    /// The game says nothing. That is its reply to any failure and any error in a chain of two or more.
    Silent,
    /// The only condition names a position in a chunk that is not loaded.
    NotLoaded,
    /// The only condition names a position above or below the dimension.
    OutOfWorld,
    /// The game could not parse the command, as when it lacks a block or a property.
    NotUnderstood,
}

/// What the game says to `data get block`.
pub enum DataReply {
    /// The block's data, as SNBT. It may have been cut short.
    Printed(String),
    /// The block is not a block entity.
    NoData,
    /// Anything else.
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum Condition<'a> {
    Is(BlockPos, &'a BlockState),
    IsNot(BlockPos, &'a BlockState),
    /// Each block of the box equals the one at this offset from it.
    Repeats(BlockBox, [i32; 3]),
}

/// The conditions of one command. Positions are relative, which keeps them short far from spawn.
#[derive(Clone)]
pub(super) struct Chain {
    origin: BlockPos,
    max_bytes: usize,
    text: String,
    blocks: usize,
}

impl Chain {
    pub fn new(origin: BlockPos, max_bytes: usize) -> Self {
        Self { origin, max_bytes, text: format!("positioned {}", origin.spaced()), blocks: 0 }
    }

    /// Adds all of `conditions`, or none if they do not fit. Gives whether they did.
    pub fn add(&mut self, conditions: &[Condition<'_>]) -> bool {
        let (length, blocks) = (self.text.len(), self.blocks);
        let at = |pos| Relative(pos, self.origin);
        for &condition in conditions {
            self.blocks += 1;
            _ = match condition {
                Condition::Is(pos, state) => {
                    write!(self.text, " if block {} {}", at(pos), Short(state))
                }
                Condition::IsNot(pos, state) => {
                    write!(self.text, " unless block {} {}", at(pos), Short(state))
                }
                Condition::Repeats(area @ BlockBox { min, max }, offset) => {
                    self.blocks += area.volume();
                    let other = at(min.plus(offset));
                    write!(self.text, " if blocks {} {} {other} all", at(min), at(max))
                }
            };
        }
        let fits = self.text.len() <= self.max_bytes && self.blocks <= MAX_COMPARED_BLOCKS;
        if !fits {
            self.text.truncate(length);
            self.blocks = blocks;
        }
        fits
    }

    pub fn send(&self, game: &mut dyn Game) -> Result<Verdict> {
        game.test(&self.text, self.blocks)
    }
}

struct Relative(BlockPos, BlockPos);

impl Display for Relative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(pos, origin) = self;
        for (start, offset) in
            [("~", pos.x - origin.x), (" ~", pos.y - origin.y), (" ~", pos.z - origin.z)]
        {
            f.write_str(start)?;
            if offset != 0 {
                offset.fmt(f)?;
            }
        }
        Ok(())
    }
}

/// A state without the namespace that the game assumes.
struct Short<'a>(&'a BlockState);

impl Display for Short<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        f.write_str(text.strip_prefix("minecraft:").unwrap_or(&text))
    }
}
