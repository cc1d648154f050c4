//! Arguments that name positions, blocks, items and messages.

use std::array;

use fastnbt::Value;

use super::parser::{Parsed, Parser, SyntaxError};
use super::{Context, Outcome};
use crate::blocks::{Kind, Registry, State, qualified};
use crate::chunk::with_position;
use crate::geometry::{Pos, block_containing, chunk_of};
use crate::inventory::Item;
use crate::level::{BlockInput, Level};
use crate::mode::{Mode, Version};
use crate::nbt::{self, Compound};
use crate::text::text;

pub const WORLD_RADIUS: i32 = 30_000_000;
const MAX_MESSAGE_LENGTH: usize = 256;

/// A block that the server would not accept in a command.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InvalidBlock(String);

pub fn parse_state(block: &str, registry: &Registry, mode: Mode) -> Result<State, InvalidBlock> {
    let mut parser = Parser::new(block, registry, mode);
    let state = parser.block_state().and_then(|input| parser.end().map(|()| input.state));
    state.map_err(|error| {
        InvalidBlock(format!("{}: {}", error.message.render(mode), error.place(block, mode)))
    })
}

#[derive(Debug, Clone, Copy, Default)]
struct Coordinate {
    value: f64,
    is_relative: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Coordinates([Coordinate; 3]);

impl Coordinates {
    pub fn point(self, context: &Context) -> [f64; 3] {
        array::from_fn(|i| {
            self.0[i].value + if self.0[i].is_relative { context.source.pos[i] } else { 0.0 }
        })
    }

    pub fn block(self, context: &Context) -> Pos {
        block_containing(self.point(context))
    }

    pub fn loaded_block(self, context: &mut Context) -> Outcome<Pos> {
        let pos = self.block(context);
        if !context.level().is_loaded(chunk_of(pos)) {
            return Err(text!("argument.pos.unloaded"));
        }
        if !context.level().heights.contains(&pos[1]) {
            return Err(text!("argument.pos.outofworld"));
        }
        context.reach(chunk_of(pos));
        Ok(pos)
    }
}

pub enum BlockPredicate {
    Block(BlockInput),
    Tag(fn(State) -> bool),
}

impl BlockPredicate {
    pub fn test(&self, level: &Level, pos: Pos) -> bool {
        let found = level.at(pos);
        let has_data = |wanted: &Compound| {
            level.block_entity(pos).is_some_and(|it| nbt::contains(&with_position(it, pos), wanted))
        };
        match self {
            Self::Tag(holds) => holds(found),
            Self::Block(BlockInput { state, named, data }) => {
                found.is_same_block(*state)
                    && named.iter().all(|(name, value)| found.has(name, value))
                    && data.as_ref().is_none_or(has_data)
            }
        }
    }
}

#[derive(Debug, Clone)]
pub struct ItemInput {
    pub id: String,
    pub item: Item,
    pub details: Option<Value>,
}

impl Parser<'_> {
    /// Reads the given axes. A whole x or z of a point means the middle of that block.
    fn coordinates(&mut self, axes: &[usize], is_point: bool) -> Parsed<Coordinates> {
        let (start, mut coordinates) = (self.cursor, [Coordinate::default(); 3]);
        for &axis in axes {
            if axis != axes[0] && !self.eat(' ') {
                let key = if axes.len() == 2 {
                    "argument.pos2d.incomplete"
                } else {
                    "argument.pos3d.incomplete"
                };
                return Err(SyntaxError::at(start, text!(key)));
            }
            let (number_start, is_relative) = (self.cursor, self.eat('~'));
            let mut value = match self.peek() {
                None | Some(' ') if is_relative => 0.0,
                _ if is_relative || is_point => self.decimal()?,
                _ => self.integer()?.into(),
            };
            if is_point && axis != 1 && !self.since(number_start).contains(['~', '.']) {
                value += 0.5;
            }
            coordinates[axis] = Coordinate { value, is_relative };
        }
        Ok(Coordinates(coordinates))
    }

    pub fn block_pos(&mut self) -> Parsed<Coordinates> {
        self.coordinates(&[0, 1, 2], false)
    }

    pub fn column_pos(&mut self) -> Parsed<Coordinates> {
        self.coordinates(&[0, 2], false)
    }

    pub fn point(&mut self) -> Parsed<Coordinates> {
        self.coordinates(&[0, 1, 2], true)
    }

    fn block_state(&mut self) -> Parsed<BlockInput> {
        if self.peek() == Some('#') {
            return Err(self.error(text!("argument.block.tag.disallowed")));
        }
        let (start, id) = (self.cursor, self.id()?);
        let unknown = || SyntaxError::at(start, text!("argument.block.id.invalid", &id));
        let block = self.registry.find(&id).ok_or_else(unknown)?;
        let mut named: Vec<(&str, &str)> = Vec::new();
        let is_open = self.eat('[');
        while is_open && !self.skip_spaces().eat(']') {
            if !self.has_more() || !named.is_empty() && !self.eat(',') {
                return Err(self.error(text!("argument.block.property.unclosed")));
            }
            let (start, name) = (self.skip_spaces().cursor, self.string()?);
            let Some(property) = block.property(&name) else {
                return Err(SyntaxError::at(
                    start,
                    text!("argument.block.property.unknown", id, name),
                ));
            };
            if named.iter().any(|it| it.0 == name) {
                return Err(SyntaxError::at(
                    start,
                    text!("argument.block.property.duplicate", name, id),
                ));
            }
            if !self.skip_spaces().eat('=') {
                return Err(self.error(text!("argument.block.property.novalue", id, name)));
            }
            let (start, value) = (self.skip_spaces().cursor, self.string()?);
            let Some(value) = property.values.iter().find(|it| **it == value) else {
                return Err(SyntaxError::at(
                    start,
                    text!("argument.block.property.invalid", id, value, name),
                ));
            };
            named.push((&property.name, value));
        }
        Ok(BlockInput {
            state: block.default_state().with_all(named.iter().copied()),
            named,
            data: None,
        })
    }

    pub fn block(&mut self) -> Parsed<BlockInput> {
        let input = self.block_state()?;
        Ok(BlockInput { data: self.attached_compound()?, ..input })
    }

    /// minecraft-data has no tags, so only those are known that follow from a block's name.
    pub fn block_predicate(&mut self) -> Parsed<BlockPredicate> {
        let start = self.cursor;
        if !self.eat('#') {
            return self.block().map(BlockPredicate::Block);
        }
        Ok(BlockPredicate::Tag(match &*self.id()? {
            "minecraft:air" if self.version() > Version::V1_20 => State::is_air,
            "minecraft:replaceable" => State::is_replaceable,
            "minecraft:leaves" => |it| it.kind() == Kind::Leaves,
            "minecraft:logs" => |it| it.kind() == Kind::Log,
            tag => return Err(SyntaxError::at(start, text!("arguments.block.tag.unknown", tag))),
        }))
    }

    /// The names and values of components are not checked.
    pub fn item(&mut self) -> Parsed<ItemInput> {
        let (start, id) = (self.cursor, self.id()?);
        let unknown = || SyntaxError::at(start, text!("argument.item.id.invalid", &id));
        let item = Item::find(&id, self.version()).ok_or_else(unknown)?;
        let mut details = Compound::new();
        if self.version() == Version::V1_20 {
            details = self.attached_compound()?.unwrap_or_default();
        } else if self.eat('[') {
            self.separated(']', |parser| {
                let name = qualified(&parser.id()?);
                parser.skip_spaces().expect('=')?;
                details.insert(name, parser.nbt_value()?);
                Ok(())
            })?;
        }
        Ok(ItemInput {
            id,
            item,
            details: (!details.is_empty()).then_some(Value::Compound(details)),
        })
    }

    /// The rest of the command.
    pub fn message(&mut self) -> Parsed<String> {
        let length = self.rest().encode_utf16().count();
        if length > MAX_MESSAGE_LENGTH && self.version() > Version::V1_20 {
            return Err(self.error(text!("argument.message.too_long", length, MAX_MESSAGE_LENGTH)));
        }
        Ok(self.take_while(|_| true).to_owned())
    }
}
