//! Finds out which block is at a position, by trying the likely ones first.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use model::{BlockPos, BlockState, Result};

use super::chain::{Chain, Game};
use super::search::Search;
use crate::{Sample, table};

/// What blocks become without anyone building.
const COMMON_IDS: [&str; 7] =
    ["air", "moving_piston", "piston_head", "water", "redstone_block", "cave_air", "snow"];

/// The properties that a signal changes, which are tried before the others.
pub(super) const SIGNAL_PROPERTIES: [&str; 8] =
    ["powered", "power", "extended", "triggered", "lit", "open", "enabled", "locked"];

/// About as many whole states as two commands hold.
const MAX_LIKELY_STATES: usize = 32;
const MAX_RECENT_STATES: usize = 10;

/// Trying every block of the game takes some 35 commands, and does not find a mod's.
const MAX_FRUITLESS_SEARCHES: usize = 8;

/// A block can change while it is being named. Only one attempt tries every block in vain.
const ATTEMPTS: usize = 4;

pub(super) struct Namer {
    data_version: i32,
    /// One state of each block that is in the box. Only it tells the properties of a mod's block.
    examples: BTreeMap<String, Arc<BlockState>>,
    /// The values that each property has been seen with, on any block.
    seen_values: BTreeMap<String, Vec<String>>,
    /// The states that were named last, the newest first.
    recent: VecDeque<Arc<BlockState>>,
    /// What each state turned into the last time. Circuits repeat themselves.
    successors: HashMap<Arc<BlockState>, Arc<BlockState>>,
    /// The guesses that this game cannot parse.
    not_understood: HashSet<BlockState>,
    /// Where every block of the game has been tried in vain.
    searched_in_vain: HashSet<BlockPos>,
}

fn bare(id: String) -> BlockState {
    BlockState { id, properties: Default::default() }
}

fn with(state: &BlockState, property: &str, value: &str) -> BlockState {
    let mut state = state.clone();
    state.properties.insert(property.into(), value.into());
    state
}

impl Namer {
    pub fn new(saved: &Sample, data_version: i32) -> Self {
        let (examples, seen_values, recent, successors, not_understood, searched_in_vain) =
            Default::default();
        let mut namer = Self {
            data_version,
            examples,
            seen_values,
            recent,
            successors,
            not_understood,
            searched_in_vain,
        };
        saved.cells().for_each(|(state, _)| namer.add_example(&state));
        namer
    }

    pub fn add_example(&mut self, state: &Arc<BlockState>) {
        self.examples.entry(state.id.clone()).or_insert_with(|| state.clone());
        for (name, value) in state.properties.iter() {
            let values = self.seen_values.entry(name.to_string()).or_default();
            if !values.iter().any(|it| it == value) {
                values.push(value.to_string());
            }
        }
    }

    pub fn example_of(&self, id: &str) -> Option<&BlockState> {
        self.examples.get(id).map(Arc::as_ref)
    }

    /// Makes `state` one of the first to be tried.
    pub fn add_recent(&mut self, state: &Arc<BlockState>) {
        self.recent.retain(|it| it != state);
        self.recent.truncate(MAX_RECENT_STATES - 1);
        self.recent.push_front(state.clone());
    }

    /// The state that the game has confirmed for `pos`, where `old` was, if one could be found.
    pub fn name(
        &mut self,
        game: &mut dyn Game,
        empty: &Chain,
        pos: BlockPos,
        old: &Arc<BlockState>,
    ) -> Result<Option<Arc<BlockState>>> {
        let mut not_understood = std::mem::take(&mut self.not_understood);
        let found =
            self.search(&mut Search { game, empty, pos, not_understood: &mut not_understood }, old);
        self.not_understood = not_understood;
        let Some(state) = found?.map(Arc::new) else { return Ok(None) };
        self.searched_in_vain.remove(&pos);
        self.add_recent(&state);
        if state != *old {
            self.successors.insert(old.clone(), state.clone());
        }
        Ok(Some(state))
    }

    fn search(&mut self, search: &mut Search<'_>, old: &BlockState) -> Result<Option<BlockState>> {
        for _ in 0..ATTEMPTS {
            if let Some(state) = search.find(self.likely_states(old))? {
                return Ok(Some(state));
            }
            let Some(block) = self.find_id(search, old)? else { continue };
            if let Some(state) = self.find_properties(search, block, old)? {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }

    /// What `old` became before, what it is with one property changed, and what was found nearby.
    fn likely_states(&self, old: &BlockState) -> Vec<BlockState> {
        let mut properties = self.properties(&old.id, old);
        let rank = |name: &str| SIGNAL_PROPERTIES.iter().position(|&it| it == name);
        properties.retain(|(name, _)| rank(name).is_some() && old.get(name).is_some());
        properties.sort_by_key(|(name, _)| rank(name));
        let variants = properties
            .iter()
            .flat_map(|(name, values)| values.iter().map(|value| with(old, name, value)))
            .filter(|state| state != old);
        let copy = |state: &Arc<BlockState>| BlockState::clone(state);
        let likely = self.successors.get(old).map(copy).into_iter().chain(variants);
        likely.chain(self.recent.iter().map(copy)).take(MAX_LIKELY_STATES).collect()
    }

    fn find_id(&mut self, search: &mut Search<'_>, old: &BlockState) -> Result<Option<BlockState>> {
        let common = COMMON_IDS.map(|name| format!("minecraft:{name}"));
        let nearby =
            [old.id.clone()].into_iter().chain(common).chain(self.examples.keys().cloned());
        if let Some(block) = search.find(nearby.map(bare).collect())? {
            return Ok(Some(block));
        }
        if self.searched_in_vain.len() == MAX_FRUITLESS_SEARCHES
            || self.searched_in_vain.contains(&search.pos)
        {
            return Ok(None);
        }
        // Those just tried come again, since the block may have become one of them meanwhile.
        let found = search.find(table::ids_in(self.data_version).map(bare).collect())?;
        if found.is_none() && !search.game.is_exhausted() {
            self.searched_in_vain.insert(search.pos);
        }
        Ok(found)
    }

    /// Tries the values of one property at a time, and then has the game confirm them together.
    fn find_properties(
        &self,
        search: &mut Search<'_>,
        block: BlockState,
        old: &BlockState,
    ) -> Result<Option<BlockState>> {
        let mut state = block.clone();
        for (name, mut values) in self.properties(&block.id, old) {
            values.sort_by_key(|value| old.get(&name) != Some(value));
            let guesses: Vec<_> = values.iter().map(|value| with(&block, &name, value)).collect();
            match search.find(guesses.clone())? {
                Some(found) => state.properties.extend(found.properties),
                // This version of the block does not have the property.
                None if guesses.iter().all(|it| search.not_understood.contains(it)) => {}
                None => return Ok(None),
            }
        }
        match state.properties.len() {
            0 | 1 => Ok(Some(state)),
            _ => search.find(vec![state]),
        }
    }

    /// The properties of a block, each with the values to try.
    fn properties(&self, id: &str, old: &BlockState) -> Vec<(String, Vec<String>)> {
        let listed =
            table::properties_in(id, self.data_version).into_iter().flat_map(|it| it.iter());
        let mut properties: BTreeMap<String, Vec<String>> = listed
            .map(|(name, values)| (name.to_owned(), values.map(Into::into).collect()))
            .collect();
        let examples = self.example_of(id).into_iter().chain(Some(old).filter(|it| it.id == id));
        for (name, value) in examples.flat_map(|it| it.properties.iter()) {
            properties.entry(name.to_string()).or_insert_with(|| self.values_like(name, value));
        }
        properties.into_iter().collect()
    }

    /// The values that a mod's property may have, going by one that it has.
    fn values_like(&self, name: &str, value: &str) -> Vec<String> {
        let usual = match value {
            "true" | "false" => "true false",
            "x" | "y" | "z" => "x y z",
            "north" | "south" | "east" | "west" | "up" | "down" => "north south east west up down",
            _ if value.parse::<u8>().is_ok() => "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
            _ => value,
        };
        let seen = self.seen_values.get(name).into_iter().flatten().cloned();
        usual.split(' ').map(Into::into).chain(seen).collect()
    }
}
