//! Reads the arguments of an action, and names the one that is wrong.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, ErrorCode, Result, shortened};

/// Arguments that came as text: from a path, a query string or a form.
#[derive(Debug, Clone, Default)]
pub struct Fields(pub BTreeMap<String, String>);

impl Fields {
    /// Reads them all as a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_str(&self.encoded()).map_err(|cause| invalid_input(&cause))
    }

    /// Removes one field. A missing one is empty.
    pub fn take(&mut self, name: &str) -> String {
        self.0.remove(name).unwrap_or_default()
    }

    /// Removes a checkbox, and says whether it was ticked.
    pub fn take_flag(&mut self, name: &str) -> bool {
        self.0.remove(name).is_some()
    }

    /// Removes and parses a field that may be missing.
    pub fn take_optional<T: FromStr<Err = Error>>(&mut self, name: &str) -> Result<Option<T>> {
        self.0.remove(name).map(|text| text.parse()).transpose()
    }

    /// Removes the field `id`, which holds the number of a record.
    pub fn take_id<T: From<i64>>(&mut self) -> Result<T> {
        let number = self.take("id").parse::<i64>();
        number.map(T::from).map_err(|_| Error::invalid("The id must be a whole number."))
    }

    /// The fields as a query string.
    pub fn encoded(&self) -> String {
        serde_urlencoded::to_string(&self.0).unwrap_or_default()
    }
}

/// Reads the fields of a JSON object as a `T`.
pub fn from_json<T: DeserializeOwned>(fields: Value) -> Result<T> {
    serde_path_to_error::deserialize(normalized(fields)?).map_err(|cause| invalid_input(&cause))
}

/// Models write null for "the default", and JSON Schema counts 64.0 as an integer.
fn normalized(fields: Value) -> Result<Value> {
    let Value::Object(mut fields) = fields else {
        return Err(Error::invalid("Send a JSON object."));
    };
    fields.retain(|_, value| !value.is_null());
    fields.values_mut().for_each(make_integers);
    Ok(Value::Object(fields))
}

fn make_integers(value: &mut Value) {
    let whole = value.as_f64().filter(|number| *number == f64::from(*number as i32));
    match (value, whole) {
        (Value::Array(items), _) => items.iter_mut().for_each(make_integers),
        (value, Some(whole)) => *value = (whole as i32).into(),
        _ => {}
    }
}

/// Reads one of a few words in a path, where any other word means that the route does not exist.
pub fn path_word<T: FromStr<Err = Error>>(word: &str) -> Result<T> {
    word.parse().map_err(|error: Error| ErrorCode::NotFound.because(error.message))
}

/// The error for input that serde refuses. It is shortened, because serde quotes the whole value.
pub fn invalid_input(cause: &dyn std::fmt::Display) -> Error {
    Error::invalid(shortened(&cause.to_string(), 400))
}
