//! Blocks and their states.

use std::{fmt, ptr};

use super::kind::{self, Kind, Support};
use crate::geometry::Direction;

#[derive(Debug, PartialEq, Eq)]
pub struct Property {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Debug)]
pub struct Block {
    pub id: String,
    pub properties: Vec<Property>,
    pub kind: Kind,
    pub support: Option<Support>,
    /// The id of its block entity, without the namespace.
    pub entity: Option<&'static str>,
    pub has_collision: bool,
    may_conduct: bool,
    default_index: usize,
    /// A character for each state, or one for all. Its distance from `0` has a bit for each full face.
    faces: &'static str,
}

impl Block {
    pub fn new(
        id: String,
        properties: Vec<Property>,
        default_index: usize,
        has_collision: bool,
        faces: &'static str,
    ) -> Self {
        let name = id.strip_prefix("minecraft:").unwrap_or_default();
        Self {
            kind: Kind::of(name),
            support: Support::of(name),
            entity: kind::block_entity(name),
            may_conduct: kind::may_conduct(name),
            faces: kind::supporting_faces(name).unwrap_or(faces),
            id,
            properties,
            has_collision,
            default_index,
        }
    }

    pub fn default_state(&'static self) -> State {
        State { block: self, index: self.default_index }
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|it| it.name == name)
    }
}

/// A block with a value for each of its properties. It prints as `minecraft:id[name=value,...]`.
#[derive(Clone, Copy)]
pub struct State {
    pub(crate) block: &'static Block,
    /// Counts through the values of the properties, of which the last changes fastest.
    index: usize,
}

impl State {
    /// The id, with its namespace.
    pub fn id(self) -> &'static str {
        &self.block.id
    }

    /// The id, without the namespace if that is `minecraft`.
    pub fn name(self) -> &'static str {
        self.id().strip_prefix("minecraft:").unwrap_or(self.id())
    }

    /// Whether it is one of the three kinds of air.
    pub fn is_air(self) -> bool {
        self.kind() == Kind::Air
    }

    /// The value of a property.
    pub fn get(self, name: &str) -> Option<&'static str> {
        let (property, stride) = self.locate(name)?;
        Some(&property.values[self.index / stride % property.values.len()])
    }

    /// Each property's name and value.
    pub fn properties(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.block.properties.iter().filter_map(move |it| Some((&*it.name, self.get(&it.name)?)))
    }

    /// A property, and how far apart the indices of two of its values are.
    fn locate(self, name: &str) -> Option<(&'static Property, usize)> {
        let mut stride = 1;
        for property in self.block.properties.iter().rev() {
            if property.name == name {
                return Some((property, stride));
            }
            stride *= property.values.len();
        }
        None
    }

    /// This state with another value, or unchanged if the block has no such property or value.
    pub(crate) fn with(self, name: &str, value: impl ToString) -> Self {
        let Some((property, stride)) = self.locate(name) else { return self };
        let (value, old) = (value.to_string(), self.index / stride % property.values.len());
        let new = property.values.iter().position(|it| *it == value).unwrap_or(old);
        Self { index: self.index - old * stride + new * stride, ..self }
    }

    pub(crate) fn with_all<'a>(self, values: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        values.fold(self, |state, (name, value)| state.with(name, value))
    }

    pub(crate) fn has(self, name: &str, value: &str) -> bool {
        self.get(name) == Some(value)
    }

    pub(crate) fn is(self, name: &str) -> bool {
        self.has(name, "true")
    }

    pub(crate) fn number(self, name: &str) -> u8 {
        self.get(name).and_then(|it| it.parse().ok()).unwrap_or(0)
    }

    /// North, for a block that faces nowhere.
    pub(crate) fn facing(self) -> Direction {
        self.get("facing").and_then(Direction::named).unwrap_or(Direction::North)
    }

    /// The direction in which a lever or a button sticks out from what holds it.
    pub(crate) fn outward(self) -> Direction {
        match self.get("face") {
            Some("floor") => Direction::Up,
            Some("ceiling") => Direction::Down,
            _ => self.facing(),
        }
    }

    pub(crate) fn kind(self) -> Kind {
        self.block.kind
    }

    pub(crate) fn is_same_block(self, other: Self) -> bool {
        ptr::eq(self.block, other.block)
    }

    /// Whether that face is a whole square, which can hold a torch or join a fence.
    pub(crate) fn is_sturdy(self, face: Direction) -> bool {
        let faces = self.block.faces.as_bytes();
        (faces.get(self.index).unwrap_or(&faces[0]) - b'0') >> face as u8 & 1 == 1
    }

    /// Whether redstone power passes through it.
    pub(crate) fn conducts(self) -> bool {
        self.block.may_conduct && Direction::ALL.into_iter().all(|face| self.is_sturdy(face))
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.is_same_block(*other) && self.index == other.index
    }
}

impl Eq for State {}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.properties().map(|(name, it)| format!("{name}={it}")).collect();
        match values.is_empty() {
            true => write!(formatter, "{}", self.id()),
            false => write!(formatter, "{}[{}]", self.id(), values.join(",")),
        }
    }
}

impl fmt::Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
