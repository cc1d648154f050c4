//! Reading SNBT and NBT paths. 26.1 adds escapes and lists of mixed types.

use fastnbt::{ByteArray, IntArray, LongArray, Value};

use super::parser::{Parsed, Parser, SyntaxError};
use crate::mode::Version;
use crate::nbt::{Compound, NbtPath, Node, is_same_type};
use crate::text::text;

/// The game refuses data that is nested deeper.
const MAX_DEPTH: usize = 512;

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Byte(_) => "TAG_Byte",
        Value::Short(_) => "TAG_Short",
        Value::Int(_) => "TAG_Int",
        Value::Long(_) => "TAG_Long",
        Value::Float(_) => "TAG_Float",
        Value::Double(_) => "TAG_Double",
        Value::String(_) => "TAG_String",
        Value::ByteArray(_) => "TAG_Byte_Array",
        Value::IntArray(_) => "TAG_Int_Array",
        Value::LongArray(_) => "TAG_Long_Array",
        Value::List(_) => "TAG_List",
        Value::Compound(_) => "TAG_Compound",
    }
}

/// The number or truth value that a bare word is, if it is one.
fn scalar(word: &str) -> Option<Value> {
    let word = word.to_ascii_lowercase();
    let (digits, suffix) = word.split_at(word.trim_end_matches(char::is_alphabetic).len());
    let unsigned = digits.trim_start_matches(['-', '+']);
    let whole = Some(digits).filter(|_| unsigned == "0" || !unsigned.starts_with('0'));
    Some(match suffix {
        "true" | "false" if digits.is_empty() => Value::Byte((suffix == "true").into()),
        "b" => Value::Byte(whole?.parse().ok()?),
        "s" => Value::Short(whole?.parse().ok()?),
        "l" => Value::Long(whole?.parse().ok()?),
        "f" => Value::Float(digits.parse().ok()?),
        "d" => Value::Double(digits.parse().ok()?),
        "" if digits.contains('.') => Value::Double(digits.parse().ok()?),
        "" => Value::Int(whole?.parse().ok()?),
        _ => return None,
    })
}

fn modern_escape(parser: &mut Parser, letter: char) -> Option<char> {
    let digits = match letter {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return "bfnrst'\"".find(letter).and_then(|i| "\u{8}\u{c}\n\r \t'\"".chars().nth(i)),
    };
    let code = (0..digits).try_fold(0, |code, _| Some(code << 4 | parser.take()?.to_digit(16)?));
    char::from_u32(code?)
}

impl Parser<'_> {
    pub fn nbt_value(&mut self) -> Parsed<Value> {
        self.value_at(0)
    }

    pub fn nbt_compound(&mut self) -> Parsed<Compound> {
        self.compound_at(0)
    }

    /// The compound that follows with no space before it, if there is one.
    pub fn attached_compound(&mut self) -> Parsed<Option<Compound>> {
        (self.peek() == Some('{')).then(|| self.nbt_compound()).transpose()
    }

    fn nbt_string(&mut self) -> Parsed<String> {
        if self.version() >= Version::V26 { self.string_with(modern_escape) } else { self.string() }
    }

    fn value_at(&mut self, depth: usize) -> Parsed<Value> {
        match self.skip_spaces().peek() {
            _ if depth > MAX_DEPTH => Err(self.error(text!("arguments.nbtpath.too_deep"))),
            Some('{') => self.compound_at(depth).map(Value::Compound),
            Some('[') => self.list_at(depth),
            Some('"' | '\'') => self.nbt_string().map(Value::String),
            _ => match self.unquoted() {
                "" => Err(self.error(text!("argument.nbt.expected.value"))),
                word => Ok(scalar(word).unwrap_or_else(|| word.into())),
            },
        }
    }

    /// Reads items with commas between them, up to and including `close`.
    pub fn separated(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        while self.skip_spaces().peek() != Some(close) {
            item(self)?;
            if !self.skip_spaces().eat(',') {
                break;
            }
        }
        self.expect(close)
    }

    fn compound_at(&mut self, depth: usize) -> Parsed<Compound> {
        let mut fields = Compound::new();
        self.expect('{')?;
        self.separated('}', |parser| {
            let (start, key) = (parser.cursor, parser.nbt_string()?);
            if key.is_empty() {
                return Err(SyntaxError::at(start, text!("argument.nbt.expected.key")));
            }
            parser.skip_spaces().expect(':')?;
            fields.insert(key, parser.value_at(depth + 1)?);
            Ok(())
        })?;
        Ok(fields)
    }

    fn list_at(&mut self, depth: usize) -> Parsed<Value> {
        self.expect('[')?;
        let array_element = match self.rest().get(..2) {
            Some("B;") => Some(Value::Byte(0)),
            Some("I;") => Some(Value::Int(0)),
            Some("L;") => Some(Value::Long(0)),
            _ => None,
        };
        self.cursor += if array_element.is_some() { 2 } else { 0 };
        let mut items = Vec::new();
        self.separated(']', |parser| {
            let (start, item) = (parser.cursor, parser.value_at(depth + 1)?);
            let first = items.first().filter(|_| parser.version() < Version::V26);
            if let Some(like) =
                array_element.as_ref().or(first).filter(|it| !is_same_type(it, &item))
            {
                let key = if array_element.is_some() {
                    "argument.nbt.array.mixed"
                } else {
                    "argument.nbt.list.mixed"
                };
                return Err(SyntaxError::at(start, text!(key, type_name(&item), type_name(like))));
            }
            items.push(item);
            Ok(())
        })?;
        let numbers = items.iter().filter_map(Value::as_i64);
        Ok(match array_element {
            Some(Value::Byte(_)) => {
                Value::ByteArray(ByteArray::new(numbers.map(|it| it as i8).collect()))
            }
            Some(Value::Int(_)) => {
                Value::IntArray(IntArray::new(numbers.map(|it| it as i32).collect()))
            }
            Some(_) => Value::LongArray(LongArray::new(numbers.collect())),
            None => Value::List(items),
        })
    }

    pub fn nbt_path(&mut self) -> Parsed<NbtPath> {
        let (start, mut nodes) = (self.cursor, Vec::new());
        loop {
            nodes.push(self.path_node()?);
            match self.peek() {
                None | Some(' ') => {
                    return Ok(NbtPath { text: self.since(start).to_owned(), nodes });
                }
                Some('[') => {}
                Some(_) => self.expect('.')?,
            }
        }
    }

    fn path_node(&mut self) -> Parsed<Node> {
        if self.eat('[') {
            let node = match self.peek() {
                Some('{' | ']') => Node::Elements(self.attached_compound()?),
                _ => Node::Index(self.integer()?),
            };
            return self.expect(']').map(|()| node);
        }
        let key = match self.is_at_quote() {
            true => self.string()?,
            false => self.take_while(|it| !" \"'[].{}".contains(it)).to_owned(),
        };
        if key.is_empty() {
            Err(self.error(text!("arguments.nbtpath.node.invalid")))
        } else {
            Ok(Node::Key(key))
        }
    }
}
