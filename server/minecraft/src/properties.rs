use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use model::{ErrorCode, Result};

/// A real `server.properties` is under 2 KiB.
const MAX_FILE_BYTES: u64 = 1024 * 1024;

const BLANKS: [char; 3] = [' ', '\t', '\u{c}'];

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
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Ok(file) if file.len() > MAX_FILE_BYTES => Err(unreadable(&"it is larger than 1 MiB")),
            _ => Ok(Some(Self::parse(&fs::read(path).map_err(|error| unreadable(&error))?))),
        }
    }

    /// Reads the text as Java does. Where Java would refuse an escape, that stays as it is written.
    pub fn parse(bytes: &[u8]) -> Self {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n");
        let mut lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches(BLANKS));
        let mut values = HashMap::new();
        while let Some(line) = lines.next() {
            if line.is_empty() || line.starts_with(['#', '!']) {
                continue;
            }
            let mut entry = line.to_owned();
            while entry.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {
                entry.pop();
                entry.push_str(lines.next().unwrap_or_default());
            }
            let (key, value) = split_entry(&entry);
            values.insert(unescape(key), unescape(value));
        }
        Self(values)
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

/// A key ends at the first blank, `=` or `:` that is not escaped.
fn split_entry(entry: &str) -> (&str, &str) {
    let mut is_escaped = false;
    let ends_key = |it: char| {
        let is_end = !is_escaped && (BLANKS.contains(&it) || it == '=' || it == ':');
        is_escaped = !is_escaped && it == '\\';
        is_end
    };
    let (key, rest) = entry.split_at(entry.find(ends_key).unwrap_or(entry.len()));
    let rest = rest.trim_start_matches(BLANKS);
    (key, rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches(BLANKS))
}

/// An escape stands for a UTF-16 unit, so an emoji takes two.
fn unescape(text: &str) -> String {
    let (mut units, mut rest) = (Vec::new(), text.chars());
    while let Some(next) = rest.next() {
        let character = match (next == '\\').then(|| rest.next()).flatten() {
            None => next,
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('f') => '\u{c}',
            Some('u') => {
                let digits = rest.as_str().split_at_checked(4);
                match digits.map(|(hex, after)| (u16::from_str_radix(hex, 16), after)) {
                    Some((Ok(unit), after)) => {
                        units.push(unit);
                        rest = after.chars();
                    }
                    _ => units.extend("\\u".encode_utf16()),
                }
                continue;
            }
            Some(other) => other,
        };
        units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let text = "\u{feff}enable-rcon = TRUE \r\n\r\n# note\r\nlevel-name=wörld\r\n";
        let properties = Properties::parse(text.as_bytes());
        assert!(properties.is_true("enable-rcon"));
        assert_eq!(properties.trimmed("level-name"), Some("wörld"));
    }

    #[test]
    fn a_password_is_unescaped_and_keeps_its_trailing_space() {
        let properties = Properties::parse(r"rcon.password=a\:b\=c\\\u00e9 ".as_bytes());
        assert_eq!(properties.exact("rcon.password"), Some("a:b=c\\é "));
    }

    #[test]
    fn an_odd_line_costs_no_other() {
        let text = b"motd=\\uD83D\\uDD25\na=\\uD83D\nb=C:\\users\nc=\xA7e\nlevel-name=w\\\n   orld";
        let properties = Properties::parse(text);
        assert_eq!(properties.raw("motd"), Some("🔥"));
        assert_eq!(properties.raw("level-name"), Some("world"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_value_is_read_back_from_its_escapes(value in any::<String>(), junk in "[ -~§]{0,20}") {
            let escaped: String = value.encode_utf16().map(|it| format!("\\u{it:04X}")).collect();
            let properties = Properties::parse(format!("{junk}\n\nkey : {escaped}").as_bytes());
            prop_assert_eq!(properties.raw("key"), Some(&*value));
        }
    }
}
