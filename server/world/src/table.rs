//! What `minecraft-data` says of the game's own blocks. `scripts/game-data` derives the table.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use model::BlockState;

type Defaults = BTreeMap<&'static str, &'static str>;

static TABLE: LazyLock<HashMap<&str, (bool, Defaults)>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../assets/blocks.json")).expect("a test reads it")
});

fn row(id: &str) -> Option<&'static (bool, Defaults)> {
    TABLE.get(id.strip_prefix("minecraft:")?)
}

/// The default value of each property of a block, if the table has that block.
pub(crate) fn defaults(id: &str) -> Option<&'static Defaults> {
    row(id).map(|(_, defaults)| defaults)
}

/// Whether a player can walk through the block. A block that is not in the table counts as solid.
pub(crate) fn is_passable(state: &BlockState) -> bool {
    row(&state.id).is_some_and(|&(stops, _)| !stops)
}
