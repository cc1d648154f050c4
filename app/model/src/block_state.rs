use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Properties, PropertyText, ResourceId, Result, quoted};

/// A chiseled bookshelf, with seven properties, takes a third of this.
const MAX_STATE_BYTES: usize = 600;

/// A kind of block, with its properties. As text, `minecraft:repeater[delay=2,facing=west]`.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
pub struct BlockState {
    /// With its namespace.
    pub id: String,
    /// Every value is text, numbers and truths too.
    pub properties: Properties,
}

impl BlockState {
    /// Plain air.
    pub fn air() -> Self {
        Self { id: "minecraft:air".to_owned(), properties: Properties::default() }
    }

    /// Whether it is any of the three kinds of air.
    pub fn is_air(&self) -> bool {
        matches!(&*self.id, "minecraft:air" | "minecraft:cave_air" | "minecraft:void_air")
    }

    /// The id without its namespace.
    pub fn name(&self) -> &str {
        without_namespace(&self.id)
    }

    /// The value of a property, if it has that one.
    pub fn get(&self, property: &str) -> Option<&str> {
        self.properties.get(property).map(PropertyText::as_str)
    }

    /// The signal that it carries or gives, from 0 to 15, if it has to do with redstone.
    pub fn signal(&self) -> Option<u8> {
        let on = |property| Some(if self.get(property)? == "true" { 15 } else { 0 });
        let level = self.get("power").and_then(|power| power.parse().ok());
        let fixed = (self.name() == "redstone_block").then_some(15);
        level
            .or(fixed)
            .or_else(|| ["powered", "extended", "triggered", "lit"].into_iter().find_map(on))
    }

    /// This state, if it is safe to put into a command. One from a saved world may not be.
    pub fn checked(self) -> Result<Self> {
        let state = Self { id: self.id.parse::<ResourceId>()?.to_string(), ..self };
        match state.fits_a_command() {
            true => Ok(state),
            false => Err(not_a_state(&state.to_string())),
        }
    }

    /// Whether its text is short, and cannot be taken for more than one argument.
    pub fn fits_a_command(&self) -> bool {
        let is_word = |word: &str, signs: &[u8]| {
            !word.is_empty()
                && word.bytes().all(|it| it.is_ascii_alphanumeric() || signs.contains(&it))
        };
        let bytes: usize =
            self.properties.iter().map(|(name, value)| name.len() + value.len() + 2).sum();
        is_word(&self.id, b"_-.:/")
            && self
                .properties
                .iter()
                .all(|(name, value)| is_word(name, b"_-.") && is_word(value, b"_-."))
            && self.id.len() + bytes < MAX_STATE_BYTES
    }
}

/// The part of an id after its colon.
pub fn without_namespace(id: &str) -> &str {
    id.split_once(':').map_or(id, |(_, name)| name)
}

fn not_a_state(text: &str) -> Error {
    Error::invalid(format!(
        "{} is not a block. Write it like minecraft:repeater[delay=2,facing=west].",
        quoted(text)
    ))
}

/// Splits `id[name=value,...]`, where the part in brackets is optional.
pub fn split_properties(text: &str) -> Result<(&str, Properties)> {
    let Some((id, list)) = text.split_once('[') else {
        return Ok((text.trim(), Properties::default()));
    };
    let list = list.trim_end().strip_suffix(']').ok_or_else(|| not_a_state(text))?;
    let pair = |pair: &str| {
        let (name, value) = pair.split_once('=').ok_or_else(|| not_a_state(text))?;
        Ok((name.trim().into(), value.trim().into()))
    };
    Ok((
        id.trim(),
        list.split(',').filter(|it| !it.trim().is_empty()).map(pair).collect::<Result<_>>()?,
    ))
}

impl FromStr for BlockState {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (id, properties) = split_properties(text)?;
        Self { id: id.to_owned(), properties }.checked()
    }
}

impl TryFrom<String> for BlockState {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<BlockState> for String {
    fn from(state: BlockState) -> Self {
        state.to_string()
    }
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.id)?;
        for (index, (name, value)) in self.properties.iter().enumerate() {
            write!(f, "{}{name}={value}", if index == 0 { '[' } else { ',' })?;
        }
        f.write_str(if self.properties.is_empty() { "" } else { "]" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_is_read_loosely_and_written_one_way() {
        let state: BlockState = " repeater[ facing = west, delay=2, ] ".parse().unwrap();
        assert_eq!(state.to_string(), "minecraft:repeater[delay=2,facing=west]");
    }

    #[test]
    fn a_state_cannot_carry_data_or_further_arguments() {
        for bad in
            ["chest{Items:[]}", "stone destroy", "a[b=c]{d:e}", "a[b=c] x]", "a[b=]", "#logs"]
        {
            assert!(bad.parse::<BlockState>().is_err(), "{bad:?} passed");
        }
    }
}
