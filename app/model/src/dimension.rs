use crate::text::checked_string;
use crate::{Error, ResourceId, Result, quoted};

const OVERWORLD: &str = "minecraft:overworld";
const NETHER: &str = "minecraft:the_nether";
const END: &str = "minecraft:the_end";

checked_string!(
    /// A dimension's id, such as `minecraft:the_nether`. `overworld`, `nether` and `end` work too.
    DimensionId,
    check_dimension
);

fn check_dimension(text: &str) -> Result<String> {
    let lower = text.trim().to_lowercase();
    let id = match lower.as_str() {
        "nether" | "the nether" => NETHER,
        "end" | "the end" => END,
        other => other,
    };
    id.parse::<ResourceId>().map(|id| id.to_string()).map_err(|_| {
        Error::invalid(format!(
            "{} is not a dimension. Write overworld, nether, end, or an id such as {NETHER}.",
            quoted(text)
        ))
    })
}

impl DimensionId {
    /// The dimension that commands and reads use unless told otherwise.
    pub fn overworld() -> Self {
        Self(OVERWORLD.to_owned())
    }

    /// The three that the game itself has.
    pub fn vanilla() -> [Self; 3] {
        [OVERWORLD, NETHER, END].map(|id| Self(id.to_owned()))
    }

    /// Whether it is the game's own Nether.
    pub fn is_nether(&self) -> bool {
        self.0 == NETHER
    }

    /// The namespace and the path.
    pub fn parts(&self) -> (&str, &str) {
        self.0.split_once(':').unwrap_or(("minecraft", &self.0))
    }

    /// What people call it.
    pub fn title(&self) -> &str {
        match self.as_str() {
            OVERWORLD => "Overworld",
            NETHER => "Nether",
            END => "End",
            other => other.trim_start_matches("minecraft:"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dimension_is_read_as_people_type_it() {
        for (typed, id) in [
            (" Nether", NETHER),
            ("the end", END),
            ("Creative", "minecraft:creative"),
            ("minecraft:nether", "minecraft:nether"),
        ] {
            assert_eq!(typed.parse::<DimensionId>().unwrap().as_str(), id);
        }
    }

    #[test]
    fn a_bad_one_is_given_a_dimension_as_the_example() {
        let error = "../x".parse::<DimensionId>().unwrap_err();
        assert!(error.message.ends_with("such as minecraft:the_nether."), "{error}");
    }
}
