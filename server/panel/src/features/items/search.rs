//! Finds items by what people type.

use model::Item;

/// An item, with the forms of its name and id that queries are compared with.
pub(super) struct Entry {
    pub item: Item,
    name: String,
    id: String,
    path: String,
}

/// How well an item matches. The best is first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Exact,
    WholeWords,
    WordStarts,
    Anywhere,
    /// Misspelt. Of these, the shortest name has the least that was not asked for.
    Nearly(usize),
}

/// Lower-case words with single spaces, so that `Diamond  Sword` and `diamond_sword` are the same.
fn normalise(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    words.join(" ")
}

/// The entries that match, best first. Misspellings count only when nothing else does.
pub(super) fn search<'a>(
    entries: impl Iterator<Item = &'a Entry> + Clone,
    query: &str,
) -> Vec<&'a Item> {
    if query.trim().is_empty() {
        return entries.map(|entry| &entry.item).collect();
    }
    // Every vanilla id holds "mine" and "craft", so only a query with a colon sees that namespace.
    let query = Query { words: normalise(query), has_colon: query.contains(':') };
    let ranked = |rank: fn(&Query, &Entry) -> Option<Match>| -> Vec<_> {
        entries.clone().filter_map(|entry| Some((rank(&query, entry)?, &entry.item))).collect()
    };
    let mut matches = Some(ranked(Query::rank))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| ranked(Query::rank_misspelt));
    matches.sort_by(|(a, _), (b, _)| a.cmp(b));
    matches.into_iter().map(|(_, item)| item).collect()
}

impl Entry {
    pub fn new(item: Item) -> Self {
        Self {
            name: normalise(&item.name),
            id: normalise(item.id.as_str()),
            path: normalise(item.id.parts().1),
            item,
        }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == normalise(name)
    }
}

struct Query {
    words: String,
    has_colon: bool,
}

impl Query {
    fn rank(&self, entry: &Entry) -> Option<Match> {
        if !self.all_words(entry, |word, wanted| word.contains(wanted)) {
            None
        } else if [&entry.name, &entry.path, &entry.id].contains(&&self.words) {
            Some(Match::Exact)
        } else if self.all_words(entry, |word, wanted| word == wanted) {
            Some(Match::WholeWords)
        } else if self.all_words(entry, |word, wanted| word.starts_with(wanted)) {
            Some(Match::WordStarts)
        } else {
            Some(Match::Anywhere)
        }
    }

    fn rank_misspelt(&self, entry: &Entry) -> Option<Match> {
        let is_close = |word: &str, wanted: &str| {
            let slips = (wanted.len() / 4).min(2);
            word.starts_with(wanted)
                || word.len().abs_diff(wanted.len()) <= slips
                    && strsim::osa_distance(word, wanted) <= slips
        };
        self.all_words(entry, is_close).then_some(Match::Nearly(entry.name.len()))
    }

    /// Whether each word of the query `fits` some word of the entry.
    fn all_words(&self, entry: &Entry, fits: fn(&str, &str) -> bool) -> bool {
        let sees_namespace = self.has_colon || !entry.id.starts_with("minecraft ");
        let texts = [&entry.name, if sees_namespace { &entry.id } else { &entry.path }];
        let own_words = || texts.iter().flat_map(|text| text.split(' '));
        !self.words.is_empty()
            && self.words.split(' ').all(|wanted| own_words().any(|word| fits(word, wanted)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::items::catalog::{Catalog, Sources};

    fn ids(query: &str) -> Vec<String> {
        let catalog = Catalog::build(&Sources::default()).unwrap();
        search(catalog.entries.iter(), query).iter().map(|item| item.id.to_string()).collect()
    }

    #[test]
    fn a_name_is_found_however_it_is_typed() {
        for query in [
            "diamond sword",
            " Sword  DIAMOND ",
            "diamond_sword",
            "minecraft:diamond_sw",
            "dimond swrod",
        ] {
            assert_eq!(ids(query), ["minecraft:diamond_sword"], "{query}");
        }
        assert_eq!(ids("rabbits foot"), ["minecraft:rabbit_foot"]);
        assert_eq!(ids("computercraft:").len(), 22);
    }

    #[test]
    fn the_exact_match_comes_first_even_misspelt() {
        assert_eq!([&ids("diamond")[0], &ids("daimond")[0]], ["minecraft:diamond"; 2]);
        assert_eq!(ids("computer")[0], "computercraft:computer_normal");
    }

    #[test]
    fn the_vanilla_namespace_and_bare_punctuation_match_nothing() {
        assert!(ids("mine").iter().all(|id| id["minecraft".len()..].contains("mine")));
        assert_eq!(ids("%"), [""; 0]);
    }
}
