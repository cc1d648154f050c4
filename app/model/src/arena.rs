//! The arena: a maze that agents play while people watch.

mod actions;
mod grid;
mod play;
mod queries;
mod room;
mod run;
mod tools;
mod watch;

pub use self::actions::*;
pub use self::grid::*;
pub use self::play::*;
pub use self::queries::*;
pub use self::room::*;
pub use self::run::*;
pub use self::tools::*;
pub use self::watch::*;

/// Makes a type a string in JSON, by its `Display` and its `FromStr`.
macro_rules! as_text {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(schemas: &mut schemars::SchemaGenerator) -> schemars::Schema {
                String::json_schema(schemas)
            }
        }
    };
}
use as_text;
