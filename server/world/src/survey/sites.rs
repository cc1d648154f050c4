//! Finds where a building would take the least digging, near the centre.

use model::{BlockBox, BlockPos};

use super::Question;
use super::ground::{Cover, Ground};

const MAX_SITES: usize = 3;

/// A site that is one block more uneven on average counts as this much farther away.
const BLOCKS_PER_UNEVENNESS: f64 = 40.0;

/// A column under a tree counts as this uneven.
const TREE_COST: i32 = 2;

struct Site {
    /// One block high, where its floor goes.
    floor: BlockBox,
    lowest: i32,
    highest: i32,
    under_trees: usize,
    cost: f64,
}

pub(super) fn describe(ground: &Ground<'_>, question: &Question, size: [u8; 2]) -> String {
    let mut sites: Vec<_> = ground
        .places()
        .filter_map(|corner| site(ground, question, corner, size.map(i32::from)))
        .collect();
    sites.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut best: Vec<Site> = Vec::new();
    for site in sites {
        if best.len() < MAX_SITES && !best.iter().any(|it| it.floor.shares_column_with(site.floor))
        {
            best.push(site);
        }
    }
    let [width, length] = size;
    if best.is_empty() {
        let within = if question.bounds.is_some() { " within your bounds" } else { "" };
        return format!(
            "There is no dry, free site of {width}x{length} here{within}. Try a larger radius, or another place."
        );
    }
    let line = |site: &Site| {
        let BlockBox { min, max } = site.floor;
        let slope = if site.lowest == site.highest {
            "flat".to_owned()
        } else {
            format!("ground from y {} to {}", site.lowest, site.highest)
        };
        let trees = if site.under_trees == 0 {
            String::new()
        } else {
            format!(", {} columns under trees", site.under_trees)
        };
        format!(
            "\n[{},{},{}] to [{},{},{}], {slope}{trees}",
            min.x, min.y, min.z, max.x, max.y, max.z
        )
    };
    format!(
        "Sites of {width}x{length}, best first. Their y is where the floor goes:{}",
        best.iter().map(line).collect::<String>()
    )
}

fn site(
    ground: &Ground<'_>,
    question: &Question,
    (x, z): (i32, i32),
    [width, length]: [i32; 2],
) -> Option<Site> {
    ground.at(x + width - 1, z + length - 1)?;
    let places = (z..z + length).flat_map(|z| (x..x + width).map(move |x| (x, z)));
    let free = |(x, z)| ground.at(x, z).filter(|it| matches!(it.cover, Cover::Open | Cover::Tree));
    let mut columns: Vec<_> = places.map(free).collect::<Option<_>>()?;
    let middle = columns.len() / 2;
    let y = columns.select_nth_unstable_by_key(middle, |it| it.y).1.y;
    // On a plot that starts just above the ground, the floor goes on top of that.
    let floor_y = y + i32::from(question.bounds.is_some_and(|it| it.min.y == y + 1));
    let floor = BlockBox::between(
        BlockPos { x, y: floor_y, z },
        BlockPos { x: x + width - 1, y: floor_y, z: z + length - 1 },
    );

    let centre = BlockBox::between(question.centre, question.centre);
    let buries_player = question.facing.is_some() && floor.shares_column_with(centre.grown([1; 3]));
    if buries_player
        || question.bounds.is_some_and(|it| !it.holds(floor.min) || !it.holds(floor.max))
    {
        return None;
    }
    let [east, _, south] = question.facing.map_or([0; 3], |it| it.offset());
    let ideal = question.centre.plus([east * (width / 2 + 3), 0, south * (length / 2 + 3)]);
    let distance = f64::from(x + width / 2 - ideal.x).hypot(f64::from(z + length / 2 - ideal.z));
    let under_trees = columns.iter().filter(|it| it.cover == Cover::Tree).count();
    let work =
        columns.iter().map(|it| (it.y - y).abs()).sum::<i32>() + TREE_COST * under_trees as i32;
    Some(Site {
        floor,
        lowest: columns.iter().map(|it| it.y).min()?,
        highest: columns.iter().map(|it| it.y).max()?,
        under_trees,
        cost: distance + BLOCKS_PER_UNEVENNESS * f64::from(work) / columns.len() as f64,
    })
}
