//! Finds items, blocks, entities, signs and crowded chunks in saved regions.

mod finding;
mod words;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use model::{
    BlockBox, BlockPos, DimensionId, Hit, Result, SavedPlayer, SearchResults, SearchTerm,
    WORLD_RADIUS, counted,
};

use self::finding::find_items;
use self::words::Words;
use crate::chunk::Chunk;
use crate::palette::Palette;
use crate::region::RegionPos;
use crate::{ChunkPos, Dimension, Pattern, Unknown, entity};

/// The places with the most are listed, and the rest only counted.
const MAX_HITS: usize = 500;
const MAX_CROWDED: usize = 30;

enum Wanted {
    Item(Words),
    Block(Pattern),
    Entity(Words),
    Sign(Words),
    Crowded,
}

/// One search, which is given regions and players one after another.
pub struct Search {
    wanted: Wanted,
    area: BlockBox,
    results: SearchResults,
}

/// What is found in one chunk: where, what, in what, and how many.
type Finds = Vec<(BlockPos, String, String, i64)>;

impl Search {
    /// Without an `area`, it searches everywhere.
    pub fn new(term: &SearchTerm, area: Option<BlockBox>) -> Result<Self> {
        let wanted = match term {
            SearchTerm::Item(text) => Wanted::Item(text.parse()?),
            SearchTerm::Block(text) => Wanted::Block(
                text.trim()
                    .replace(' ', "_")
                    .replace("_|", "|")
                    .replace("|_", "|")
                    .replace(",_", ",")
                    .parse()?,
            ),
            SearchTerm::Entity(text) => Wanted::Entity(text.parse()?),
            SearchTerm::Sign(text) => Wanted::Sign(text.parse()?),
            SearchTerm::Crowded => Wanted::Crowded,
        };
        let origin = BlockPos { x: 0, y: 0, z: 0 };
        let area = area.unwrap_or(BlockBox::between(origin, origin).grown([WORLD_RADIUS; 3]));
        Ok(Self {
            wanted,
            area,
            results: SearchResults { term: term.to_string(), ..SearchResults::default() },
        })
    }

    /// The regions of a dimension that it has to look at.
    pub fn regions(&self, dimension: &Dimension) -> Result<Vec<RegionPos>, Unknown> {
        let all = [dimension.blocks().list()?, dimension.entities().list()?].concat();
        let mut regions: Vec<_> =
            all.into_iter().map(|it| it.0).filter(|it| it.meets(self.area)).collect();
        regions.sort_unstable_by_key(|it| (it.x.abs().max(it.z.abs()), *it));
        regions.dedup();
        Ok(regions)
    }

    /// Looks through one region.
    pub fn add_region(&mut self, id: &DimensionId, dimension: &Dimension, region: RegionPos) {
        let (mut palette, mut by_chunk) = (Palette::default(), BTreeMap::<_, Finds>::new());
        let blocks =
            (!matches!(self.wanted, Wanted::Entity(_))).then(|| (dimension.blocks(), true));
        let entities = (!matches!(self.wanted, Wanted::Block(_) | Wanted::Sign(_)))
            .then(|| (dimension.entities(), false));
        for (mut regions, has_blocks) in blocks.into_iter().chain(entities) {
            let chunks =
                regions.chunks(region).inspect_err(|why| self.note_unknown(region.chunk(0), why));
            let area = self.area;
            for pos in chunks.unwrap_or_default().into_iter().filter(|pos| pos.meets(area)) {
                let search = |nbt: &[u8]| match has_blocks {
                    true => self.among_blocks(&Chunk::open(nbt, pos)?, pos, &mut palette),
                    false => Ok(self.among_entities(&entity::decode(nbt, pos)?)),
                };
                match regions.read(pos, search) {
                    Ok((finds, written)) => {
                        self.results.saved_at = self.results.saved_at.max(Some(written));
                        by_chunk.entry(pos).or_default().extend(finds);
                    }
                    Err(Unknown::Absent | Unknown::Unfinished) => {}
                    Err(why) => self.note_unknown(pos, &why),
                }
            }
        }
        by_chunk.into_values().for_each(|finds| self.add_finds(id, finds, None));
    }

    /// Looks through what a player carries.
    pub fn add_player(&mut self, name: &str, player: &SavedPlayer) {
        let Wanted::Item(words) = &self.wanted else { return };
        let pos = BlockPos::containing(player.position);
        let mut finds = Finds::new();
        let own = [
            ("inventory", &player.inventory),
            ("equipment", &player.equipment),
            ("ender chest", &player.ender_chest),
        ];
        for (part, stacks) in
            own.into_iter().chain(player.mod_slots.iter().map(|it| (&*it.name, &it.items)))
        {
            find_items(words, stacks, pos, &format!("{name}'s {part}"), &mut finds);
        }
        if self.area.holds(pos) {
            self.add_finds(
                &player.dimension.parse().unwrap_or_else(|_| DimensionId::overworld()),
                finds,
                Some(name),
            );
        }
    }

    /// What has been found so far, the places with the most first.
    pub fn results(&mut self) -> SearchResults {
        self.keep_largest();
        self.results.clone()
    }

    fn keep_largest(&mut self) {
        self.results.hits.sort_by_key(|hit| Reverse(hit.count));
        self.results.hits.truncate(if matches!(self.wanted, Wanted::Crowded) {
            MAX_CROWDED
        } else {
            MAX_HITS
        });
    }

    fn note_unknown(&mut self, chunk: ChunkPos, why: &Unknown) {
        self.results.unknown_chunks.add(chunk.corner(0), 1, format!("the chunk {why}"));
    }

    /// Finds of the same thing in the same holder make one hit. So does all of a crowded chunk.
    fn add_finds(&mut self, dimension: &DimensionId, finds: Finds, player: Option<&str>) {
        let mut merged = BTreeMap::<_, (BlockPos, i64)>::new();
        let is_by_chunk = !matches!(self.wanted, Wanted::Item(_) | Wanted::Sign(_));
        for (pos, what, holder, count) in finds {
            merged.entry((what, holder, (!is_by_chunk).then_some(pos))).or_insert((pos, 0)).1 +=
                count;
        }
        let hit = |((what, holder, _), (pos, count))| Hit {
            dimension: dimension.clone(),
            pos,
            what,
            holder,
            count,
            player: player.map(str::to_owned),
            is_loaded: None,
        };
        let mut hits: Vec<Hit> = merged.into_iter().map(hit).collect();
        if matches!(self.wanted, Wanted::Crowded) {
            hits.sort_by_key(|hit| Reverse(hit.count));
            let what = hits
                .iter()
                .map(|hit| counted(hit.count as usize, &hit.what).replace("entitys", "entities"));
            let (what, count) =
                (what.collect::<Vec<_>>().join(", "), hits.iter().map(|hit| hit.count).sum());
            hits = hits
                .into_iter()
                .next()
                .map(|most| Hit { what, count, ..most })
                .into_iter()
                .collect();
        }
        self.results.total += hits.iter().map(|hit| hit.count).sum::<i64>();
        self.results.places += hits.len();
        self.results.hits.extend(hits);
        if self.results.hits.len() > 2 * MAX_HITS {
            self.keep_largest();
        }
    }
}
