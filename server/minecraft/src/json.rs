//! JSON as the game and the loaders read it, which is more than the standard allows.

use serde::Deserialize;
use serde_json::Value;

/// Allows a byte-order mark, comments, trailing commas, and text after the end.
pub(crate) fn parse_leniently(bytes: &[u8]) -> serde_json_lenient::Result<Value> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut input = serde_json_lenient::Deserializer::from_str(&text);
    input.set_allow_comments(true);
    input.set_ignore_trailing_commas(true);
    Value::deserialize(&mut input)
}
