//! Picks out blocks by id and properties.

use std::str::FromStr;

use model::{BlockState, Error, Found, Result, quoted, split_properties};
use wildmatch::WildMatch;

use crate::Sample;

const MAX_PATTERN_BYTES: usize = 1000;

/// Such as `*_ore|repeater[powered=true]`. Without a namespace, an id matches in any.
#[derive(Debug, Clone)]
pub struct Pattern(Vec<Alternative>);

#[derive(Debug, Clone)]
struct Alternative {
    id: WildMatch,
    /// Air only matches when it is named, because `*` is used to ask for every block that is not
    /// air.
    takes_air: bool,
    properties: model::Properties,
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bad = || {
            Error::invalid(format!(
                "{} is not a pattern. Write it like lever, *_ore or repeater[powered=true], and \
                 join several with |. Tags and regular expressions are not known.",
                quoted(text)
            ))
        };
        let choice = |choice: &str| {
            let (id, properties) = split_properties(choice).map_err(|_| bad())?;
            let is_plain =
                id.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-/:*".contains(&it));
            if id.is_empty() || !is_plain || text.len() > MAX_PATTERN_BYTES {
                return Err(bad());
            }
            let id = if id.contains(':') { id.to_owned() } else { format!("*:{id}") };
            Ok(Alternative { id: WildMatch::new(&id), takes_air: id.ends_with(":air"), properties })
        };
        text.to_lowercase().split('|').map(choice).collect::<Result<_>>().map(Self)
    }
}

impl Pattern {
    /// Whether `state` is one of the blocks meant.
    pub fn matches(&self, state: &BlockState) -> bool {
        let plain_id = if state.is_air() { "minecraft:air" } else { &state.id };
        self.0.iter().any(|Alternative { id, takes_air, properties }| {
            id.matches(plain_id)
                && (*takes_air || !state.is_air())
                && properties.iter().all(|(name, value)| state.get(name) == Some(value))
        })
    }

    /// Counts the matches in `sample`, and lists the first `limit`.
    pub fn find(&self, sample: &Sample, limit: usize) -> Found {
        let mut found = Found::default();
        for (state, count) in sample.count_states().filter(|(state, _)| self.matches(state)) {
            *found.counts.entry(state.id.clone()).or_default() += count;
            found.total += count;
        }
        let first = sample.blocks_where(|state| self.matches(state)).take(limit.min(found.total));
        found.blocks = first.map(|(pos, it)| (it.id.clone(), pos, it.properties.clone())).collect();
        found
    }
}
