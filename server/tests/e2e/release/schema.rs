//! Compares JSON schemas by their structure. Component names and descriptions do not count.

use serde_json::{Value, json};

use super::contains;

/// Whether the client writes the value or reads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Request,
    Response,
}

/// The two documents in which `$ref` is looked up.
pub struct Comparison<'a> {
    pub released: &'a Value,
    pub today: &'a Value,
    pub direction: Direction,
}

/// The fields of an object. Any other value has none.
pub fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The elements of an array. Any other value has none.
pub fn elements(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// Expands a schema into alternatives that have no `$ref`, no combinator, and at most one `type`
/// and one `const`. The schemas of their fields and items are left as they are.
fn alternatives(document: &Value, schema: &Value) -> Vec<Value> {
    if *schema == false {
        return Vec::new();
    }
    let expand = |schema| alternatives(document, schema);
    let mut found = vec![json!({})];
    for (keyword, value) in entries(schema) {
        let choices: Vec<Vec<Value>> = match (keyword.as_str(), value) {
            ("$ref", Value::String(path)) => {
                vec![expand(document.pointer(&path[1..]).expect(path))]
            }
            ("allOf", Value::Array(parts)) => parts.iter().map(expand).collect(),
            ("anyOf" | "oneOf", Value::Array(parts)) => {
                vec![parts.iter().flat_map(expand).collect()]
            }
            ("type", Value::Array(types)) => {
                vec![types.iter().map(|it| json!({ "type": it })).collect()]
            }
            ("enum", Value::Array(values)) => {
                vec![values.iter().map(|it| json!({ "const": it })).collect()]
            }
            _ => vec![vec![json!({ keyword: value })]],
        };
        for choice in choices {
            found = found.iter().flat_map(|a| choice.iter().filter_map(|b| merge(a, b))).collect();
        }
    }
    found
}

/// The alternative that meets both, unless they exclude each other.
fn merge(first: &Value, second: &Value) -> Option<Value> {
    let mut merged = first.clone();
    for (keyword, value) in entries(second) {
        match (keyword.as_str(), &mut merged[keyword]) {
            ("properties", Value::Object(fields)) => fields.extend(value.as_object()?.clone()),
            ("required", Value::Array(names)) => names.extend_from_slice(elements(value)),
            ("type" | "const", known) if !known.is_null() && known != value => return None,
            (_, known) => *known = value.clone(),
        }
    }
    Some(merged)
}

/// Whether `wide` allows the type and the value that `narrow` has.
fn covers(wide: &Value, narrow: &Value) -> bool {
    let is_widened = wide["type"] == "number" && narrow["type"] == "integer";
    let allows = |keyword| wide.get(keyword).is_none_or(|value| *value == narrow[keyword]);
    (is_widened || allows("type")) && allows("const")
}

impl Comparison<'_> {
    /// Lists what a client that was written for `old` would trip over in `new`.
    pub fn breaks(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let (old, new) = (alternatives(self.released, old), alternatives(self.today, new));
        let mut breaks = Vec::new();
        for old in &old {
            let mut candidates: Vec<_> = new.iter().filter(|new| covers(new, old)).collect();
            // A title tells which action of a route the alternative belongs to.
            if candidates.iter().any(|new| new["title"] == old["title"]) {
                candidates.retain(|new| new["title"] == old["title"]);
            }
            let compared = candidates.into_iter().map(|new| self.alternative_breaks(at, old, new));
            let lost = old.get("const").unwrap_or(&old["type"]);
            breaks.extend(
                compared.min_by_key(Vec::len).unwrap_or_else(|| vec![format!("{at} lost {lost}")]),
            );
        }
        if self.direction == Direction::Response {
            let is_known =
                |kind: &Value| old.iter().any(|old| old.get("type").is_none_or(|it| it == kind));
            let unknown = new.iter().map(|new| &new["type"]).filter(|kind| !is_known(kind));
            breaks.extend(unknown.map(|kind| format!("{at} can now be {kind}")));
        }
        breaks
    }

    fn alternative_breaks(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let mut breaks = Vec::new();
        for (name, field) in entries(&old["properties"]) {
            match new["properties"].get(name) {
                Some(today) => breaks.extend(self.breaks(&format!("{at}.{name}"), field, today)),
                None => breaks.push(format!("{at}.{name} is gone")),
            }
        }
        for keyword in
            ["items", "additionalProperties"].into_iter().filter(|it| old[it].is_object())
        {
            breaks.extend(self.breaks(&format!("{at}[]"), &old[keyword], &new[keyword]));
        }
        for (index, item) in elements(&old["prefixItems"]).iter().enumerate() {
            breaks.extend(self.breaks(&format!("{at}[{index}]"), item, &new["prefixItems"][index]));
        }

        let (stricter, looser, change) = match self.direction {
            Direction::Request => (new, old, "is now required"),
            Direction::Response => (old, new, "is no longer always there"),
        };
        let names = elements(&stricter["required"]).iter();
        let names = names.filter(|name| !elements(&looser["required"]).contains(name));
        breaks.extend(names.map(|name| format!("{at}.{} {change}", name.as_str().unwrap())));

        if self.direction == Direction::Request {
            breaks.extend(tightened_limits(old, new).map(|it| format!("{at} has a tighter {it}")));
            if !old["default"].is_null() && !contains(&new["default"], &old["default"]) {
                breaks.push(format!("{at} has another default"));
            }
        }
        breaks
    }
}

fn tightened_limits(old: &Value, new: &Value) -> impl Iterator<Item = &'static str> {
    let limits = ["minimum", "minItems", "minLength", "maximum", "maxItems", "maxLength"];
    limits.into_iter().filter(|limit| match (old[limit].as_f64(), new[limit].as_f64()) {
        (Some(old), Some(new)) if limit.starts_with("min") => new > old,
        (Some(old), Some(new)) => new < old,
        (_, new) => new.is_some(),
    })
}

mod tests {
    use super::Direction::{Request, Response};
    use super::*;

    fn breaks(direction: Direction, released: &Value, today: &Value) -> Vec<String> {
        Comparison { released, today, direction }.breaks("body", released, today)
    }

    fn released() -> Value {
        json!({
            "type": "object",
            "required": ["mode"],
            "properties": {
                "mode": { "$ref": "#/$defs/Mode" },
                "counts": { "type": "array", "items": { "type": "integer", "maximum": 9, "default": 1 } },
            },
            "$defs": { "Mode": { "type": "string", "enum": ["a", "b"] } },
        })
    }

    #[test]
    fn a_schema_may_be_rearranged_and_grow() {
        let modes = ["c", "b", "a"].map(|mode| json!({ "type": "string", "const": mode }));
        let today = json!({
            "allOf": [
                { "$ref": "#/$defs/Renamed" },
                { "properties": { "counts": released()["properties"]["counts"], "new": true } },
            ],
            "$defs": { "Renamed": {
                "type": "object", "required": ["mode"], "properties": { "mode": { "oneOf": modes } },
            } },
        });
        for direction in [Request, Response] {
            assert_eq!(breaks(direction, &released(), &today), [""; 0]);
        }
    }

    #[test]
    fn each_kind_of_break_is_found() {
        let item = |keyword| format!("/properties/counts/items/{keyword}");
        let only_mode = json!({ "mode": { "type": "string" } });
        for (direction, pointer, value, expected) in [
            (Request, "/properties", only_mode.clone(), "body.counts is gone"),
            (Response, "/properties", only_mode, "body.counts is gone"),
            (Request, "/$defs/Mode/enum", json!(["a"]), "body.mode lost \"b\""),
            (Response, "/$defs/Mode/enum", json!(["a"]), "body.mode lost \"b\""),
            (Request, "/required", json!(["mode", "new"]), "body.new is now required"),
            (Response, "/required", json!([]), "body.mode is no longer always there"),
            (Request, &item("type"), json!("string"), "body.counts[] lost \"integer\""),
            (
                Response,
                &item("type"),
                json!(["integer", "null"]),
                "body.counts[] can now be \"null\"",
            ),
            (Request, &item("maximum"), json!(8), "body.counts[] has a tighter maximum"),
            (Request, &item("default"), json!(2), "body.counts[] has another default"),
        ] {
            let mut today = released();
            *today.pointer_mut(pointer).unwrap() = value;
            assert_eq!(breaks(direction, &released(), &today), [expected]);
        }
    }
}
