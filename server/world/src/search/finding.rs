//! Looks through one chunk for what a search wants.

use memchr::memmem;
use model::{BlockBox, BlockPos, Result, SlotItem, title_case};

use super::words::Words;
use super::{Finds, Search, Wanted};
use crate::chunk::Chunk;
use crate::item::title_of;
use crate::nbt::{self, Cursor, STRING};
use crate::palette::{Cell, Palette};
use crate::{BlockData, ChunkPos, Entity, Pattern, Unknown};

impl Search {
    pub(super) fn among_blocks(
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

    pub(super) fn among_entities(&self, entities: &[Entity]) -> Finds {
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

pub(super) fn find_items(
    words: &Words,
    stacks: &[SlotItem],
    pos: BlockPos,
    holder: &str,
    finds: &mut Finds,
) {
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
