//! SNBT as `data get` prints it, in the fragments that Paper counts.

use std::fmt::{Display, LowerExp};

use fastnbt::Value;

use super::Compound;
use crate::mode::Version;
use crate::text::Text;

const MAX_ELEMENTS: usize = 128;
const MAX_DEPTH: usize = 64;
const FOLDED: &str = "<...>";

pub fn print(value: &Value, version: Version) -> Text {
    let mut printer = Printer { version, fragments: Vec::new() };
    printer.value(value, 0);
    Text::Joined(printer.fragments)
}

struct Printer {
    version: Version,
    fragments: Vec<Text>,
}

impl Printer {
    fn push<const N: usize>(&mut self, fragments: [&str; N]) {
        self.fragments.extend(fragments.map(Text::from));
    }

    /// How many elements are shown of a list. 1.20.1 folds nothing.
    fn shown(&self, length: usize) -> usize {
        if self.version == Version::V1_20 { length } else { length.min(MAX_ELEMENTS) }
    }

    fn value(&mut self, value: &Value, depth: usize) {
        let is_folded = depth >= MAX_DEPTH && self.version > Version::V1_20;
        match value {
            Value::Byte(number) => self.push([&number.to_string(), "b"]),
            Value::Short(number) => self.push([&number.to_string(), "s"]),
            Value::Int(number) => self.push([&number.to_string()]),
            Value::Long(number) => self.push([&number.to_string(), "L"]),
            Value::Float(number) => self.push([&java_decimal(*number), "f"]),
            Value::Double(number) => self.push([&java_decimal(*number), "d"]),
            Value::String(text) => self.quoted(text),
            Value::ByteArray(numbers) => self.array("B", numbers, "B"),
            Value::IntArray(numbers) => self.array("I", numbers, ""),
            Value::LongArray(numbers) => self.array("L", numbers, "L"),
            Value::List(items) if items.is_empty() => self.push(["[]"]),
            Value::List(_) if is_folded => self.push(["[", FOLDED, "]"]),
            Value::List(items) => self.list(items, depth),
            Value::Compound(fields) if fields.is_empty() => self.push(["{}"]),
            Value::Compound(_) if is_folded => self.push(["{", FOLDED, "}"]),
            Value::Compound(fields) => self.compound(fields, depth),
        }
    }

    fn list(&mut self, items: &[Value], depth: usize) {
        let shown = self.shown(items.len());
        self.push(["["]);
        for (i, item) in items[..shown].iter().enumerate() {
            self.value(item, depth + 1);
            self.push([if i + 1 < items.len() { ", " } else { "" }]);
        }
        self.push([if shown < items.len() { FOLDED } else { "" }, "]"]);
    }

    fn array(&mut self, kind: &str, numbers: &[impl Display], suffix: &str) {
        let shown = self.shown(numbers.len());
        self.push(["[", kind, ";"]);
        for (i, number) in numbers[..shown].iter().enumerate() {
            let comma = if i + 1 < numbers.len() { "," } else { "" };
            self.push([" ", &number.to_string(), suffix, comma]);
        }
        self.push([if shown < numbers.len() { FOLDED } else { "" }, "]"]);
    }

    fn compound(&mut self, fields: &Compound, depth: usize) {
        let mut keys: Vec<_> = fields.keys().collect();
        keys.sort_by_key(|&key| (java_bucket(key, fields.len()), key));
        for (i, key) in keys.into_iter().enumerate() {
            self.push([if i == 0 { "{" } else { ", " }]);
            let is_plain = |it: char| it.is_ascii_alphanumeric() || "._+-".contains(it);
            match !key.is_empty() && key.chars().all(is_plain) {
                true => self.push([key]),
                false => self.quoted(key),
            }
            self.push([": "]);
            self.value(&fields[key], depth + 1);
        }
        self.push(["}"]);
    }

    fn quoted(&mut self, text: &str) {
        let first_quote = text.chars().find(|it| matches!(it, '"' | '\''));
        let quote = if first_quote == Some('"') { '\'' } else { '"' };
        let escape = |character: char| match character {
            _ if character == quote || character == '\\' => format!("\\{character}"),
            _ if self.version < Version::V26 || character >= ' ' => character.to_string(),
            '\u{8}' => "\\b".into(),
            '\u{c}' => "\\f".into(),
            '\n' | '\r' | '\t' => character.escape_default().to_string(),
            _ => format!("\\x{:02X}", u32::from(character)),
        };
        let (escaped, quote): (String, _) = (text.chars().map(escape).collect(), quote.to_string());
        self.push([&quote, &escaped, &quote]);
    }
}

/// Where a Java hash map of `size` entries keeps `key`, which decides the order that keys print in.
fn java_bucket(key: &str, size: usize) -> usize {
    let hash =
        key.encode_utf16().fold(0_u32, |it, unit| it.wrapping_mul(31).wrapping_add(unit.into()));
    (hash ^ hash >> 16) as usize % (size * 4).div_ceil(3).next_power_of_two().max(16)
}

fn java_decimal<T: Copy + Display + LowerExp + Into<f64>>(number: T) -> String {
    let size = number.into().abs();
    if !size.is_finite() {
        return number.to_string().replace("inf", "Infinity");
    }
    let with_point = |it: &str| if it.contains('.') { it.to_owned() } else { format!("{it}.0") };
    match format!("{number:e}").split_once('e') {
        Some((digits, power)) if size != 0.0 && !(1e-3..1e7).contains(&size) => {
            format!("{}E{power}", with_point(digits))
        }
        _ => with_point(&number.to_string()),
    }
}
