//! The distinct states of one read. Neighbouring chunks share most, so each is parsed only once.

mod known;

use std::collections::BTreeSet;
use std::sync::Arc;

use model::{BlockState, Properties};

use self::known::Known;
use crate::nbt::{COMPOUND, Cursor, Kind, Malformed, STRING, owned_text};
use crate::{Unknown, table};

/// The game has some 30,000 states in all, and a large modpack few more in any one place.
const MAX_PALETTE_BYTES: usize = 16 * 1024 * 1024;

/// Each property at least doubles a block's states, so no block that the game can load has more.
const MAX_PROPERTIES: usize = 64;

/// The block at one position: air, unknown, or an index into a palette.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell(pub u32);

impl Cell {
    pub const AIR: Self = Self(u32::MAX);
    pub const UNKNOWN: Self = Self(u32::MAX - 1);
}

#[derive(Default)]
pub(crate) struct Palette {
    pub states: Vec<Arc<BlockState>>,
    /// The ids whose properties the world leaves out, and the table does not have.
    pub without_defaults: BTreeSet<String>,
    known: Known,
    bytes: usize,
    has_kinds_of_air: bool,
}

impl Palette {
    /// A palette in which only plain air is [`Cell::AIR`].
    pub fn with_kinds_of_air() -> Self {
        Self { has_kinds_of_air: true, ..Self::default() }
    }

    /// The state of a cell that this palette has given.
    pub fn state(&self, cell: Cell) -> &Arc<BlockState> {
        self.states.get(cell.0 as usize).unwrap_or(&crate::sample::AIR)
    }

    /// The cell for the entry of a section's palette that `cursor` is at.
    pub fn read_entry(&mut self, cursor: &mut Cursor<'_>, kind: Kind) -> Result<Cell, Unknown> {
        let entry = cursor.skip(kind)?;
        let hash = self.known.hash(entry);
        if let Some(cell) = self.known.get(hash, entry) {
            return Ok(cell);
        }
        self.bytes += entry.len() + size_of::<BlockState>();
        if self.bytes > MAX_PALETTE_BYTES {
            return Err(Unknown::unreadable(
                "the box has too many kinds of block; read it in parts",
            ));
        }
        let state = self.parse(Cursor::new(entry), kind)?;
        let is_air = state.is_air() && (!self.has_kinds_of_air || state.name() == "air");
        let cell = if is_air { Cell::AIR } else { Cell(self.states.len() as u32) };
        if !is_air {
            self.states.push(Arc::new(state));
        }
        self.known.insert(hash, entry, cell);
        Ok(cell)
    }

    /// Up to 26.2 an entry is `{Name, Properties}`. In 26.3 it is `{id, properties}`, or an id that
    /// stands for the default state: bare, or under an empty key in a list of both.
    fn parse(&mut self, mut entry: Cursor<'_>, kind: Kind) -> Result<BlockState, Malformed> {
        let (mut id, mut properties, mut is_whole) = (None, Properties::default(), false);
        match kind {
            STRING => id = Some(entry.string()?),
            COMPOUND => {
                while let Some(field) = entry.field()? {
                    match field {
                        (STRING, key @ (b"Name" | b"id" | b"")) => {
                            (id, is_whole) = (Some(entry.string()?), key == b"Name");
                        }
                        (COMPOUND, b"Properties" | b"properties") => {
                            while let Some((kind, name)) = entry.field()? {
                                if kind != STRING || properties.len() == MAX_PROPERTIES {
                                    return Err(Malformed);
                                }
                                let value = entry.string()?;
                                properties.insert(owned_text(name)?, owned_text(value)?);
                            }
                        }
                        (kind, _) => _ = entry.skip(kind)?,
                    }
                }
            }
            _ => {}
        }
        let mut state = BlockState { id: owned_text(id.ok_or(Malformed)?)?, properties };
        match (!is_whole).then(|| table::properties(&state.id)) {
            Some(Some(properties)) => properties.complete(&mut state),
            Some(None) if state.properties.is_empty() => {
                _ = self.without_defaults.insert(state.id.clone())
            }
            _ => {}
        }
        Ok(state)
    }
}
