//! Reads block data as `data get` prints it.

use std::collections::HashMap;
use std::mem::discriminant;
use std::str::FromStr;

use fastnbt::{ByteArray, IntArray, LongArray, Value};

/// The game folds what is nested deeper.
const MAX_DEPTH: u32 = 64;

/// The game sends a reply in pieces of this many UTF-16 units. A character that is cut in two
/// arrives as `??`.
const PIECE_UNITS: usize = 4096;

/// The fields of the compound in `text`, or `None` if any part of it is missing: the game folds long
/// lists into `<...>`, and Paper cuts the whole short.
pub(super) fn parse(text: &str) -> Option<HashMap<String, Value>> {
    if text.contains("??") && text.len() > PIECE_UNITS - 100 {
        return None;
    }
    let mut reader = Reader(text);
    match reader.value(0)? {
        Value::Compound(fields) if reader.0.trim().is_empty() => Some(fields),
        _ => None,
    }
}

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn eat(&mut self, start: &str) -> bool {
        self.0.trim_start_matches(' ').strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start_matches(' ');
        let is_past = |it: char| !it.is_ascii_alphanumeric() && !"._+-".contains(it);
        let word;
        (word, self.0) = text.split_at(text.find(is_past).unwrap_or(text.len()));
        word
    }

    fn quoted(&mut self) -> Option<String> {
        let quote = ['"', '\''].into_iter().find(|quote| self.eat(quote.encode_utf8(&mut [0])))?;
        let (mut text, mut rest) = (String::new(), self.0.chars());
        loop {
            text.push(match rest.next()? {
                end if end == quote => break,
                '\\' => match rest.next()? {
                    'b' => '\x08',
                    'f' => '\x0c',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'x' => char::from_u32(
                        rest.next()?.to_digit(16)? * 16 + rest.next()?.to_digit(16)?,
                    )?,
                    itself @ ('\\' | '"' | '\'') => itself,
                    _ => return None,
                },
                plain => plain,
            });
        }
        self.0 = rest.as_str();
        Some(text)
    }

    fn is_at_quote(&self) -> bool {
        self.0.trim_start_matches(' ').starts_with(['"', '\''])
    }

    fn items<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            (items.is_empty() || self.eat(",")).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    fn numbers<T: FromStr>(&mut self, suffix: &str) -> Option<Vec<T>> {
        self.items("]", |reader| reader.word().strip_suffix(suffix)?.parse().ok())
    }

    fn field(&mut self, depth: u32) -> Option<(String, Value)> {
        let key = if self.is_at_quote() { self.quoted()? } else { self.word().to_owned() };
        self.eat(":").then_some(())?;
        Some((key, self.value(depth)?))
    }

    fn value(&mut self, depth: u32) -> Option<Value> {
        Some(if depth > MAX_DEPTH {
            return None;
        } else if self.eat("{") {
            Value::Compound(self.items("}", |it| it.field(depth + 1))?.into_iter().collect())
        } else if self.eat("[B;") {
            Value::ByteArray(ByteArray::new(self.numbers("B")?))
        } else if self.eat("[I;") {
            Value::IntArray(IntArray::new(self.numbers("")?))
        } else if self.eat("[L;") {
            Value::LongArray(LongArray::new(self.numbers("L")?))
        } else if self.eat("[") {
            list(self.items("]", |it| it.value(depth + 1))?)
        } else if self.is_at_quote() {
            Value::String(self.quoted()?)
        } else {
            number(self.word())?
        })
    }
}

/// Since 1.21.5 a list can mix kinds. On disk, its items that are not compounds are then wrapped.
fn list(items: Vec<Value>) -> Value {
    if items.iter().all(|item| discriminant(item) == discriminant(&items[0])) {
        return Value::List(items);
    }
    let wrapped = |item| match item {
        Value::Compound(_) => item,
        _ => Value::Compound(HashMap::from([(String::new(), item)])),
    };
    Value::List(items.into_iter().map(wrapped).collect())
}

fn number(word: &str) -> Option<Value> {
    Some(match word.split_at_checked(word.len().checked_sub(1)?)? {
        (number, "b") => Value::Byte(number.parse().ok()?),
        (number, "s") => Value::Short(number.parse().ok()?),
        (number, "L") => Value::Long(number.parse().ok()?),
        (number, "f") => Value::Float(number.parse().ok()?),
        (number, "d") => Value::Double(number.parse().ok()?),
        _ => Value::Int(word.parse().ok()?),
    })
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parsed(text: &str) -> Option<Value> {
        parse(text).map(Value::Compound)
    }

    #[test]
    fn every_kind_of_value_keeps_its_type() {
        let text = r#"{a: [1b, -2b], "b:c": {d: 3s, e: 4L}, f: 1.0E-5d, g: 0.5f, h: [I; 1, -2], i: [B;], j: 7}"#;
        let expected = nbt!({
            "a": [1_i8, -2_i8], "b:c": { "d": 3_i16, "e": 4_i64 }, "f": 1e-5, "g": 0.5_f32,
            "h": [I; 1, -2], "i": [B;], "j": 7,
        });
        assert_eq!(parsed(text), Some(expected));
    }

    #[test]
    fn strings_are_read_in_both_quotes_with_the_escapes_of_every_version() {
        let text = "{a: '\"x\" \\' \\\\', b: \"raw\nline §a<...>\", c: \"\\n\\x01\"}";
        let expected = nbt!({ "a": "\"x\" ' \\", "b": "raw\nline §a<...>", "c": "\n\x01" });
        assert_eq!(parsed(text), Some(expected));
    }

    #[test]
    fn a_mixed_list_is_wrapped_as_on_disk() {
        assert_eq!(parsed(r#"{a: ["x", {b: 1}]}"#), Some(nbt!({ "a": [{ "": "x" }, { "b": 1 }] })));
    }

    #[test]
    fn data_that_was_folded_or_cut_is_not_taken_for_whole() {
        let split_emoji = format!("{{a: \"{}??\"}}", "x".repeat(4060));
        for text in [
            "{a: [1, <...>]}",
            "{a: {<...>}}",
            "{a: [I; 1, <...>]}",
            "{a: 1, b...",
            "{a: 1}...",
            &split_emoji,
        ] {
            assert_eq!(parsed(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_start_of_a_compound_is_a_compound(inner in r#"(\{a: |\[|"é"|1b|, |\]|\}|\\|'){0,12}"#) {
            let text = format!("{{k: {inner}}}");
            if parse(&text).is_some() {
                prop_assert!(text.char_indices().all(|(cut, _)| parse(&text[..cut]).is_none()));
            }
        }
    }
}
