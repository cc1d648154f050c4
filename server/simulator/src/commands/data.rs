//! `data`, on blocks, storage and entities. A player's data can only be read.

use fastnbt::Value;

use super::arguments::Coordinates;
use super::parser::{Parsed, Parser};
use super::selector::Selector;
use super::{Action, Context, Outcome, action};
use crate::chunk::with_position;
use crate::mode::Version;
use crate::nbt::{self, Compound, NbtPath};
use crate::text::{Text, text};

enum Holder {
    Block(Coordinates),
    Entity(Box<Selector>),
    Storage(String),
}

/// Where the values of `data modify` come from.
enum Origin {
    Value(Value),
    From(Holder, Option<NbtPath>),
}

#[derive(Clone, Copy)]
enum Operation {
    Set,
    Merge,
    /// A negative index counts from the end, so -1 appends.
    Insert(i32),
}

impl Holder {
    fn parse(parser: &mut Parser) -> Parsed<Self> {
        Ok(match parser.keyword()? {
            "block" => Self::Block(parser.next()?.block_pos()?),
            "entity" => Self::Entity(Box::new(parser.next()?.entity()?)),
            "storage" => Self::Storage(parser.next()?.id()?),
            _ => return Err(parser.unknown_word()),
        })
    }

    fn read(&self, context: &mut Context) -> Outcome<Value> {
        Ok(Value::Compound(match self {
            Self::Block(pos) => {
                let pos = pos.loaded_block(context)?;
                let data = context
                    .level()
                    .block_entity(pos)
                    .ok_or(text!("commands.data.block.invalid"))?;
                with_position(data, pos)
            }
            Self::Entity(selector) => selector.one(context)?.data,
            Self::Storage(id) => context.game.storage.get(id).cloned().unwrap_or_default(),
        }))
    }

    /// The values at `path`, of which there has to be one, or all the data.
    fn select(&self, context: &mut Context, path: Option<&NbtPath>) -> Outcome<Vec<Value>> {
        let root = self.read(context)?;
        let Some(path) = path else { return Ok(vec![root]) };
        Some(path.get(root)).filter(|it| !it.is_empty()).ok_or_else(|| nothing_found(path))
    }

    fn show(&self, context: &mut Context, value: &Value) -> Outcome {
        let snbt = nbt::print(value, context.version());
        let message = match self {
            Self::Block(pos) => {
                let [x, y, z] = pos.block(context);
                text!("commands.data.block.query", x, y, z, snbt)
            }
            Self::Entity(selector) => {
                text!("commands.data.entity.query", selector.one(context)?.name, snbt)
            }
            Self::Storage(id) => text!("commands.data.storage.query", id, snbt),
        };
        context.reply(message)
    }

    /// The reply tells whether `change` altered the data, and not whether the holder then kept that.
    fn modify(&self, context: &mut Context, change: impl FnOnce(&mut Value) -> Outcome) -> Outcome {
        let old = self.read(context)?;
        let mut new = old.clone();
        change(&mut new)?;
        let data = match new {
            _ if new == old => return Err(text!("commands.data.merge.failed")),
            Value::Compound(data) => data,
            _ => Compound::new(),
        };
        match self {
            Self::Block(pos) => {
                let pos @ [x, y, z] = pos.block(context);
                context.level().load_block_entity(pos, data);
                context.level().update_comparators(pos);
                context.announce(text!("commands.data.block.modified", x, y, z))
            }
            Self::Entity(selector) => {
                let entity = selector.one(context)?;
                let level = &mut context.game.levels[entity.dimension];
                level.take_entity(&entity.data).ok_or(text!("commands.data.entity.invalid"))?;
                level.add_entity_with(&entity.kind, entity.pos, data);
                context.announce(text!("commands.data.entity.modified", entity.name))
            }
            Self::Storage(id) => {
                context.game.storage.insert(id.clone(), data);
                context.announce(text!("commands.data.storage.modified", id))
            }
        }
    }
}

fn nothing_found(path: &NbtPath) -> Text {
    text!("arguments.nbtpath.nothing_found", &path.text)
}

pub fn parse(parser: &mut Parser) -> Parsed<Action> {
    let (verb, holder) =
        (parser.one_of(&["get", "merge", "modify", "remove"])?, Holder::parse(parser)?);
    match verb {
        "get" => {
            let path = parser.optional(Parser::nbt_path)?;
            action(move |context| match &holder.select(context, path.as_ref())?[..] {
                [value] => holder.show(context, value),
                _ => Err(text!("commands.data.get.multiple")),
            })
        }
        "merge" => {
            let given = Value::Compound(parser.next()?.nbt_compound()?);
            action(move |context| {
                let version = context.version();
                holder.modify(context, |root| {
                    Operation::Merge.apply(root, std::slice::from_ref(&given), version)
                })
            })
        }
        "remove" => {
            let path = parser.next()?.nbt_path()?;
            action(move |context| {
                holder.modify(context, |root| {
                    path.remove(root);
                    Ok(())
                })
            })
        }
        _ => modify(parser, holder),
    }
}

fn modify(parser: &mut Parser, holder: Holder) -> Parsed<Action> {
    let path = parser.next()?.nbt_path()?;
    let operation = match parser.keyword()? {
        "set" => Operation::Set,
        "merge" => Operation::Merge,
        "append" => Operation::Insert(-1),
        "prepend" => Operation::Insert(0),
        "insert" => Operation::Insert(parser.next()?.integer()?),
        _ => return Err(parser.unknown_word()),
    };
    let origin = match parser.one_of(&["value", "from"])? {
        "value" => Origin::Value(parser.next()?.nbt_value()?),
        _ => Origin::From(Holder::parse(parser)?, parser.optional(Parser::nbt_path)?),
    };
    action(move |context| {
        let values = match &origin {
            Origin::Value(value) => vec![value.clone()],
            Origin::From(other, path) => other.select(context, path.as_ref())?,
        };
        let version = context.version();
        let empty = match operation {
            Operation::Insert(_) => Value::List(Vec::new()),
            _ => Value::Compound(Compound::new()),
        };
        holder.modify(context, |root| {
            let targets = Some(path.get_or_create(root, &empty)).filter(|it| !it.is_empty());
            let mut targets = targets.ok_or_else(|| nothing_found(&path))?.into_iter();
            targets.try_for_each(|target| operation.apply(target, &values, version))
        })
    })
}

impl Operation {
    fn apply(self, target: &mut Value, values: &[Value], version: Version) -> Outcome {
        let expected = |key, found: &Value| text!(key, nbt::print(found, version));
        match (self, target) {
            (Self::Set, target) => values.iter().for_each(|value| target.clone_from(value)),
            (Self::Merge, Value::Compound(fields)) => {
                for value in values {
                    let given = nbt::as_compound(value);
                    nbt::merge(
                        fields,
                        given.ok_or_else(|| {
                            expected("commands.data.modify.expected_object", value)
                        })?,
                    );
                }
            }
            (Self::Insert(index), Value::List(items)) => {
                let from_start = if index < 0 { items.len() as i32 + index + 1 } else { index };
                let place = usize::try_from(from_start).ok().filter(|&it| it <= items.len());
                let place = place.ok_or(text!("commands.data.modify.invalid_index", from_start))?;
                for value in values.iter().rev() {
                    if version >= Version::V26
                        || items.first().is_none_or(|it| nbt::is_same_type(it, value))
                    {
                        items.insert(place, value.clone());
                    }
                }
            }
            (Self::Merge, other) => {
                return Err(expected("commands.data.modify.expected_object", other));
            }
            (Self::Insert(_), other) => {
                return Err(expected("commands.data.modify.expected_list", other));
            }
        }
        Ok(())
    }
}

/// The rest of `execute if data`. It gives how many values its path selects.
pub fn count(parser: &mut Parser) -> Parsed<impl Fn(&mut Context) -> Outcome<usize> + use<>> {
    let (holder, path) = (Holder::parse(parser)?, parser.next()?.nbt_path()?);
    Ok(move |context: &mut Context| Ok(path.get(holder.read(context)?).len()))
}
