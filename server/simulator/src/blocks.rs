//! The blocks that a server knows: those of its version, and those that mods add.

mod kind;
mod state;

use std::sync::LazyLock;

use foldhash::HashMap;
use parking_lot::Mutex;

pub use self::kind::{Kind, Push, Support};
pub use self::state::{Block, Property, State};
use crate::mode::Version;

/// The `faces` of a block whose every state is a whole cube.
const CUBE: &str = "o";

/// Ids that the game changes when it loads a chunk of an earlier version.
const RENAMED: [(&str, &str); 2] =
    [("minecraft:grass", "minecraft:short_grass"), ("minecraft:chain", "minecraft:iron_chain")];

type Table = HashMap<&'static str, Block>;

static TABLES: [LazyLock<Table>; 3] = [
    LazyLock::new(|| read_table(Version::V1_20)),
    LazyLock::new(|| read_table(Version::V1_21)),
    LazyLock::new(|| read_table(Version::V26)),
];

fn read_table(version: Version) -> Table {
    let property = |text: &str| {
        let (name, values) = text.split_once('=')?;
        Some(Property { name: name.into(), values: values.split('|').map(Into::into).collect() })
    };
    let block = |[name, properties, default, collision, faces]: [&'static str; 5]| {
        let block = Block::new(
            format!("minecraft:{name}"),
            properties.split(' ').filter_map(property).collect(),
            default.parse().expect("the table is generated"),
            collision == "solid",
            faces,
        );
        (name, block)
    };
    version.rows(include_str!("../data/blocks.tsv")).map(block).collect()
}

/// `id` with its namespace.
pub fn qualified(id: &str) -> String {
    if id.contains(':') { id.to_owned() } else { format!("minecraft:{id}") }
}

/// Blocks that are added at run time are leaked, so that a [`State`] can be `Copy`.
pub struct Registry {
    vanilla: &'static Table,
    pub air: State,
    pub void_air: State,
    modded: Mutex<Vec<&'static Block>>,
    /// States found in saved chunks that no command can name. They are saved again as they were.
    unknown: Mutex<Vec<&'static Block>>,
}

impl Registry {
    pub fn new(version: Version) -> Self {
        let vanilla: &Table = &TABLES[version as usize];
        let [air, void_air] = ["air", "void_air"].map(|name| vanilla[name].default_state());
        Self { vanilla, air, void_air, modded: Mutex::default(), unknown: Mutex::default() }
    }

    /// The default state of a block that every version has.
    pub fn vanilla(&self, name: &str) -> State {
        self.vanilla[name].default_state()
    }

    /// The block with this id, which includes the namespace.
    pub fn find(&self, id: &str) -> Option<&'static Block> {
        match id.strip_prefix("minecraft:") {
            Some(name) => self.vanilla.get(name),
            None => self.modded.lock().iter().copied().find(|block| block.id == id),
        }
    }

    pub fn add_modded(&self, id: &str, properties: Vec<Property>) {
        self.modded.lock().push(leak_cube(id, properties));
    }

    /// The state for an entry of a saved palette. A property that does not fit keeps its default.
    pub fn saved_state(&self, id: &str, properties: &[(&str, &str)]) -> State {
        let renamed = || self.find(RENAMED.iter().find(|(old, _)| *old == id)?.1);
        if let Some(block) = self.find(id).or_else(renamed) {
            return block.default_state().with_all(properties.iter().copied());
        }
        let only_value = |&(name, value): &(&str, &str)| Property {
            name: name.into(),
            values: vec![value.into()],
        };
        let properties: Vec<_> = properties.iter().map(only_value).collect();
        let mut unknown = self.unknown.lock();
        let seen = unknown.iter().copied().find(|it| it.id == id && it.properties == properties);
        let block = seen.unwrap_or_else(|| {
            let block = leak_cube(id, properties);
            unknown.push(block);
            block
        });
        block.default_state()
    }
}

fn leak_cube(id: &str, properties: Vec<Property>) -> &'static Block {
    Box::leak(Box::new(Block::new(id.to_owned(), properties, 0, true, CUBE)))
}
