//! Describes the ground around a place in few words, for a model that is about to build there.

mod ground;
mod sites;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use model::{BlockBox, BlockPos, Facing};

use self::ground::{Column, Cover, Ground};
use crate::Sample;

/// The map has at most this many cells along each side, which keeps it under 1,000 tokens.
const MAX_CELLS: usize = 15;

const SURFACE_LETTERS: &str = "abcdefgh";
const MAX_BUILT_AREAS: usize = 8;

/// What to look for.
#[derive(Debug, Clone)]
pub struct Question {
    /// The middle of the sample.
    pub centre: BlockPos,
    /// The way that the player at the centre faces, if there is one.
    pub facing: Option<Facing>,
    /// Whether the ground is under a roof, as in the Nether.
    pub has_roof: bool,
    /// The x and z lengths of a site to find.
    pub size: Option<[u8; 2]>,
    /// The box that a site has to lie in.
    pub bounds: Option<BlockBox>,
}

/// A map of `sample`, what looks built in it, and the best sites.
pub fn describe(sample: &Sample, question: &Question) -> String {
    let ground = Ground::of(sample, question);
    let sites = question.size.map(|size| sites::describe(&ground, question, size));
    [map(&ground), built_areas(&ground)].into_iter().chain(sites).collect::<Vec<_>>().join("\n")
}

fn map(ground: &Ground<'_>) -> String {
    let (area, step) = (ground.area, ground.area.size()[0].div_ceil(MAX_CELLS));
    let starts = |min, max| (min..=max).step_by(step);
    let row = |z| {
        starts(area.min.x, area.max.x).map(|x| telling_column(ground, x, z, step as i32)).collect()
    };
    let rows: Vec<(_, Vec<_>)> = starts(area.min.z, area.max.z).map(|z| (z, row(z))).collect();

    let mut counts = BTreeMap::<_, usize>::new();
    for column in
        rows.iter().flat_map(|(_, row)| row).flatten().filter(|it| it.cover == Cover::Open)
    {
        *counts.entry(column.state.name()).or_default() += 1;
    }
    let mut surfaces: Vec<_> = counts.into_iter().collect();
    surfaces.sort_by_key(|&(_, count)| Reverse(count));
    let letters: Vec<_> =
        surfaces.iter().map(|&(name, _)| name).zip(SURFACE_LETTERS.chars()).collect();

    let cell = |column: &Option<Column<'_>>| {
        let Some(column) = column else { return "?".to_owned() };
        let letter = match column.cover {
            Cover::Open => letters
                .iter()
                .find(|(name, _)| *name == column.state.name())
                .map_or('o', |&(_, letter)| letter),
            Cover::Tree => 'T',
            Cover::Water => 'W',
            Cover::Lava => 'L',
            Cover::Built => 'B',
        };
        format!("{}{letter}", column.y)
    };
    let legend: String =
        letters.iter().map(|(name, letter)| format!("{letter} {name}, ")).collect();
    let xs: Vec<_> = starts(area.min.x, area.max.x).map(|x| x.to_string()).collect();
    let lines: Vec<_> = rows
        .iter()
        .map(|(z, row)| format!("z={z}: {}", row.iter().map(cell).collect::<Vec<_>>().join(" ")))
        .collect();
    format!(
        "The y of the top block, and what it is. North is up, and each cell is {step}x{step} blocks from its x and z. \
         {legend}o other, T under a tree, W water, L lava, B looks built, ? unknown or not within y {} to {}.\nx: {}\n{}",
        area.min.y,
        area.max.y,
        xs.join(" "),
        lines.join("\n")
    )
}

/// A fence or a pool of lava is thinner than a cell, and must show all the same.
fn telling_column<'a>(ground: &Ground<'a>, x: i32, z: i32, step: i32) -> Option<Column<'a>> {
    let mut all = (z..z + step).flat_map(|z| (x..x + step).filter_map(move |x| ground.at(x, z)));
    let middle =
        || ground.at((x + step / 2).min(ground.area.max.x), (z + step / 2).min(ground.area.max.z));
    all.find(|it| matches!(it.cover, Cover::Built | Cover::Lava)).or_else(middle)
}

fn built_areas(ground: &Ground<'_>) -> String {
    let top = |x, z| {
        ground.at(x, z).filter(|it| it.cover == Cover::Built).map(|it| BlockPos { x, y: it.y, z })
    };
    let mut left: BTreeSet<_> = ground.places().filter_map(|(x, z)| top(x, z)).collect();
    let mut areas = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut found, mut next) = (vec![first], 0);
        while let Some(&BlockPos { x, z, .. }) = found.get(next) {
            let near = (z - 2..=z + 2).flat_map(|z| (x - 2..=x + 2).filter_map(move |x| top(x, z)));
            found.extend(near.filter(|pos| left.remove(pos)));
            next += 1;
        }
        // A road's box can hold a whole village, so its block has to say what it is.
        let mut names: Vec<_> =
            found.iter().filter_map(|it| Some(ground.at(it.x, it.z)?.state.name())).collect();
        names.sort_unstable();
        let usual = names.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0]);
        areas.extend(BlockBox::around(found).zip(usual).map(|it| (Reverse(next), it)));
    }
    areas.sort_by_key(|&(size, _)| size);
    let describe = |(_, (BlockBox { min, max }, usual)): &(_, (BlockBox, &str))| {
        format!(
            "mostly {usual} at x {} to {}, z {} to {}, up to y {}",
            min.x, max.x, min.z, max.z, max.y
        )
    };
    let largest = areas.iter().take(MAX_BUILT_AREAS).map(describe).collect::<Vec<_>>().join("; ");
    match areas.len() {
        0 => "Nothing on the surface looks built.".to_owned(),
        1..=MAX_BUILT_AREAS => format!("Looks built: {largest}."),
        count => format!("Looks built: {largest}; and {} smaller.", count - MAX_BUILT_AREAS),
    }
}
