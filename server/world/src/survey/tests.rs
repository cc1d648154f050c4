use std::sync::Arc;

use super::*;

const STATES: [&str; 6] =
    ["air", "grass_block", "water", "oak_planks", "oak_leaves[persistent=false]", "short_grass"];

/// Ground up to y = 63, under whatever `other` gives.
fn survey(question: Question, other: impl Fn(BlockPos) -> Option<&'static str>) -> String {
    let state = |pos: BlockPos| other(pos).unwrap_or(STATES[usize::from(pos.y < 64)]);
    let palette = STATES.map(|state| Arc::new(state.parse().unwrap())).into();
    let area =
        BlockBox::between(BlockPos::ZERO.plus([-14, 56, -14]), BlockPos::ZERO.plus([14, 80, 14]));
    describe(
        &Sample::from_fn(area, palette, |pos| {
            STATES.iter().position(|it| *it == state(pos)).map_or(99, |it| it as u32)
        }),
        &question,
    )
}

fn question(facing: Option<Facing>) -> Question {
    Question {
        centre: BlockPos::ZERO.plus([0, 64, 0]),
        facing,
        has_roof: false,
        size: Some([5, 5]),
        bounds: None,
    }
}

fn best_site(text: &str) -> &str {
    text.lines().find(|line| line.starts_with('[')).unwrap_or_else(|| panic!("{text}"))
}

#[test]
fn the_map_shows_water_trees_buildings_and_what_is_unknown() {
    let text = survey(question(None), |BlockPos { x, y, z }| match (x, y, z) {
        (..-10, 63, _) => Some("water"),
        (-10..-6, 70, _) => Some("oak_leaves[persistent=false]"),
        (-6..0, 64, _) => Some("short_grass"),
        (4, 64..67, -14..-8) => Some("oak_planks"),
        (12.., _, _) => Some("unknown"),
        _ => None,
    });
    assert!(
        text.contains("z=-14: 63W 63W 63T 63T 63a 63a 63a 63a 63a 66B 63a 63a 63a ? ?\n"),
        "{text}"
    );
    assert!(
        text.contains("a grass_block")
            && text
                .contains("Looks built: mostly oak_planks at x 4 to 4, z -14 to -9, up to y 66."),
        "{text}"
    );
}

#[test]
fn the_best_site_on_a_plain_is_in_front_of_the_player() {
    assert_eq!(
        best_site(&survey(question(Some(Facing::East)), |_| None)),
        "[3,63,-2] to [7,63,2], flat"
    );
}

#[test]
fn a_site_avoids_water_buildings_and_slopes() {
    let text = survey(question(None), |BlockPos { x, y, z }| match (x, z) {
        (6..11, 6..11) => None,
        (..0, _) => (y == 63).then_some("water"),
        (_, ..0) => (y == 64).then_some("oak_planks"),
        _ => (y < 64 + (x + 2 * z) % 5).then_some("grass_block"),
    });
    assert_eq!(best_site(&text), "[6,63,6] to [10,63,10], flat");
}

#[test]
fn a_site_is_within_the_bounds() {
    let bounds = Some(BlockBox::between(
        BlockPos::ZERO.plus([-14, 0, 8]),
        BlockPos::ZERO.plus([-10, 99, 12]),
    ));
    assert_eq!(
        best_site(&survey(Question { bounds, ..question(None) }, |_| None)),
        "[-14,63,8] to [-10,63,12], flat"
    );
}

#[test]
fn the_floor_of_a_cave_is_the_ground_only_under_a_roof() {
    let roofed = |has_roof| {
        survey(Question { has_roof, ..question(None) }, |pos| (pos.y > 68).then_some("grass_block"))
    };
    assert!(roofed(false).contains("There is no dry, free site"));
    assert_eq!(best_site(&roofed(true)), "[-2,63,-2] to [2,63,2], flat");
}

#[test]
fn a_plot_that_starts_above_the_ground_has_its_floor_there() {
    let bounds =
        Some(BlockBox::between(BlockPos::ZERO.plus([6, 64, 6]), BlockPos::ZERO.plus([10, 99, 10])));
    assert_eq!(
        best_site(&survey(Question { bounds, ..question(None) }, |_| None)),
        "[6,64,6] to [10,64,10], flat"
    );
}
