//! Text that has been checked, and the means to define more of it.

use crate::{Error, Result};

/// Defines a string type that can only be built through `$check`.
macro_rules! checked_string {
    ($(#[$doc:meta])* $name:ident, $check:path) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(schemars::JsonSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// The checked text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $check(text).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::Error;

            fn try_from(text: String) -> $crate::Result<Self> {
                text.parse()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}
pub(crate) use checked_string;

/// Defines an enum whose variants each have one word, used alike in JSON, forms, SQL and pages.
macro_rules! word_enum {
    ($(#[$doc:meta])* $name:ident, $what:literal {
        $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)+
    }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$doc])*
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word for this value.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                Self::ALL.iter().copied().find(|value| value.as_str() == word).ok_or_else(|| {
                    $crate::Error::invalid(format!(
                        "{} is not {}. Use one of: {}.",
                        $crate::quoted(word),
                        $what,
                        [$($word),+].join(", ")
                    ))
                })
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::Error;

            fn try_from(word: String) -> $crate::Result<Self> {
                word.parse()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
pub(crate) use word_enum;

checked_string!(
    /// A short name that someone gave to a token or a computer.
    Label,
    check_label
);

const MAX_LABEL_CHARS: usize = 64;

fn check_label(text: &str) -> Result<String> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > MAX_LABEL_CHARS || text.contains(char::is_control)
    {
        return Err(Error::invalid(format!(
            "A name takes 1 to {MAX_LABEL_CHARS} characters, on one line."
        )));
    }
    Ok(text.to_owned())
}

checked_string!(
    /// A namespaced game id, such as `minecraft:stone`. A bare id is in `minecraft`.
    ResourceId,
    check_resource_id
);

const MAX_RESOURCE_ID_BYTES: usize = 256;

fn check_resource_id(text: &str) -> Result<String> {
    let text = text.trim();
    let (namespace, path) = text.split_once(':').unwrap_or(("minecraft", text));
    // Dimension ids become folder names, so a part made of dots alone must not pass.
    let is_part = |part: &str| {
        part.bytes().any(|byte| byte != b'.')
            && part.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.'))
    };
    if text.len() > MAX_RESOURCE_ID_BYTES || !is_part(namespace) || !path.split('/').all(is_part) {
        return Err(Error::invalid(format!(
            "{} is not a game id. Write it like minecraft:diamond_sword, in lower case, \
             without spaces.",
            quoted(text)
        )));
    }
    Ok(format!("{namespace}:{path}"))
}

impl ResourceId {
    /// The id that a name such as `Diamond Sword` would have, or the id itself in any letter case.
    pub fn from_typed(text: &str) -> Result<Self> {
        let name = text.to_lowercase().replace(['\'', '’', '(', ')'], "");
        name.split_whitespace().collect::<Vec<_>>().join("_").parse().or_else(|_| text.parse())
    }

    /// The namespace and the path.
    pub fn parts(&self) -> (&str, &str) {
        self.0.split_once(':').unwrap_or(("minecraft", &self.0))
    }
}

/// The first `max_chars` characters of `text`, with an ellipsis if there were more.
pub fn shortened(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Turns `minecraft:diamond_sword` into `Diamond Sword`.
pub fn title_case(id: &str) -> String {
    let words = id.rsplit(':').take(1).flat_map(|path| path.split(['_', '/', '.']));
    let words = words.filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect::<Vec<_>>().join(" ")
}

/// Such as `1.5 GB` or `20 kB`.
pub fn size_in_bytes(bytes: u64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB")];
    let (size, unit) =
        units.into_iter().find(|&(size, _)| bytes as f64 >= size).unwrap_or((1e3, "kB"));
    let number = bytes as f64 / size;
    format!("{number:.*} {unit}", usize::from(number < 10.0))
}

/// Such as `1 block` or `3 blocks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Quotes a refused value for an error message, which it must not flood or break.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 60).replace(char::is_control, "\u{fffd}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_id_is_in_the_minecraft_namespace() {
        assert_eq!("stone".parse::<ResourceId>().unwrap().as_str(), "minecraft:stone");
        assert_eq!("mod:deep/dark".parse::<ResourceId>().unwrap().parts(), ("mod", "deep/dark"));
    }

    #[test]
    fn an_id_cannot_carry_arguments_or_leave_its_folder() {
        for bad in ["", "stone 64", "stone[a=1]", "a:b:c", "Stone", "..:x", "a:../b", "a:/etc"] {
            assert!(bad.parse::<ResourceId>().is_err(), "{bad:?} passed");
        }
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shortened("日本語", 2), "日本…");
        assert_eq!(shortened("日本語", 3), "日本語");
    }
}
