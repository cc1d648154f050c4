//! Words serde's refusals for people, who know nothing of Rust's types.

use std::fmt::Display;

use crate::{Error, shortened};

const WHOLE_NUMBER: &str = "a whole number in plain digits, such as 1000";

/// How a refusal by serde or by a `FromStr` ends, and what the field takes.
const EXPECTED: [(&str, &str); 19] = [
    ("expected a nonzero u32", "a whole number from 1 up, such as 60"),
    ("would be zero for non-zero type", "a whole number from 1 up, such as 60"),
    ("expected u8", "a whole number from 0 to 255"),
    ("expected u16", "a whole number from 0 to 65535"),
    ("expected u32", "a whole number from 0 up, such as 20"),
    ("expected u64", "a whole number from 0 up, such as 1000"),
    ("expected usize", "a whole number from 0 up, such as 20"),
    ("expected i32", "a whole number, such as -30"),
    ("expected i64", WHOLE_NUMBER),
    ("invalid digit found in string", WHOLE_NUMBER),
    ("cannot parse integer from empty string", WHOLE_NUMBER),
    ("to fit in target type", "a whole number that is nearer to 0"),
    ("expected f64", "a number, such as 64.5"),
    ("invalid float literal", "a number, such as 64.5"),
    ("expected a boolean", "true or false"),
    ("was not `true` or `false`", "true or false"),
    ("expected a string", "text in quotes, such as \"stone\""),
    ("expected a sequence", "a list, such as [1, 2]"),
    ("invalid IPv4 address syntax", "an IPv4 address, such as 203.0.113.7"),
];

/// The error for a value that cannot be read. `given` is that value, where it is known.
pub(super) fn explain(
    refusal: &serde_path_to_error::Error<impl Display>,
    given: Option<String>,
) -> Error {
    explain_text(&refusal.path().to_string(), &refusal.inner().to_string(), given)
}

fn explain_text(path: &str, cause: &str, given: Option<String>) -> Error {
    let expected = EXPECTED.iter().find(|(ending, _)| cause.ends_with(ending));
    let error = Error::invalid(match (expected, given) {
        (Some((_, wanted)), Some(given)) => {
            format!("Give {wanted}, not {}.", shortened(&given, 60))
        }
        (Some((_, wanted)), None) => format!("Give {wanted}."),
        // serde quotes the whole value.
        (None, _) => shortened(cause, 400),
    });
    if path == "." { error } else { error.in_field(&shortened(path, 100)) }
}
