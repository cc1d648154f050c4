//! The entities of one chunk.

use std::collections::{BTreeMap, HashMap};

use fastnbt::{IntArray, Value};
use serde::{Deserialize, Serialize, Serializer};
use uuid::Uuid;

use crate::item::{find_stacks, plain_text};
use crate::{ChunkPos, Unknown};

/// An entity, with the fields of `get_blocks` in their order.
#[derive(Debug, Clone, Serialize)]
pub struct Entity {
    /// Its UUID, with hyphens.
    pub uuid: String,
    /// Its id, such as `minecraft:wolf`.
    pub r#type: String,
    x: f64,
    y: f64,
    z: f64,
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
    #[serde(serialize_with = "serialize_compound")]
    pub(crate) nbt: HashMap<String, Value>,
    #[serde(skip)]
    pub(crate) data_version: i32,
}

#[derive(Deserialize)]
struct SavedEntities {
    #[serde(rename = "DataVersion", default)]
    data_version: i32,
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
        let entity = Entity::from_nbt(next, saved.data_version)
            .ok_or_else(|| Unknown::unreadable("an entity lacks its id, UUID or position"))?;
        if let Some(Value::List(passengers)) = entity.nbt.get("Passengers") {
            pending.extend(passengers.iter().rev().cloned());
        }
        entities.push(entity);
    }
    Ok(entities)
}

impl Entity {
    fn from_nbt(value: Value, data_version: i32) -> Option<Self> {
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
        Some(Self {
            uuid,
            r#type: id,
            x: *x,
            y: *y,
            z: *z,
            yaw: *yaw,
            pitch: *pitch,
            nbt,
            data_version,
        })
    }

    pub(crate) fn position(&self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }

    /// The block that it is in.
    pub fn block(&self) -> model::BlockPos {
        model::BlockPos::containing(self.position())
    }

    /// The name that someone has given it.
    pub(crate) fn custom_name(&self) -> Option<String> {
        self.nbt.get("CustomName").map(plain_text).filter(|name| !name.is_empty())
    }

    /// Such as `Wolf "Rex"`.
    pub fn title(&self) -> String {
        let name = self.custom_name().map(|name| format!(" {}", model::quoted(&name)));
        model::title_case(&self.r#type) + &name.unwrap_or_default()
    }

    /// Whether a restore brings it back: an item frame, a painting, an armour stand, a pet or a villager.
    pub fn is_restorable(&self) -> bool {
        let has = |key| self.nbt.contains_key(key);
        // Arrows and dropped items have an owner too.
        let is_pet = has("Owner") && (has("Sitting") || has("Tame"));
        self.is_hanging()
            || is_pet
            || matches!(&*self.r#type, "minecraft:armor_stand" | "minecraft:villager")
    }

    /// Whether it hangs where `other` did, so that one of the two would drop.
    pub fn has_taken_place_of(&self, other: &Self) -> bool {
        self.is_hanging()
            && other.is_hanging()
            && (self.block(), self.yaw, self.pitch) == (other.block(), other.yaw, other.pitch)
    }

    /// Each of its stacks in words.
    pub fn items(&self) -> Vec<String> {
        let words = |it: &model::SlotItem| format!("{} {}", it.count, crate::item::title_of(it));
        self.stacks().iter().map(words).collect()
    }

    /// What it carries, wears or shows. Its passengers are entities of their own.
    pub(crate) fn stacks(&self) -> Vec<model::SlotItem> {
        let own = self.nbt.iter().filter(|(key, _)| *key != "Passengers");
        own.flat_map(|(key, value)| find_stacks(key, value)).collect()
    }

    pub(crate) fn is_hanging(&self) -> bool {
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
