//! Writes block data, entities and stacks as commands, each short enough for RCON.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use fastnbt::Value;
use model::BlockPos;

use crate::block_data::{TEXT_AS_NBT, era};
use crate::{BlockData, Entity};

/// RCON carries 1,446 bytes, and `execute in … run` with a dimension's id takes up to 272.
const MAX_COMMAND_BYTES: usize = 1170;

/// A value that is too long for one command is assembled here, because a block would reject the
/// incomplete value. Each block has a key of its own, since an undo can run beside an edit.
const SCRATCH: &str = "storage blockdeck:scratch";

/// Why data cannot be written.
pub(crate) type Result<T> = std::result::Result<T, &'static str>;

/// The commands that give the block at `pos` this data, in place of any `stale` data that it has.
pub(crate) fn commands(
    pos: BlockPos,
    data: &BlockData,
    stale: Option<&BlockData>,
    data_version: i32,
) -> Result<Vec<String>> {
    if !data.is_compatible_with(data_version) {
        return Err("its data is in another version's format, until the game saves it anew");
    }
    let mut writer = Writer::new(format!("block {}", pos.spaced()), data_version);
    for key in
        stale.iter().flat_map(|it| it.fields.keys()).filter(|key| !data.fields.contains_key(*key))
    {
        writer.push(format!("data remove {} {}", writer.holder, writer.key(key)?))?;
    }
    let whole = format!("data merge {} {}", writer.holder, writer.compound(&data.fields)?);
    if !data.fields.is_empty() && writer.push(whole).is_err() {
        sorted(&data.fields).try_for_each(|(key, value)| writer.write_field(key, value))?;
    }
    Ok(writer.commands)
}

/// The commands that bring an entity back as it was saved, with its UUID. The first summons it.
pub fn summoning(entity: &Entity, data_version: i32) -> Result<Vec<String>> {
    // Its riders come back by themselves or not at all, and it may have been saved while it died.
    const LEFT_OUT: [&str; 6] = ["Passengers", "Motion", "Fire", "DeathTime", "Leash", "leash"];
    if era(entity.data_version) != era(data_version) {
        return Err("it was saved in an older version's format");
    }
    let id: model::ResourceId =
        entity.r#type.parse().map_err(|_| "no command can name its type")?;
    let mut writer = Writer::new(format!("entity {}", entity.uuid), data_version);
    let rotation = Value::List(vec![entity.yaw.into(), entity.pitch.into()]);
    let mut first = format!(
        "UUID:{},Rotation:{}",
        writer.text(&uuid_value(&entity.uuid)?)?,
        writer.text(&rotation)?
    );
    let mut fields = Vec::new();
    for (key, value) in sorted(&entity.nbt).filter(|(key, _)| !LEFT_OUT.contains(&key.as_str())) {
        fields.push((format!(",{}:{}", writer.key(key)?, writer.text(value)?), key, value));
    }
    // What an item frame hangs on is among the short fields, and cannot be added later.
    fields.sort_by_key(|(text, ..)| text.len());
    let [x, y, z] = entity.position();
    let start = format!("summon {id} {x:.4} {y:.4} {z:.4}");
    for (text, key, value) in fields {
        match start.len() + first.len() + text.len() + 3 <= MAX_COMMAND_BYTES {
            true => first += &text,
            false => writer.write_whole(
                &format!("{} {}", writer.holder, writer.key(key)?),
                "set",
                value,
            )?,
        }
    }
    writer.commands.insert(0, format!("{start} {{{first}}}"));
    Ok(writer.commands)
}

/// The commands that summon a chest minecart with this UUID at `pos`, and put `stack` into it. Only
/// another entity's slot can be copied into a player's.
pub(crate) fn carrying(
    uuid: &str,
    pos: BlockPos,
    stack: &Value,
    data_version: i32,
) -> Result<Vec<String>> {
    let mut writer = Writer::new(format!("entity {uuid}"), data_version);
    let fields = format!("UUID:{},NoGravity:1b,Invulnerable:1b", writer.text(&uuid_value(uuid)?)?);
    writer.push(format!("summon minecraft:chest_minecart {} {{{fields}}}", pos.spaced()))?;
    writer.write_whole(&format!("entity {uuid} Items"), "append", stack)?;
    Ok(writer.commands)
}

fn uuid_value(uuid: &str) -> Result<Value> {
    let uuid = uuid::Uuid::try_parse(uuid).map_err(|_| "it has no UUID")?;
    let parts = uuid.as_bytes().as_chunks().0.iter().map(|&part| i32::from_be_bytes(part));
    Ok(Value::IntArray(fastnbt::IntArray::new(parts.collect())))
}

fn sorted(fields: &HashMap<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    fields.iter().collect::<BTreeMap<_, _>>().into_iter()
}

struct Writer {
    /// Such as `block 1 2 3`.
    holder: String,
    scratch: String,
    /// Since 1.21.5, strings have escapes and lists can mix kinds.
    is_modern: bool,
    commands: Vec<String>,
}

impl Writer {
    fn new(holder: String, data_version: i32) -> Self {
        let scratch = format!("{SCRATCH} {}", holder.replace(' ', "_").replace('-', "m"));
        Self { holder, scratch, is_modern: data_version >= TEXT_AS_NBT, commands: Vec::new() }
    }

    fn push(&mut self, command: String) -> Result<()> {
        if command.len() > MAX_COMMAND_BYTES {
            return Err("its data holds a text or an array too long for any command");
        }
        self.commands.push(command);
        Ok(())
    }

    /// A container is filled stack by stack.
    fn write_field(&mut self, key: &str, value: &Value) -> Result<()> {
        let target = format!("{} {}", self.holder, self.key(key)?);
        let ("Items", Value::List(stacks)) = (key, value) else {
            return self.write_whole(&target, "set", value);
        };
        self.push(format!("data modify {target} set value []"))?;
        stacks.iter().try_for_each(|stack| self.write_whole(&target, "append", stack))
    }

    /// Gives the block all of `value` in one command.
    fn write_whole(&mut self, target: &str, verb: &str, value: &Value) -> Result<()> {
        if self.push(format!("data modify {target} {verb} value {}", self.text(value)?)).is_ok() {
            return Ok(());
        }
        let scratch = self.scratch.clone();
        self.assemble(&scratch, "set", value)?;
        self.push(format!("data modify {target} {verb} from {scratch}"))?;
        self.push(format!("data remove {scratch}"))
    }

    fn assemble(&mut self, target: &str, verb: &str, value: &Value) -> Result<()> {
        let start = format!("data modify {target} {verb} value");
        let Err(too_long) = self.push(format!("{start} {}", self.text(value)?)) else {
            return Ok(());
        };
        let inner = if verb == "append" { format!("{target}[-1]") } else { target.to_owned() };
        match value {
            Value::Compound(fields) => {
                self.push(format!("{start} {{}}"))?;
                sorted(fields).try_for_each(|(key, value)| {
                    self.assemble(&format!("{inner}.{}", self.key(key)?), "set", value)
                })
            }
            Value::List(items) => {
                self.push(format!("{start} []"))?;
                items.iter().try_for_each(|item| self.assemble(&inner, "append", item))
            }
            _ => Err(too_long),
        }
    }

    fn text(&self, value: &Value) -> Result<String> {
        fn array<T: Display>(kind: char, numbers: &[T], suffix: &str) -> String {
            let numbers: Vec<_> =
                numbers.iter().map(|number| format!("{number}{suffix}")).collect();
            format!("[{kind};{}]", numbers.join(","))
        }
        Ok(match value {
            Value::Byte(number) => format!("{number}b"),
            Value::Short(number) => format!("{number}s"),
            Value::Int(number) => number.to_string(),
            Value::Long(number) => format!("{number}L"),
            Value::Float(number) if number.is_finite() => format!("{number:?}f"),
            Value::Double(number) if number.is_finite() => format!("{number:?}d"),
            Value::Float(_) | Value::Double(_) => {
                return Err("its data holds a number that no command can express");
            }
            Value::String(text) => self.quoted(text)?,
            Value::ByteArray(numbers) => array('B', numbers, "b"),
            Value::IntArray(numbers) => array('I', numbers, ""),
            Value::LongArray(numbers) => array('L', numbers, "L"),
            Value::List(items) => format!(
                "[{}]",
                items.iter().map(|item| self.text(item)).collect::<Result<Vec<_>>>()?.join(",")
            ),
            // On disk, the items of a mixed list that are not compounds are wrapped under an empty
            // key.
            Value::Compound(fields) => {
                match fields.get("").filter(|_| self.is_modern && fields.len() == 1) {
                    Some(wrapped) => self.text(wrapped)?,
                    None => self.compound(fields)?,
                }
            }
        })
    }

    fn compound(&self, fields: &HashMap<String, Value>) -> Result<String> {
        let field =
            |(key, value): (&String, _)| Ok(format!("{}:{}", self.key(key)?, self.text(value)?));
        Ok(format!("{{{}}}", sorted(fields).map(field).collect::<Result<Vec<_>>>()?.join(",")))
    }

    fn key(&self, key: &str) -> Result<String> {
        match key {
            "" => Err("its data holds an empty key, which no command can express"),
            _ if key.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') => {
                Ok(key.to_owned())
            }
            _ => self.quoted(key),
        }
    }

    fn quoted(&self, text: &str) -> Result<String> {
        let mut quoted = String::from('"');
        for character in text.chars() {
            match character {
                '"' | '\\' => quoted.extend(['\\', character]),
                ..' ' if self.is_modern => quoted += &format!("\\x{:02x}", u32::from(character)),
                '\0' => {
                    return Err("its data holds a NUL character, which RCON cannot carry");
                }
                // Before 1.21.5 strings have no escapes, so a book's line breaks are sent
                // unescaped.
                _ => quoted.push(character),
            }
        }
        Ok(quoted + "\"")
    }
}
