//! A block's properties. One read can parse thousands of them, so each set is one allocation.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use compact_str::CompactString;
use litemap::LiteMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The name or the value of a property.
pub type PropertyText = CompactString;

type Map = LiteMap<PropertyText, PropertyText>;

/// A block's properties, sorted by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Properties(Map);

impl Deref for Properties {
    type Target = Map;

    fn deref(&self) -> &Map {
        &self.0
    }
}

impl DerefMut for Properties {
    fn deref_mut(&mut self) -> &mut Map {
        &mut self.0
    }
}

impl FromIterator<(PropertyText, PropertyText)> for Properties {
    fn from_iter<T: IntoIterator<Item = (PropertyText, PropertyText)>>(pairs: T) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl IntoIterator for Properties {
    type Item = (PropertyText, PropertyText);
    type IntoIter = <Map as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

// `LiteMap`'s own serialization writes an empty map as `[]`.
impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(Self::from_iter)
    }
}

impl JsonSchema for Properties {
    fn schema_name() -> Cow<'static, str> {
        "Properties".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, String>::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use crate::BlockState;

    #[test]
    fn the_last_value_of_a_property_counts() {
        let state: BlockState = "lever[powered=true,face=wall,powered=false]".parse().unwrap();
        assert_eq!(state.to_string(), "minecraft:lever[face=wall,powered=false]");
    }

    #[test]
    fn no_properties_are_an_empty_object() {
        assert_eq!(serde_json::to_string(&super::Properties::default()).unwrap(), "{}");
    }
}
