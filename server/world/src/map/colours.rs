//! The colours of blocks and biomes. Those of the game itself come from `minedmap-resource`.

use std::sync::{Arc, LazyLock};

use minedmap_resource::{
    BiomeTypes, BlockColor, BlockFlag, BlockTypes, Color, block_color, needs_biome,
};
use model::BlockState;

use crate::edit::support::is_attached;
use crate::region::Stamp;

static BLOCKS: LazyLock<BlockTypes> = LazyLock::new(BlockTypes::default);
static BIOMES: LazyLock<BiomeTypes> = LazyLock::new(BiomeTypes::default);

/// For a block of a mod whose jar gives no colour.
const NEUTRAL: Rgb = [140, 138, 132];

/// The library darkens a colour by its height, and leaves it whole at this one.
const UNSHADED_HEIGHT: f32 = 100.0;

pub(super) type Rgb = [u8; 3];

/// Gives the colour of a mod's block by its id.
pub type ColourLookup = Arc<dyn Fn(&str) -> Option<Rgb> + Send + Sync>;

/// The colours of mods' blocks.
#[derive(Clone, Default)]
pub struct ModColours {
    /// Changes with the mods.
    pub stamp: Stamp,
    /// Without it, all are neutral.
    pub lookup: Option<ColourLookup>,
}

/// Which colour of its biome a block is multiplied by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tint {
    None = 1,
    Grass,
    Foliage,
    Water,
}

/// How a block looks from above.
#[derive(Debug, Clone, Copy)]
pub(super) struct Look {
    pub colour: Rgb,
    pub tint: Tint,
}

fn rounded(colour: minedmap_resource::Colorf) -> Rgb {
    colour.to_array().map(|channel| channel.round() as u8)
}

/// Gives `None` for air, and for a block so small that the map shows what is under it.
pub(super) fn look(state: &BlockState, mods: &ModColours) -> Option<Look> {
    let Some(known) = BLOCKS.get(&state.id).map(|it| it.block_color) else {
        // The texture of a mod's leaves or grass is grey, and the mod's code gives its colour.
        let like = [("leaves", "oak_leaves"), ("grass_block", "grass_block")]
            .into_iter()
            .find(|it| state.name().ends_with(it.0));
        let colour = mods.lookup.as_ref().and_then(|colour_of| colour_of(&state.id));
        let is_grey = colour
            .is_none_or(|[red, green, blue]| red.abs_diff(green).max(green.abs_diff(blue)) < 12);
        return match like.filter(|_| is_grey) {
            Some((_, vanilla)) => look(&vanilla.parse().ok()?, mods),
            None => (!is_attached(state))
                .then_some(Look { colour: colour.unwrap_or(NEUTRAL), tint: Tint::None }),
        };
    };
    let tints = [
        (BlockFlag::Grass, Tint::Grass),
        (BlockFlag::Foliage, Tint::Foliage),
        (BlockFlag::Water, Tint::Water),
    ];
    let tint = tints.into_iter().find(|&(flag, _)| known.is(flag)).map_or(Tint::None, |it| it.1);
    let colour = if needs_biome(known) {
        known.color.0
    } else {
        rounded(block_color(known, None, UNSHADED_HEIGHT))
    };
    known.is(BlockFlag::Opaque).then_some(Look { colour, tint })
}

/// The colours of grass, foliage and water in a biome. A mod's biome gets those of the plains.
pub(super) fn tints(biome: &str) -> [Rgb; 3] {
    let biome = BIOMES.get(biome).unwrap_or(BIOMES.get_fallback());
    [BlockFlag::Grass, BlockFlag::Foliage, BlockFlag::Water].map(|flag| {
        let white = BlockColor { flags: flag.into(), color: Color([255; 3]) };
        rounded(block_color(white, Some(biome), UNSHADED_HEIGHT))
    })
}

/// The colour of one of the game's own blocks in the plains, if it has one from above.
pub(crate) fn plain_colour(state: &BlockState) -> Option<Rgb> {
    let known = BLOCKS.get(&state.id)?.block_color;
    known
        .is(BlockFlag::Opaque)
        .then(|| rounded(block_color(known, Some(BIOMES.get_fallback()), UNSHADED_HEIGHT)))
}
