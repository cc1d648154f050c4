//! Finds items, blocks, entities, signs and crowded chunks in saved regions.

mod words;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use memchr::memmem;
use model::{
    BlockBox, BlockPos, DimensionId, Hit, Result, SavedPlayer, SearchResults, SearchTerm, SlotItem,
    WORLD_RADIUS, counted, title_case,
};

use self::words::Words;
use crate::chunk::Chunk;
use crate::item::title_of;
use crate::nbt::{self, Cursor, STRING};
use crate::palette::{Cell, Palette};
use crate::region::RegionPos;
use crate::{BlockData, ChunkPos, Dimension, Entity, Pattern, Unknown, entity};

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
        let [x, y, z] = player.position.map(|it| it.floor() as i32);
        let (Wanted::Item(words), pos) = (&self.wanted, BlockPos { x, y, z }) else { return };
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

    fn among_blocks(
        &self,
        chunk: &Chunk<'_>,
        pos: ChunkPos,
        palette: &mut Palette,
    ) -> Result<Finds, Unknown> {
        if let Wanted::Block(pattern) = &self.wanted {
            return find_blocks(pattern, chunk, pos, self.area, palette);
        }
        let mut finds = Finds::new();
        for (pos, compound) in chunk.block_entities(self.area)? {
            let holds = |text: &[u8]| memmem::find(compound, text).is_some();
            let (id, data) = (id_of(compound)?, || BlockData::decode(compound, chunk.data_version));
            match &self.wanted {
                // Every stack has a count.
                Wanted::Item(words) if holds(b"ount") => {
                    find_items(words, &data()?.stacks(), pos, &title_case(&id), &mut finds)
                }
                Wanted::Sign(words) if holds(b"front_text") || holds(b"Text1") => {
                    let text = data()?.sign_lines().join(" ");
                    finds.extend(
                        words
                            .are_in(&text)
                            .then(|| (pos, model::shortened(&text, 200), title_case(&id), 1)),
                    );
                }
                Wanted::Crowded => {
                    let kind = ["hopper", "spawner"].into_iter().find(|kind| id.ends_with(kind));
                    finds.extend(kind.map(|kind| (pos, kind.to_owned(), String::new(), 1)));
                }
                _ => {}
            }
        }
        Ok(finds)
    }

    fn among_entities(&self, entities: &[Entity]) -> Finds {
        let mut finds = Finds::new();
        for entity in entities.iter().filter(|it| self.area.holds(it.block())) {
            let (pos, is_dropped) = (entity.block(), entity.r#type == "minecraft:item");
            let one = |what: &str| (pos, what.to_owned(), String::new(), 1);
            match &self.wanted {
                Wanted::Item(words) if is_dropped => {
                    find_items(words, &entity.stacks(), pos, "a stack on the ground", &mut finds)
                }
                Wanted::Item(words) => {
                    find_items(words, &entity.stacks(), pos, &entity.title(), &mut finds)
                }
                Wanted::Entity(words)
                    if words.name(&entity.r#type)
                        || entity.custom_name().is_some_and(|it| words.are_in(&it)) =>
                {
                    finds.push(one(&entity.title()));
                }
                Wanted::Crowded => {
                    finds.push(one(if is_dropped { "dropped item" } else { "entity" }))
                }
                _ => {}
            }
        }
        finds
    }
}

fn id_of(compound: &[u8]) -> Result<String, Unknown> {
    let mut fields = Cursor::new(compound);
    while let Some(field) = fields.field()? {
        match field {
            (STRING, b"id") => return Ok(nbt::text(fields.string()?)?.into_owned()),
            (kind, _) => _ = fields.skip(kind)?,
        }
    }
    Ok("block".to_owned())
}

fn find_items(words: &Words, stacks: &[SlotItem], pos: BlockPos, holder: &str, finds: &mut Finds) {
    for stack in stacks {
        let is_named = stack.custom_name.as_ref().is_some_and(|name| words.are_in(name));
        if words.name(&stack.id)
            || is_named
            || stack
                .enchantments
                .iter()
                .any(|(id, level)| words.name(&format!("{id}_{level}")) || words.name(id))
        {
            finds.push((pos, title_of(stack), holder.to_owned(), stack.count));
        }
        if !stack.contents.is_empty() {
            find_items(
                words,
                &stack.contents,
                pos,
                &format!("{} in {holder}", title_of(stack)),
                finds,
            );
        }
    }
}

/// A section is only unpacked if its palette has a match.
fn find_blocks(
    pattern: &Pattern,
    chunk: &Chunk<'_>,
    pos: ChunkPos,
    area: BlockBox,
    palette: &mut Palette,
) -> Result<Finds, Unknown> {
    let mut finds = Finds::new();
    for section in
        chunk.sections.iter().filter(|it| (area.min.y >> 4..=area.max.y >> 4).contains(&it.y))
    {
        let mut matches = Vec::<(Cell, Option<BlockPos>, i64)>::new();
        let blocks = section.blocks(palette)?.map(|cell| {
            pattern.matches(palette.state(cell)).then(|| {
                matches.push((cell, None, 0));
                matches.len() - 1
            })
        });
        for (place, entry) in
            blocks.each_block().enumerate().take(if matches.is_empty() { 0 } else { usize::MAX })
        {
            if let Some(&Some(index)) = entry
                && area.holds(pos.block_at(section.y, place))
            {
                let (_, first, count) = &mut matches[index];
                first.get_or_insert(pos.block_at(section.y, place));
                *count += 1;
            }
        }
        let find = |(cell, first, count): (_, Option<_>, _)| {
            Some((first?, title_case(&palette.state(cell).id), String::new(), count))
        };
        finds.extend(matches.into_iter().filter_map(find));
    }
    Ok(finds)
}
