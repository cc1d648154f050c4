//! Messages, which are built from translation keys as the game builds them.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::LazyLock;

use crate::mode::{Mode, Version};

/// Paper stops after this many fragments of a translated message.
const PAPER_FRAGMENTS: usize = 33;

static TEMPLATES: LazyLock<[HashMap<&str, String>; 3]> = LazyLock::new(|| {
    Version::ALL.map(|version| {
        let rows = version.rows(include_str!("../data/messages.tsv"));
        rows.map(|[key, template]| (key, template.replace("\\n", "\n"))).collect()
    })
});

#[derive(Debug, Clone)]
pub enum Text {
    Plain(String),
    Translated(&'static str, Vec<Text>),
    Joined(Vec<Text>),
}

/// A message from its translation key and its arguments.
macro_rules! text {
    ($key:expr $(, $argument:expr)* $(,)?) => {
        $crate::text::Text::Translated($key, vec![$($crate::text::Text::from($argument)),*])
    };
}
pub(crate) use text;

impl<T: Display> From<T> for Text {
    fn from(value: T) -> Self {
        Self::Plain(value.to_string())
    }
}

impl Text {
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Joined(items.into_iter().flat_map(|it| [", ".into(), it.into()]).skip(1).collect())
    }

    pub fn render(&self, mode: Mode) -> String {
        let mut fragments = Vec::new();
        self.collect_fragments(mode.version(), &mut fragments);
        fragments.retain(|it| !it.is_empty());
        let is_translated = matches!(self, Self::Translated(..));
        if mode == Mode::Paper && is_translated && fragments.len() > PAPER_FRAGMENTS {
            fragments.splice(PAPER_FRAGMENTS.., ["..."]);
        }
        fragments.concat()
    }

    fn collect_fragments<'a>(&'a self, version: Version, fragments: &mut Vec<&'a str>) {
        match self {
            Self::Plain(text) => fragments.push(text),
            Self::Joined(parts) => {
                parts.iter().for_each(|part| part.collect_fragments(version, fragments));
            }
            Self::Translated(key, arguments) => {
                // Like the game, this shows a key that has no translation.
                let template = TEMPLATES[version as usize].get(key).map_or(*key, String::as_str);
                let mut arguments = arguments.iter();
                for literal in template.split("%s") {
                    fragments.push(literal);
                    if let Some(argument) = arguments.next() {
                        argument.collect_fragments(version, fragments);
                    }
                }
            }
        }
    }
}
