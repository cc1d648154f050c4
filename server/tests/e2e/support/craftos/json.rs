//! `textutils`' JSON, with its quirks.

use mlua::{IntoLua, Lua, Result, Value};
use serde_json::Value as Json;

/// Strings are Latin-1, and an empty table is an object unless it is `empty_json_array`.
pub fn serialise(value: &Value, empty_array: &Value) -> Result<Json> {
    Ok(match value {
        _ if value == empty_array => Json::Array(Vec::new()),
        Value::Boolean(truth) => (*truth).into(),
        Value::Integer(number) => (*number).into(),
        Value::Number(number) => (*number).into(),
        Value::String(text) => {
            text.as_bytes().iter().map(|&byte| char::from(byte)).collect::<String>().into()
        }
        Value::Table(list) if list.raw_len() > 0 => list
            .sequence_values()
            .map(|item| serialise(&item?, empty_array))
            .collect::<Result<_>>()?,
        Value::Table(fields) => {
            let field = |pair: Result<(String, Value)>| {
                pair.and_then(|(k, v)| Ok((k, serialise(&v, empty_array)?)))
            };
            Json::Object(fields.pairs().map(field).collect::<Result<_>>()?)
        }
        other => {
            return Err(mlua::Error::runtime(format!(
                "Cannot serialize type {}",
                other.type_name()
            )));
        }
    })
}

/// Strings become UTF-8, null becomes nil, and every empty array is `empty_json_array`.
pub fn unserialise(lua: &Lua, json: &Json, empty_array: &Value) -> Result<Value> {
    let table = lua.create_table()?;
    match json {
        Json::Null => return Ok(Value::Nil),
        Json::Bool(truth) => return truth.into_lua(lua),
        Json::Number(number) => return number.as_f64().into_lua(lua),
        Json::String(text) => return text.as_str().into_lua(lua),
        Json::Array(items) if items.is_empty() => return Ok(empty_array.clone()),
        Json::Array(items) => {
            items.iter().try_for_each(|item| table.push(unserialise(lua, item, empty_array)?))?
        }
        Json::Object(fields) => fields
            .iter()
            .try_for_each(|(k, v)| table.set(&**k, unserialise(lua, v, empty_array)?))?,
    }
    Ok(Value::Table(table))
}
