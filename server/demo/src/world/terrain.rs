//! The land: hills around a level village, a lake with beaches, two roads, and ores.

use std::ops::RangeInclusive;

use simulator::Layer;

use super::noise::{blend, ease, random_at, smooth_at};
use super::village::{FLOOR, RADIUS};

const BEDROCK: i32 = -64;
const SEA_LEVEL: i32 = 62;
/// Ground from here up is bare rock.
const TREE_LINE: i32 = 86;

/// The x and z of a hill's or a hollow's middle, its radius, and how far it raises the land.
const LANDMARKS: [(f64, f64, f64, f64); 3] =
    [(66.0, 12.0, 46.0, -24.0), (-58.0, -56.0, 44.0, 24.0), (-30.0, 72.0, 30.0, 12.0)];

/// Over so many blocks, the land slopes from the village's height to its own.
const VILLAGE_SLOPE: f64 = 16.0;

/// The roads cross at the origin, and reach this far along each axis. One ends as a pier.
pub const ROAD_LENGTH: i32 = 56;

/// Each ore, the share of columns that have it, and where it lies.
const ORES: [(&str, f64, RangeInclusive<i32>); 4] = [
    ("coal_ore", 0.08, 20..=44),
    ("iron_ore", 0.04, 2..=36),
    ("deepslate_redstone_ore", 0.02, -58..=-20),
    ("deepslate_diamond_ore", 0.004, -60..=-40),
];

/// The blocks of the column at `x` and `z`.
pub fn column(x: i32, z: i32) -> Vec<Layer> {
    let layer = |block, heights| Layer { block, heights };
    let ground = ground_height(x, z);
    let (soil, surface) = match ground {
        _ if is_grassy(ground) => ("dirt", "grass_block"),
        TREE_LINE.. => ("stone", "stone"),
        _ => ("sand", "sand"),
    };
    let mut layers = vec![
        layer("bedrock", BEDROCK..=BEDROCK),
        layer("deepslate", BEDROCK + 1..=-1),
        layer("stone", 0..=ground - 4),
        layer(soil, ground - 3..=ground - 1),
        layer(surface, ground..=ground),
        layer("water", ground + 1..=SEA_LEVEL),
    ];
    if distance_to_road(x, z) <= 1 {
        let (block, y) =
            if ground < SEA_LEVEL { ("oak_planks", SEA_LEVEL) } else { ("dirt_path", ground) };
        layers.push(layer(block, y..=y));
    }
    for (ore, share, heights) in ORES {
        let roll = random_at(ore, x, z) / share;
        if roll < 1.0 {
            let y = blend((*heights.start()).into(), (*heights.end()).into(), roll) as i32;
            layers.push(layer(ore, y..=y + 1));
        }
    }
    layers
}

/// The y of the highest block of land, which can be under water.
pub fn ground_height(x: i32, z: i32) -> i32 {
    let rolling = 61.0 + 14.0 * smooth_at("hills", x, z, 36) + 4.0 * smooth_at("bumps", x, z, 11);
    let raised = LANDMARKS.map(|(middle_x, middle_z, radius, rise)| {
        rise * ease(1.0 - (f64::from(x) - middle_x).hypot(f64::from(z) - middle_z) / radius)
    });
    let past_village = f64::from(x.saturating_abs().max(z.saturating_abs()) - RADIUS);
    let natural = rolling + raised.iter().sum::<f64>();
    blend((FLOOR - 1).into(), natural, ease(past_village / VILLAGE_SLOPE)).round() as i32
}

/// The y of the feet of someone who walks there.
pub fn walking_height(x: i32, z: i32) -> i32 {
    ground_height(x, z).max(SEA_LEVEL) + 1
}

/// Whether ground of this height is above the beach and below the rock.
pub fn is_grassy(ground: i32) -> bool {
    (SEA_LEVEL + 3..TREE_LINE).contains(&ground)
}

/// How many blocks it is to the middle of the nearest road.
pub fn distance_to_road(x: i32, z: i32) -> i32 {
    let (x, z) = (x.abs(), z.abs());
    x.min(z).max(x.max(z) - ROAD_LENGTH)
}
