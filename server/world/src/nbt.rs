//! Scans NBT without deserializing it, because a read needs little of each chunk and skips the
//! rest.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use crate::Unknown;

/// The game's own limit.
const MAX_DEPTH: u32 = 512;

/// A deserialized tag takes about 60 bytes, while a stored one can take a single byte.
const MAX_TAGS_BUILT: usize = 1 << 20;

pub(crate) type Kind = u8;
const END: Kind = 0;
pub(crate) const BYTE: Kind = 1;
pub(crate) const INT: Kind = 3;
pub(crate) const LONG: Kind = 4;
pub(crate) const STRING: Kind = 8;
pub(crate) const LIST: Kind = 9;
pub(crate) const COMPOUND: Kind = 10;
pub(crate) const LONG_ARRAY: Kind = 12;

/// The bytes are cut short, or are not NBT.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Malformed;

impl From<Malformed> for Unknown {
    fn from(_: Malformed) -> Self {
        Self::unreadable("its NBT is malformed, or nested too deep")
    }
}

type Result<T> = std::result::Result<T, Malformed>;

/// A position in NBT. After each [`field`](Self::field), read its payload or skip it.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    rest: &'a [u8],
    tags_skipped: usize,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of a payload.
    pub fn new(payload: &'a [u8]) -> Self {
        Self { rest: payload, tags_skipped: 0 }
    }

    /// A cursor at the first field of a whole document.
    pub fn root(nbt: &'a [u8]) -> Result<Self> {
        let mut cursor = Self::new(nbt);
        matches!(cursor.field()?, Some((COMPOUND, _))).then_some(cursor).ok_or(Malformed)
    }

    /// The bytes that have not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or(Malformed)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(Malformed)?;
        self.rest = rest;
        Ok(*bytes)
    }

    pub fn byte(&mut self) -> Result<i8> {
        self.array().map(i8::from_be_bytes)
    }

    pub fn int(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    fn length(&mut self) -> Result<usize> {
        self.int()?.try_into().map_err(|_| Malformed)
    }

    pub fn string(&mut self) -> Result<&'a [u8]> {
        let length = u16::from_be_bytes(self.array()?);
        self.take(length.into())
    }

    pub fn longs(&mut self) -> Result<&'a [[u8; 8]]> {
        let length = self.length()?;
        Ok(self.take(length.saturating_mul(8))?.as_chunks().0)
    }

    /// The kind of a list's items, and how many follow.
    pub fn list(&mut self) -> Result<(Kind, usize)> {
        let ([kind], length) = (self.array()?, self.length()?);
        (length <= self.rest.len()).then_some((kind, length)).ok_or(Malformed)
    }

    /// How many compounds follow, in a list that must hold nothing else.
    pub fn compounds(&mut self) -> Result<usize> {
        match self.list()? {
            (COMPOUND, length) | (_, length @ 0) => Ok(length),
            _ => Err(Malformed),
        }
    }

    /// The kind and the name of a compound's next field, or `None` at its end.
    pub fn field(&mut self) -> Result<Option<(Kind, &'a [u8])>> {
        match self.array()? {
            [END] => Ok(None),
            [kind] => Ok(Some((kind, self.string()?))),
        }
    }

    /// Skips a payload, and returns its bytes.
    pub fn skip(&mut self, kind: Kind) -> Result<&'a [u8]> {
        let start = self.rest;
        self.skip_within(kind, MAX_DEPTH)?;
        Ok(&start[..start.len() - self.rest.len()])
    }

    /// Inlined, so that only lists and compounds cost a call.
    #[inline(always)]
    fn skip_within(&mut self, kind: Kind, depth: u32) -> Result<()> {
        self.tags_skipped += 1;
        // Most tags are strings, and a branch is easier to predict than a jump by kind.
        if kind == STRING {
            return self.string().map(drop);
        }
        let length = match kind {
            1 => 1,
            2 => 2,
            3 | 5 => 4,
            4 | 6 => 8,
            7 => self.length()?,
            11 => self.length()?.saturating_mul(4),
            LONG_ARRAY => self.length()?.saturating_mul(8),
            LIST | COMPOUND if depth > 0 => {
                let end = Self::after_children(self.rest, kind, depth - 1)?;
                self.tags_skipped += end.tags_skipped;
                self.rest = end.rest;
                0
            }
            _ => return Err(Malformed),
        };
        self.take(length).map(drop)
    }

    /// Walks with a cursor of its own, which can stay in registers.
    fn after_children(payload: &'a [u8], parent: Kind, depth: u32) -> Result<Self> {
        let mut cursor = Self::new(payload);
        if parent == LIST {
            let (kind, length) = cursor.list()?;
            for _ in 0..length {
                cursor.skip_within(kind, depth)?;
            }
        } else {
            while let Some((kind, _)) = cursor.field()? {
                cursor.skip_within(kind, depth)?;
            }
        }
        Ok(cursor)
    }
}

/// NBT's strings are in Java's modified UTF-8.
pub(crate) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    cesu8::from_java_cesu8(bytes).map_err(|_| Malformed)
}

/// As [`text`], but faster for the short names that a palette has thousands of.
#[inline(always)]
pub(crate) fn owned_text<T: for<'a> From<&'a str>>(bytes: &[u8]) -> Result<T> {
    match bytes.utf8_chunks().next() {
        Some(start) if start.invalid().is_empty() => Ok(start.valid().into()),
        _ => text(bytes).map(|text| T::from(&text)),
    }
}

/// Deserializes a whole document, after a scan has shown that it cannot exhaust the stack or the
/// memory.
pub(crate) fn build<T: DeserializeOwned>(nbt: &[u8]) -> std::result::Result<T, Unknown> {
    let mut cursor = Cursor::root(nbt)?;
    cursor.skip(COMPOUND)?;
    if cursor.tags_skipped > MAX_TAGS_BUILT {
        return Err(Unknown::unreadable("it holds more than a million tags"));
    }
    fastnbt::from_bytes(nbt).map_err(Unknown::unreadable)
}
