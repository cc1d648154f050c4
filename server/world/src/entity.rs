//! The entities of one chunk.

use std::collections::{BTreeMap, HashMap};

use fastnbt::{IntArray, Value};
use serde::{Deserialize, Serialize, Serializer};
use uuid::Uuid;

use crate::{ChunkPos, Unknown};

/// An entity, with the fields of `get_blocks` in their order.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Entity {
    uuid: String,
    r#type: String,
    x: f64,
    y: f64,
    z: f64,
    yaw: f32,
    pitch: f32,
    #[serde(serialize_with = "serialize_compound")]
    nbt: HashMap<String, Value>,
}

#[derive(Deserialize)]
struct SavedEntities {
    #[serde(rename = "Position")]
    position: IntArray,
    #[serde(rename = "Entities")]
    entities: Vec<Value>,
}

/// Decodes the entities saved for the chunk at `pos`, each followed by its passengers.
pub(crate) fn decode(nbt: &[u8], pos: ChunkPos) -> Result<Vec<Entity>, Unknown> {
    let saved: SavedEntities = crate::nbt::build(nbt)?;
    if *saved.position != [pos.x, pos.z] {
        return Err(Unknown::unreadable("another chunk is stored in its place"));
    }
    let mut entities = Vec::new();
    let mut pending: Vec<Value> = saved.entities.into_iter().rev().collect();
    while let Some(next) = pending.pop() {
        let entity = Entity::from_nbt(next)
            .ok_or_else(|| Unknown::unreadable("an entity lacks its id, UUID or position"))?;
        if let Some(Value::List(passengers)) = entity.nbt.get("Passengers") {
            pending.extend(passengers.iter().rev().cloned());
        }
        entities.push(entity);
    }
    Ok(entities)
}

impl Entity {
    fn from_nbt(value: Value) -> Option<Self> {
        use Value::{Compound, Double, Float, IntArray, List};
        let Compound(mut nbt) = value else { return None };
        let fields = ["id", "UUID", "Pos", "Rotation"].map(|key| nbt.remove(key));
        let [Some(Value::String(id)), Some(IntArray(uuid)), Some(List(pos)), Some(List(rotation))] =
            fields
        else {
            return None;
        };
        let ([Double(x), Double(y), Double(z)], [Float(yaw), Float(pitch)]) =
            (&pos[..], &rotation[..])
        else {
            return None;
        };
        let uuid: Vec<u8> = uuid.iter().flat_map(|part| part.to_be_bytes()).collect();
        let uuid = Uuid::from_slice(&uuid).ok()?.to_string();
        Some(Self { uuid, r#type: id, x: *x, y: *y, z: *z, yaw: *yaw, pitch: *pitch, nbt })
    }

    pub fn position(&self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }

    pub fn block(&self) -> model::BlockPos {
        let [x, y, z] = self.position().map(|it| it.floor() as i32);
        model::BlockPos { x, y, z }
    }

    pub fn is_hanging(&self) -> bool {
        self.r#type.ends_with("item_frame") || self.r#type.ends_with("painting")
    }
}

/// NBT as plain JSON. `Value` itself wraps each array in a marker object.
struct Plain<'a>(&'a Value);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::ByteArray(numbers) => out.collect_seq(numbers.iter()),
            Value::IntArray(numbers) => out.collect_seq(numbers.iter()),
            Value::LongArray(numbers) => out.collect_seq(numbers.iter()),
            Value::List(items) => out.collect_seq(items.iter().map(Plain)),
            Value::Compound(fields) => serialize_compound(fields, out),
            scalar => scalar.serialize(out),
        }
    }
}

/// Keys are sorted, so that two reads of the same entity are the same text.
pub(crate) fn serialize_compound<S: Serializer>(
    fields: &HashMap<String, Value>,
    out: S,
) -> Result<S::Ok, S::Error> {
    fields.iter().map(|(key, value)| (key, Plain(value))).collect::<BTreeMap<_, _>>().serialize(out)
}
