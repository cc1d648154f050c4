//! Looking into NBT values, and the files that hold one.

mod path;
mod print;

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use fastnbt::Value;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

pub use self::path::{NbtPath, Node};
pub use self::print::print;

/// The fields of an NBT compound.
pub type Compound = HashMap<String, Value>;

pub fn compound<const N: usize>(fields: [(&str, Value); N]) -> Compound {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub fn as_compound(value: &Value) -> Option<&Compound> {
    if let Value::Compound(fields) = value { Some(fields) } else { None }
}

/// Typed access to fields. One of another type counts as missing, as it does in the game.
pub trait Fields {
    fn text(&self, key: &str) -> Option<&str>;
    fn integer(&self, key: &str) -> Option<i64>;
    fn child(&self, key: &str) -> Option<&Compound>;
    fn list(&self, key: &str) -> &[Value];

    fn compounds(&self, key: &str) -> impl Iterator<Item = &Compound> {
        self.list(key).iter().filter_map(as_compound)
    }
}

impl Fields for Compound {
    fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    fn integer(&self, key: &str) -> Option<i64> {
        self.get(key)?.as_i64()
    }

    fn child(&self, key: &str) -> Option<&Compound> {
        as_compound(self.get(key)?)
    }

    fn list(&self, key: &str) -> &[Value] {
        if let Some(Value::List(items)) = self.get(key) { items } else { &[] }
    }
}

pub fn list_of(compounds: impl IntoIterator<Item = Compound>) -> Value {
    Value::List(compounds.into_iter().map(Value::Compound).collect())
}

pub fn is_same_type(a: &Value, b: &Value) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b)
}

/// Merges compounds at every depth. Any other value, a list too, replaces the old one.
pub fn merge(target: &mut Compound, source: &Compound) {
    for (key, value) in source {
        match (target.get_mut(key), value) {
            (Some(Value::Compound(old)), Value::Compound(new)) => merge(old, new),
            _ => _ = target.insert(key.clone(), value.clone()),
        }
    }
}

/// Whether `found` has all that `wanted` has. Elements of lists may be in any order.
pub fn contains(found: &Compound, wanted: &Compound) -> bool {
    wanted.iter().all(|(key, wanted)| found.get(key).is_some_and(|found| covers(found, wanted)))
}

fn covers(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Compound(found), Value::Compound(wanted)) => contains(found, wanted),
        (Value::List(found), Value::List(wanted)) if !wanted.is_empty() => {
            wanted.iter().all(|wanted| found.iter().any(|found| covers(found, wanted)))
        }
        _ => found == wanted,
    }
}

pub fn encode(mut root: Compound) -> io::Result<Vec<u8>> {
    root.values_mut().for_each(|value| for_each_list(value, wrap_mixed_elements));
    fastnbt::to_bytes(&root).map_err(io::Error::other)
}

pub fn decode(bytes: &[u8]) -> io::Result<Compound> {
    let mut root: Compound = fastnbt::from_bytes(bytes).map_err(io::Error::other)?;
    root.values_mut().for_each(|value| for_each_list(value, unwrap_elements));
    Ok(root)
}

fn for_each_list(value: &mut Value, change: fn(&mut [Value])) {
    match value {
        Value::Compound(fields) => fields.values_mut().for_each(|it| for_each_list(it, change)),
        Value::List(items) => {
            items.iter_mut().for_each(|it| for_each_list(it, change));
            change(items);
        }
        _ => {}
    }
}

/// A list in a file has one type, so later versions save a mixed one as a list of compounds.
fn wrap_mixed_elements(items: &mut [Value]) {
    if items.iter().any(|it| !is_same_type(it, &items[0])) {
        for item in items.iter_mut().filter(|it| as_compound(it).is_none()) {
            *item = Value::Compound(compound([("", item.clone())]));
        }
    }
}

fn unwrap_elements(items: &mut [Value]) {
    for item in items {
        if let Some(inner) = as_compound(item).filter(|it| it.len() == 1).and_then(|it| it.get(""))
        {
            *item = inner.clone();
        }
    }
}

/// The contents of a gzipped file, or `None` if it is missing or damaged.
pub fn read_file(path: &Path) -> Option<Compound> {
    let mut bytes = Vec::new();
    GzDecoder::new(fs::File::open(path).ok()?).read_to_end(&mut bytes).ok()?;
    decode(&bytes).ok()
}

/// Replaces a gzipped file by way of a temporary one.
pub fn write_file(path: &Path, root: Compound) -> io::Result<()> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&encode(root)?)?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let temporary = path.with_extension("dat_new");
    fs::write(&temporary, encoder.finish()?)?;
    fs::rename(temporary, path)
}
