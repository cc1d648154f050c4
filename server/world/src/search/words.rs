use std::str::FromStr;

use model::{Error, Result};

const MAX_BYTES: usize = 200;

/// What someone has typed to find things by their id or their name.
pub(super) struct Words {
    typed: String,
    /// With one underscore around each word.
    as_id: String,
}

impl FromStr for Words {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let typed = text.trim().to_lowercase();
        if !(1..=MAX_BYTES).contains(&typed.len()) {
            return Err(Error::invalid("Give an id or a name of up to 200 bytes, such as: elytra"));
        }
        Ok(Self {
            as_id: format!("_{}_", typed.split_whitespace().collect::<Vec<_>>().join("_")),
            typed,
        })
    }
}

impl Words {
    /// With a namespace, they are the whole id. Without, they are whole words of it.
    pub fn name(&self, id: &str) -> bool {
        match self.typed.contains(':') {
            true => self.typed == id,
            false => format!("_{}_", id.rsplit(':').next().unwrap_or(id)).contains(&self.as_id),
        }
    }

    /// Whether they are part of a name or a text, in any letter case.
    pub fn are_in(&self, text: &str) -> bool {
        model::formatting::plain(text).to_lowercase().contains(&self.typed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_whole_and_a_namespace_makes_them_exact() {
        let names = |typed: &str, id| typed.parse::<Words>().unwrap().name(id);
        assert!(
            names(" Diamond  Sword", "minecraft:diamond_sword")
                && names("diamond", "a:diamond_sword")
        );
        assert!(
            !names("bow", "minecraft:bowl")
                && !names("minecraft:diamond", "minecraft:diamond_sword")
        );
    }
}
