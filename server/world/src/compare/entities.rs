//! Which entities of an earlier moment are gone.

use memchr::memmem::Finder;
use model::BlockBox;
use uuid::Uuid;

use crate::{ChunkPos, Dimension, Entity, Unknown, entity};

/// How an entity's own UUID begins in NBT: an array of four integers under that name.
const UUID_TAG: &[u8] = b"\x0b\x00\x04UUID\x00\x00\x00\x04";

/// The entities in `area` that someone would miss.
pub fn entities_in(dimension: &Dimension, area: BlockBox) -> Result<Vec<Entity>, Unknown> {
    let (mut regions, mut found) = (dimension.entities(), Vec::new());
    let is_missed = |it: &Entity| {
        it.is_restorable() || it.custom_name().is_some() || it.r#type.ends_with("_minecart")
    };
    for pos in ChunkPos::under(area) {
        match regions.read(pos, |nbt| entity::decode(nbt, pos)) {
            Ok((all, _)) => {
                found.extend(all.into_iter().filter(|it| area.holds(it.block()) && is_missed(it)))
            }
            Err(Unknown::Absent) => {}
            Err(why) => return Err(why),
        }
    }
    Ok(found)
}

/// Removes those of `entities` that are anywhere in `dimensions`, or in one of these players' files,
/// as a parrot on a shoulder or a horse under its rider is. It fails if any chunk cannot be read.
pub fn remove_living(
    entities: &mut Vec<Entity>,
    dimensions: &[Dimension],
    player_files: impl Iterator<Item = Vec<u8>>,
) -> Result<(), Unknown> {
    let tag = Finder::new(UUID_TAG);
    let remove_found = |entities: &mut Vec<Entity>, nbt: &[u8]| {
        for start in tag.find_iter(nbt).map(|at| at + UUID_TAG.len()) {
            let uuid = nbt[start..].first_chunk().map(|&bytes| Uuid::from_bytes(bytes).to_string());
            entities.retain(|entity| Some(&entity.uuid) != uuid.as_ref());
        }
    };
    for mut regions in dimensions.iter().map(Dimension::entities) {
        for (region, _) in regions.list()? {
            if entities.is_empty() {
                return Ok(());
            }
            for pos in regions.chunks(region)? {
                match regions.read(pos, |nbt| Ok(nbt.to_vec())) {
                    Ok((nbt, _)) => remove_found(entities, &nbt),
                    Err(Unknown::Absent) => {}
                    Err(why) => return Err(why),
                }
            }
        }
    }
    let mut nbt = Vec::new();
    for file in player_files.take(if entities.is_empty() { 0 } else { usize::MAX }) {
        // The game would not load a damaged file either.
        if crate::region::inflate(1, &file[..], &mut nbt).is_ok() {
            remove_found(entities, &nbt);
        }
    }
    Ok(())
}
