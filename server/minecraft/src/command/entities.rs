//! The commands about one entity, which each names by its UUID.

use model::{BlockPos, DimensionId};
use uuid::Uuid;

use super::Command;

/// So far down that whatever an entity drops is gone at once.
const VOID_Y: i32 = -4000;

impl Command {
    /// Asks whether an entity is loaded.
    pub fn test_entity(entity: Uuid) -> Self {
        Self::own(format!("execute if entity {entity}"))
    }

    /// Asks whether an entity's data has something at `path`.
    pub fn test_entity_data(entity: Uuid, path: &str) -> Self {
        Self::own(format!("execute if data entity {entity} {path}"))
    }

    /// Asks for one small field of an entity.
    pub fn query_entity(entity: Uuid, field: &'static str) -> Self {
        Self::own(format!("data get entity {entity} {field}"))
    }

    /// The two commands that remove an entity near `pos` without leaving its drops.
    pub fn remove_entity(entity: Uuid, dimension: &DimensionId, pos: BlockPos) -> [Self; 2] {
        let void = BlockPos { y: VOID_Y, ..pos }.spaced();
        [format!("execute in {dimension} run tp {entity} {void}"), format!("kill {entity}")]
            .map(Self::own)
    }

    /// The two commands that remove a chest minecart without spilling it.
    pub fn remove_carrier(carrier: Uuid) -> [Self; 2] {
        [format!("data modify entity {carrier} Items set value []"), format!("kill {carrier}")]
            .map(Self::own)
    }

    /// Copies the first stack of `carrier` into a player's slot, unless their data has one of the
    /// paths `taken_if`. The test and the copy are one command, so nothing is overwritten.
    pub fn copy_into_free_slot(
        carrier: Uuid,
        player: Uuid,
        slot: &str,
        taken_if: &[String],
    ) -> Self {
        let tests: String =
            taken_if.iter().map(|path| format!("unless data entity {player} {path} ")).collect();
        Self::own(format!(
            "execute {tests}run item replace entity {player} {slot} from entity {carrier} container.0"
        ))
    }
}
