//! Reads the arguments of an action, and names the one that is wrong.

use std::collections::BTreeMap;
use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE, Engine};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::explanation::explain;
use crate::{Error, ErrorCode, Result, quoted, shortened};

/// Arguments that came as text: from a path, a query string or a form.
#[derive(Debug, Clone, Default)]
pub struct Fields(pub BTreeMap<String, String>);

/// The arguments of a request, as text or as JSON.
pub trait ReadFields {
    /// Reads them all as a `T`.
    fn read<T: DeserializeOwned>(&self) -> Result<T>;
}

impl ReadFields for Fields {
    fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let encoded = self.encoded();
        let input = serde_urlencoded::Deserializer::new(form_urlencoded::parse(encoded.as_bytes()));
        serde_path_to_error::deserialize(input).map_err(|refusal| {
            explain(&refusal, self.0.get(&refusal.path().to_string()).map(|it| quoted(it)))
        })
    }
}

impl ReadFields for Value {
    fn read<T: DeserializeOwned>(&self) -> Result<T> {
        from_json(self.clone())
    }
}

impl Fields {
    /// The name of the field that holds a form's file.
    pub const FILE: &str = "file";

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
        self.0.contains_key(name).then(|| self.take_parsed(name)).transpose()
    }

    /// Removes and parses a field. A missing one is empty.
    pub fn take_parsed<T: FromStr<Err = Error>>(&mut self, name: &str) -> Result<T> {
        self.take(name).parse().map_err(|error: Error| error.in_field(name))
    }

    /// Adds a form's file. Fields are text, so its bytes are in Base64.
    pub fn put_file(&mut self, name: &str, bytes: &[u8]) {
        self.0.insert(Self::FILE.to_owned(), format!("{name}/{}", BASE64_URL_SAFE.encode(bytes)));
    }

    /// Removes a form's file, and gives its name and its bytes.
    pub fn take_file(&mut self) -> Result<(String, Vec<u8>)> {
        let field = self.take(Self::FILE);
        let file = field
            .rsplit_once('/')
            .and_then(|(name, bytes)| Some((name.to_owned(), BASE64_URL_SAFE.decode(bytes).ok()?)));
        file.filter(|(name, _)| !name.is_empty())
            .ok_or_else(|| Error::invalid("Choose a file.").in_field(Self::FILE))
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
    let fields = normalized(fields)?;
    serde_path_to_error::deserialize(&fields).map_err(|refusal| {
        explain(&refusal, fields.get(refusal.path().to_string()).map(Value::to_string))
    })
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
        (Value::Object(fields), _) => fields.values_mut().for_each(make_integers),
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

#[cfg(test)]
mod tests {
    use std::num::NonZeroU32;

    use serde_json::json;

    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[expect(dead_code, reason = "only the refusals are looked at")]
    struct Example {
        seconds: Option<NonZeroU32>,
        seed: Option<u64>,
    }

    #[test]
    fn a_bad_number_in_json_is_refused_with_its_field_and_an_example() {
        let error = json!({ "seconds": 0 }).read::<Example>().unwrap_err();
        assert_eq!(error.message, "seconds: Give a whole number from 1 up, such as 60, not 0.");
    }

    #[test]
    fn a_bad_number_in_a_form_is_refused_with_its_field_and_an_example() {
        let error = Fields([("seed".into(), "1e3".into())].into()).read::<Example>().unwrap_err();
        let wanted = "seed: Give a whole number in plain digits, such as 1000, not \"1e3\".";
        assert_eq!((&*error.message, error.field.as_deref()), (wanted, Some("seed")));
    }
}
