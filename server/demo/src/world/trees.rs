//! Woods of oak and birch, and flowers between them.

use anyhow::Result;
use simulator::{Level, Pos};

use super::noise::{random_at, smooth_at};
use super::terrain::{distance_to_road, ground_height, is_grassy};
use super::village;

/// Each square of this side has at most one tree, so that no crown replaces another's trunk.
const PLOT_SIDE: i32 = 6;
const CROWN_RADIUS: i32 = 2;
const FLOWERS: [&str; 4] = ["poppy", "dandelion", "cornflower", "short_grass"];

/// Plants the land within `radius` blocks of the origin, but for the village and the roads.
pub fn plant(level: &mut Level, radius: i32) -> Result<()> {
    let corners = || (CROWN_RADIUS - radius..radius - PLOT_SIDE).step_by(PLOT_SIDE as usize);
    for (west, north) in corners().flat_map(|x| corners().map(move |z| (x, z))) {
        let pick =
            |purpose, choices: i32| (random_at(purpose, west, north) * choices as f64) as i32;
        let (x, z) = (west + pick("tree x", 4), north + pick("tree z", 4));
        let ground = ground_height(x, z);
        let is_in_village = x.abs().max(z.abs()) <= village::RADIUS + CROWN_RADIUS;
        if is_in_village || distance_to_road(x, z) <= CROWN_RADIUS + 1 || !is_grassy(ground) {
            continue;
        }
        if random_at("tree", x, z) < smooth_at("woods", x, z, 40) {
            let wood = if smooth_at("birches", x, z, 30) > 0.6 { "birch" } else { "oak" };
            grow_tree(level, [x, ground + 1, z], wood, 4 + pick("tree height", 3))?;
        } else {
            let flower = FLOWERS[pick("flower", FLOWERS.len() as i32) as usize];
            level.set_without_updates([x, ground + 1, z], flower)?;
        }
    }
    Ok(())
}

fn grow_tree(level: &mut Level, [x, y, z]: Pos, wood: &str, height: i32) -> Result<()> {
    let top = y + height - 1;
    for y in y..=top {
        level.set_without_updates([x, y, z], &format!("{wood}_log"))?;
    }
    for (dy, radius) in [(-2, CROWN_RADIUS), (-1, CROWN_RADIUS), (0, 1), (1, 1)] {
        for (dx, dz) in (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dz| (dx, dz)))
        {
            let pos = [x + dx, top + dy, z + dz];
            let is_corner = dx.abs() == radius && dz.abs() == radius;
            if !is_corner && level.block(pos).is_air() {
                // Leaves without their distance from the trunk would decay.
                let distance = dx.abs() + dz.abs() + dy.max(0);
                level.set_without_updates(pos, &format!("{wood}_leaves[distance={distance}]"))?;
            }
        }
    }
    Ok(())
}
