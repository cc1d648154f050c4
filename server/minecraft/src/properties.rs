use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use java_properties::{PropertiesError, PropertiesIter};
use model::{ErrorCode, Result};

/// A real `server.properties` is under 2 KiB.
const MAX_FILE_BYTES: u64 = 1024 * 1024;

/// The settings in `server.properties`.
#[derive(Debug, Default)]
pub(crate) struct Properties(HashMap<String, String>);

impl Properties {
    /// Reads the file, or gives `None` if there is none.
    pub fn load(path: &Path) -> Result<Option<Self>> {
        let unreadable = |cause: &dyn Display| {
            ErrorCode::BadServerProperties.because(format!(
                "Cannot read {}: {cause}. It must be a Java properties file that the panel's \
                 user may read.",
                path.display()
            ))
        };
        let file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|error| unreadable(&error))?,
        };
        if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
            return Err(unreadable(&"it is larger than 1 MiB"));
        }
        Self::parse(file).map(Some).map_err(|error| unreadable(&error))
    }

    pub fn parse(text: impl Read) -> Result<Self, PropertiesError> {
        let mut values = HashMap::new();
        PropertiesIter::new_with_encoding(text, encoding_rs::UTF_8).read_into(|key, value| {
            values.insert(key, value);
        })?;
        Ok(Self(values))
    }

    /// A value as it is written, even an empty one.
    pub fn raw(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// A value exactly as the game reads it, trailing spaces included. Empty counts as unset.
    pub fn exact(&self, key: &str) -> Option<&str> {
        self.raw(key).filter(|value| !value.is_empty())
    }

    /// A value in which spaces can only be a slip.
    pub fn trimmed(&self, key: &str) -> Option<&str> {
        self.exact(key).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.trimmed(key).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let text = "\u{feff}enable-rcon = TRUE \r\n\r\n# note\r\nlevel-name=wörld\r\n";
        let properties = Properties::parse(text.as_bytes()).unwrap();
        assert!(properties.is_true("enable-rcon"));
        assert_eq!(properties.trimmed("level-name"), Some("wörld"));
    }

    #[test]
    fn a_password_is_unescaped_and_keeps_its_trailing_space() {
        let properties = Properties::parse(r"rcon.password=a\:b\=c\\\u00e9 ".as_bytes()).unwrap();
        assert_eq!(properties.exact("rcon.password"), Some("a:b=c\\é "));
    }
}
