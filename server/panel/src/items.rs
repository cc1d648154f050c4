//! The item catalog.

use model::{Error, Item, ItemPage, Permission, Result, SearchItems};

use crate::Action;
use crate::action::Permit;

/// Above the size of the catalog, so that one call can fetch all of it.
const MAX_LIMIT: usize = 5000;
const MAX_QUERY_BYTES: usize = 256;

pub(crate) struct Catalog(Vec<Entry>);

/// An item, with the forms of its name and id that queries are compared with.
struct Entry {
    item: Item,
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
}

/// Lower-case words with single spaces, so that `Diamond  Sword` and `diamond_sword` are the same.
fn normalise(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    words.join(" ")
}

impl Catalog {
    pub fn embedded() -> serde_json::Result<Self> {
        let items: Vec<Item> = serde_json::from_str(include_str!("../../../assets/items.json"))?;
        let entry = |item: Item| Entry {
            name: normalise(&item.name),
            id: normalise(item.id.as_str()),
            path: normalise(item.id.parts().1),
            item,
        };
        Ok(Self(items.into_iter().map(entry).collect()))
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|entry| entry.item.id.as_str())
    }

    fn search(&self, query: &str) -> Vec<&Item> {
        if query.trim().is_empty() {
            return self.0.iter().map(|entry| &entry.item).collect();
        }
        let words = normalise(query);
        // Every vanilla id holds "mine" and "craft", so only a query with a colon sees namespaces.
        let whole_ids = query.contains(':');
        let rank = |entry: &'_ Entry| entry.rank(&words, whole_ids);
        let mut matches: Vec<_> = self.0.iter().filter_map(|e| Some((rank(e)?, &e.item))).collect();
        matches.sort_by(|(a, _), (b, _)| a.cmp(b));
        matches.into_iter().map(|(_, item)| item).collect()
    }
}

impl Entry {
    fn rank(&self, query: &str, whole_ids: bool) -> Option<Match> {
        let has_mod_name = !self.id.starts_with("minecraft ");
        let texts = [&self.name, if whole_ids || has_mod_name { &self.id } else { &self.path }];
        let all_words = |fits: fn(&str, &str) -> bool| {
            let own_words = || texts.iter().flat_map(|text| text.split(' '));
            query.split(' ').all(|wanted| own_words().any(|word| fits(word, wanted)))
        };
        if query.is_empty() || !all_words(|word, wanted| word.contains(wanted)) {
            None
        } else if [&self.name, &self.path, &self.id].iter().any(|text| *text == query) {
            Some(Match::Exact)
        } else if all_words(|word, wanted| word == wanted) {
            Some(Match::WholeWords)
        } else if all_words(|word, wanted| word.starts_with(wanted)) {
            Some(Match::WordStarts)
        } else {
            Some(Match::Anywhere)
        }
    }
}

impl Action for SearchItems {
    type Output = ItemPage;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<ItemPage> {
        let limit = self.limit.unwrap_or(Self::DEFAULT_LIMIT);
        if limit > MAX_LIMIT || self.q.len() > MAX_QUERY_BYTES {
            return Err(Error::invalid(format!(
                "A search takes at most {MAX_QUERY_BYTES} bytes, and a limit of at most {MAX_LIMIT}."
            )));
        }
        let matches = panel.catalog.search(&self.q);
        let items =
            matches.iter().skip(self.offset).take(limit).map(|&item| item.clone()).collect();
        Ok(ItemPage { total: matches.len(), items })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(query: &str) -> Vec<String> {
        Catalog::embedded().unwrap().search(query).iter().map(|item| item.id.to_string()).collect()
    }

    #[test]
    fn the_catalog_has_every_item_but_air() {
        assert_eq!(ids("").len(), 1332 + 22);
        assert_eq!(ids("computercraft:").len(), 22);
    }

    #[test]
    fn a_name_is_found_however_it_is_typed() {
        for query in ["diamond sword", " Sword  DIAMOND ", "diamond_sword", "minecraft:diamond_sw"]
        {
            assert_eq!(ids(query), ["minecraft:diamond_sword"], "{query}");
        }
        assert_eq!(ids("rabbits foot"), ["minecraft:rabbit_foot"]);
    }

    #[test]
    fn the_exact_match_comes_first() {
        assert_eq!(ids("diamond")[0], "minecraft:diamond");
        assert_eq!(ids("computer")[0], "computercraft:computer_normal");
    }

    #[test]
    fn the_vanilla_namespace_and_bare_punctuation_match_nothing() {
        assert!(ids("mine").iter().all(|id| id["minecraft".len()..].contains("mine")));
        assert_eq!(ids("%"), [""; 0]);
    }
}
