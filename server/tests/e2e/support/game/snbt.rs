//! Reads SNBT and NBT paths as 1.21.1 does: no escapes but for quotes, and no mixed lists.

use std::mem::discriminant;

use fastnbt::{ByteArray, IntArray, LongArray, Value};

pub struct Reader<'a>(pub &'a str);

pub enum Node {
    Key(String),
    Last,
}

impl Reader<'_> {
    pub fn eat(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn bare(&mut self, also: &str) -> Option<String> {
        let end = self.0.find(|it: char| !it.is_ascii_alphanumeric() && !also.contains(it));
        let word;
        (word, self.0) = self.0.split_at(end.unwrap_or(self.0.len()));
        (!word.is_empty()).then(|| word.to_owned())
    }

    fn quoted(&mut self) -> Option<String> {
        let (mut text, mut characters) = (String::new(), self.0.chars());
        loop {
            match characters.next()? {
                '"' => break,
                '\\' => text.push(characters.next().filter(|it| matches!(it, '"' | '\\'))?),
                other => text.push(other),
            }
        }
        self.0 = characters.as_str();
        Some(text)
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

    fn numbers<T: std::str::FromStr>(&mut self, suffix: &str) -> Option<Vec<T>> {
        self.items("]", |it| it.bare("-")?.strip_suffix(suffix)?.parse().ok())
    }

    pub fn value(&mut self) -> Option<Value> {
        Some(if self.eat("{") {
            let field = |it: &mut Self| {
                let key = if it.eat("\"") { it.quoted()? } else { it.bare("_-.+")? };
                it.eat(":").then(|| Some((key, it.value()?)))?
            };
            Value::Compound(self.items("}", field)?.into_iter().collect())
        } else if self.eat("[B;") {
            Value::ByteArray(ByteArray::new(self.numbers("b")?))
        } else if self.eat("[I;") {
            Value::IntArray(IntArray::new(self.numbers("")?))
        } else if self.eat("[L;") {
            Value::LongArray(LongArray::new(self.numbers("L")?))
        } else if self.eat("[") {
            let items = self.items("]", Self::value)?;
            items
                .iter()
                .all(|it| discriminant(it) == discriminant(&items[0]))
                .then_some(Value::List(items))?
        } else if self.eat("\"") {
            Value::String(self.quoted()?)
        } else {
            let word = self.bare("_-.+")?;
            match word.split_at(word.len() - 1) {
                (number, "b") => Value::Byte(number.parse().ok()?),
                (number, "s") => Value::Short(number.parse().ok()?),
                (number, "L") => Value::Long(number.parse().ok()?),
                (number, "f") => Value::Float(number.parse().ok()?),
                (number, "d") => Value::Double(number.parse().ok()?),
                _ => Value::Int(word.parse().ok()?),
            }
        })
    }

    pub fn path(&mut self) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.eat(".") {
            nodes.push(Node::Key(if self.eat("\"") { self.quoted()? } else { self.bare("_")? }));
            while self.eat("[-1]") {
                nodes.push(Node::Last);
            }
        }
        Some(nodes)
    }
}

/// The value at `path`, whose last key is made as an empty list if it is missing.
pub fn reach<'a>(root: &'a mut Value, path: &[Node]) -> Option<&'a mut Value> {
    path.iter().try_fold(root, |value, node| match (value, node) {
        (Value::Compound(fields), Node::Key(key)) => {
            Some(fields.entry(key.clone()).or_insert(Value::List(Vec::new())))
        }
        (Value::List(items), Node::Last) => items.last_mut(),
        _ => None,
    })
}
