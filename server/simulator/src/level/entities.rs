//! Entities other than players. Selectors find them and they are saved, but they do nothing.

use fastnbt::{IntArray, Value};
use uuid::Uuid;

use super::Level;
use crate::blocks::qualified;
use crate::geometry::{block_containing, chunk_of};
use crate::nbt::{Compound, compound};

/// The `UUID` of an entity's data.
pub fn uuid_of(data: &Compound) -> Option<Uuid> {
    let Some(Value::IntArray(parts)) = data.get("UUID") else { return None };
    Uuid::from_slice(&parts.iter().flat_map(|part| part.to_be_bytes()).collect::<Vec<_>>()).ok()
}

impl Level {
    /// Adds an entity such as `item_frame`.
    pub fn add_entity(&mut self, kind: &str, pos: [f64; 3]) {
        self.add_entity_with(kind, pos, Compound::new());
    }

    pub(crate) fn add_entity_with(&mut self, kind: &str, pos: [f64; 3], mut data: Compound) {
        let at = chunk_of(block_containing(pos));
        self.generate(at);
        data.entry("UUID".into())
            .or_insert_with(|| Value::IntArray(IntArray::new(rand::random::<[i32; 4]>().into())));
        data.entry("Rotation".into()).or_insert_with(|| Value::List(vec![Value::Float(0.0); 2]));
        data.extend(compound([
            ("id", qualified(kind).into()),
            ("Pos", Value::List(pos.map(Value::Double).into())),
        ]));
        if let Some(chunk) = self.chunks.get_mut(&at) {
            chunk.entities.push(data);
            chunk.has_unsaved_entities = true;
        }
    }

    /// Removes the entity whose UUID is that in `data`, and gives it.
    pub(crate) fn take_entity(&mut self, data: &Compound) -> Option<Compound> {
        let uuid = Some(uuid_of(data)?);
        self.chunks.values_mut().find_map(|chunk| {
            let index = chunk.entities.iter().position(|it| uuid_of(it) == uuid)?;
            chunk.has_unsaved_entities = true;
            Some(chunk.entities.remove(index))
        })
    }

    /// The data of each entity in a loaded chunk.
    pub fn loaded_entities(&self) -> impl Iterator<Item = &Compound> {
        let loaded = self.chunks.iter().filter(|(at, _)| self.is_loaded(**at));
        loaded.flat_map(|(_, chunk)| &chunk.entities)
    }
}
