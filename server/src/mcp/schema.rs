//! Describes a tool's arguments by their type, in the flat subset of JSON Schema that all clients take.

use model::action::SchemaFn;
use rmcp::model::{JsonObject, object};
use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};

/// The schema of some arguments, with its doc comments as descriptions.
pub fn flat(arguments: SchemaFn) -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = arguments(&mut settings.into_generator());
    RecursiveTransform(flatten).transform(&mut schema);
    let mut schema = object(schema.to_value());
    schema.retain(|key, _| !matches!(key.as_str(), "$schema" | "title" | "description"));
    schema.entry("properties").or_insert(json!({}));
    schema
}

/// Gemini CLI and Codex have rejected `$ref`, tuples, lists of types and unknown formats.
fn flatten(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    // An optional argument is left out of `required`, and need not be nullable as well.
    if let Some(Value::Array(choices)) = schema.get("anyOf")
        && let [Value::Object(inner), null] = &choices[..]
        && null["type"] == "null"
    {
        for (key, value) in inner.clone() {
            schema.entry(key).or_insert(value);
        }
        schema.remove("anyOf");
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types.first().cloned().unwrap_or_default();
    }
    if let Some(Value::Array(choices)) = schema.remove("oneOf") {
        schema.insert("type".into(), "string".into());
        schema.insert("enum".into(), choices.iter().map(|it| it["const"].clone()).collect());
    }
    if let Some(Value::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    schema.retain(|key, value| key != "format" && !value.is_null());
}
