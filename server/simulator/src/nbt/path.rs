//! Paths into NBT, such as `Items[{Slot: 0b}].id`.

use fastnbt::Value;

use super::{Compound, as_compound, contains};

#[derive(Debug, Clone)]
pub enum Node {
    Key(String),
    /// A negative one counts from the end.
    Index(i32),
    /// `[]`, or `[{...}]` for the elements that contain those fields.
    Elements(Option<Compound>),
}

#[derive(Debug, Clone)]
pub struct NbtPath {
    pub text: String,
    pub nodes: Vec<Node>,
}

impl Node {
    fn selects(&self, index: usize, length: usize, element: &Value) -> bool {
        match self {
            Self::Key(_) => false,
            Self::Index(wanted) => {
                [index as i64, index as i64 - length as i64].contains(&i64::from(*wanted))
            }
            Self::Elements(None) => true,
            Self::Elements(Some(wanted)) => {
                as_compound(element).is_some_and(|found| contains(found, wanted))
            }
        }
    }

    /// The values that this node selects in `parent`. A missing key is given `default`, if any.
    fn children<'a>(&self, parent: &'a mut Value, default: Option<&Value>) -> Vec<&'a mut Value> {
        match (self, parent) {
            (Self::Key(key), Value::Compound(fields)) => match default {
                Some(default) => vec![fields.entry(key.clone()).or_insert_with(|| default.clone())],
                None => fields.get_mut(key).into_iter().collect(),
            },
            (_, Value::List(items)) => {
                let length = items.len();
                let items = items.iter_mut().enumerate();
                items.filter(|(i, it)| self.selects(*i, length, it)).map(|(_, it)| it).collect()
            }
            _ => Vec::new(),
        }
    }

    fn empty_parent(&self) -> Value {
        match self {
            Self::Key(_) => Value::Compound(Compound::new()),
            _ => Value::List(Vec::new()),
        }
    }
}

impl NbtPath {
    pub fn get(&self, mut root: Value) -> Vec<Value> {
        walk(&self.nodes, &mut root, None).into_iter().map(|it| it.clone()).collect()
    }

    /// The selected values, after making the keys that are missing. The last is given `default`.
    pub fn get_or_create<'a>(&self, root: &'a mut Value, default: &Value) -> Vec<&'a mut Value> {
        walk(&self.nodes, root, Some(default))
    }

    pub fn remove(&self, root: &mut Value) {
        let Some((last, parents)) = self.nodes.split_last() else { return };
        for parent in walk(parents, root, None) {
            match (last, parent) {
                (Node::Key(key), Value::Compound(fields)) => _ = fields.remove(key),
                (_, Value::List(items)) => {
                    let (length, mut indices) = (items.len(), 0..);
                    items.retain(|it| indices.next().is_some_and(|i| !last.selects(i, length, it)));
                }
                _ => {}
            }
        }
    }
}

fn walk<'a>(nodes: &[Node], root: &'a mut Value, default: Option<&Value>) -> Vec<&'a mut Value> {
    nodes.iter().enumerate().fold(vec![root], |parents, (i, node)| {
        let default = default.map(|last| nodes.get(i + 1).map_or(last.clone(), Node::empty_parent));
        parents.into_iter().flat_map(|parent| node.children(parent, default.as_ref())).collect()
    })
}
