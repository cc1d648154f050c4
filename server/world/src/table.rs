//! What `minecraft-data` says of the game's own blocks. `scripts/game-data` derives the table.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use model::BlockState;
use serde::Deserialize;

/// The values that each property of a block can have, separated by spaces, the default first.
#[derive(Deserialize)]
pub(crate) struct Properties<'a>(#[serde(borrow)] BTreeMap<&'a str, &'a str>);

/// Whether the block stops a player, and its properties from each data version on. They are `None`
/// once the block is gone.
type Row = (bool, Vec<(i32, Option<Properties<'static>>)>);

static TABLE: LazyLock<BTreeMap<&str, Row>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../assets/blocks.json")).expect("a test reads it")
});

impl<'a> Properties<'a> {
    /// Each property with its values, the default first.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, impl Iterator<Item = &'a str>)> {
        self.0.iter().map(|(&name, values)| (name, values.split(' ')))
    }

    pub fn default_of(&self, name: &str) -> Option<&'a str> {
        self.0.get(name)?.split(' ').next()
    }

    /// Gives each property that `state` leaves out its default.
    pub fn complete(&self, state: &mut BlockState) {
        for (name, default) in self.iter().filter_map(|(name, mut all)| Some((name, all.next()?))) {
            state.properties.entry(name.into()).or_insert_with(|| default.into());
        }
    }
}

fn row(id: &str) -> Option<&'static Row> {
    TABLE.get(id.strip_prefix("minecraft:")?)
}

fn in_version((_, history): &Row, data_version: i32) -> Option<&Properties<'static>> {
    history.iter().rfind(|(since, _)| *since <= data_version)?.1.as_ref()
}

/// The properties of a block in the last version that has it.
pub(crate) fn properties(id: &str) -> Option<&'static Properties<'static>> {
    row(id)?.1.iter().rev().find_map(|(_, properties)| properties.as_ref())
}

/// The properties of a block in a game of this data version, if that has the block.
pub(crate) fn properties_in(id: &str, data_version: i32) -> Option<&'static Properties<'static>> {
    in_version(row(id)?, data_version)
}

/// The default value of a property, if the table has that block. A sign's differs by version.
pub(crate) fn default_of(id: &str, property: &str, data_version: i32) -> Option<&'static str> {
    properties_in(id, data_version)?.default_of(property)
}

/// The id of every block that a game of this data version has.
pub(crate) fn ids_in(data_version: i32) -> impl Iterator<Item = String> {
    let rows = TABLE.iter().filter(move |(_, row)| in_version(row, data_version).is_some());
    rows.map(|(name, _)| format!("minecraft:{name}"))
}

/// Whether a player can walk through the block. A block that is not in the table counts as solid.
pub(crate) fn is_passable(state: &BlockState) -> bool {
    row(&state.id).is_some_and(|&(stops, _)| !stops)
}
