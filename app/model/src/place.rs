//! A point in the world, as people type it or paste it from the game.

use std::str::FromStr;

use crate::{DimensionId, Error, Result, quoted};

/// Three coordinates, and their dimension if the text names one.
#[derive(Debug, Clone, PartialEq)]
pub struct TypedPlace {
    /// x, y and z.
    pub point: [f64; 3],
    /// What F3+C copies has the dimension in it.
    pub dimension: Option<DimensionId>,
}

/// Reads `8 70 -3`, `[8, 70, -3]`, a line of the F3 screen such as `XYZ: 8.5 / 70.0 / -2.7`, or the
/// command that F3+C copies.
impl FromStr for TypedPlace {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let copied = text.trim().strip_prefix("/execute in ");
        let copied = copied.and_then(|rest| rest.split_once(" run tp @s "));
        // The command ends with two angles, and the line `Block:` with a position in the chunk.
        let (numbers, most) = match (copied, text.split_once(':')) {
            (Some((_, numbers)), _) => (numbers, 5),
            (None, Some((_, numbers))) => (numbers, 6),
            (None, None) => (text, 3),
        };
        let words = numbers.split([' ', '\t', ',', '/', '[', ']', '(', ')']);
        let number = |word: &str| word.parse().ok().filter(|n: &f64| n.is_finite());
        let numbers: Option<Vec<_>> = words.filter(|it| !it.is_empty()).map(number).collect();
        let point = numbers.filter(|it| it.len() == 3 || it.len() == most);
        let point = point.and_then(|it| it.first_chunk().copied()).ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a position. Write x, y and z, like: 8 70 -3",
                quoted(text)
            ))
        })?;
        Ok(Self { point, dimension: copied.map(|(id, _)| id.parse()).transpose()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_f3_and_c_copies_keeps_its_dimension() {
        let copied = "/execute in minecraft:the_nether run tp @s 8.50 70.00 -2.70 -91.35 12.00";
        let place = TypedPlace { point: [8.5, 70.0, -2.7], dimension: "nether".parse().ok() };
        assert_eq!(copied.parse(), Ok(place));
    }
}
