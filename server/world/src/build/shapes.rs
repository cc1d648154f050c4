//! The positions of plain shapes. Each comes with whether it is the air inside a hollow one.

use model::{BlockBox, BlockPos, Shape};

use crate::edit::support::SIDES;

pub(super) fn line(from: BlockPos, to: BlockPos) -> Vec<(BlockPos, bool)> {
    let lengths = [to.x - from.x, to.y - from.y, to.z - from.z];
    let steps = lengths.iter().map(|it| it.abs()).fold(1, i32::max);
    let offset =
        |step| lengths.map(|length| (f64::from(length * step) / f64::from(steps)).round() as i32);
    (0..=steps).map(|step| (from.plus(offset(step)), false)).collect()
}

/// A box, its walls, or the cylinder or the sphere that fits into it.
pub(super) fn solid(shape: Shape, area: BlockBox, is_hollow: bool) -> Vec<(BlockPos, bool)> {
    let (min, size): ([i32; 3], _) = (area.min.into(), area.size());
    // From 0 in the middle of the box to 1 at its sides.
    let square = |pos: BlockPos, axis: usize| {
        (f64::from(2 * (<[i32; 3]>::from(pos)[axis] - min[axis]) + 1) / size[axis] as f64 - 1.0)
            .powi(2)
    };
    // Walls and cylinders go on upwards and downwards, so that a hollow one has no lid.
    let is_inside = |pos| match shape {
        Shape::Walls => square(pos, 0).max(square(pos, 2)) <= 1.0,
        Shape::Cylinder => square(pos, 0) + square(pos, 2) <= 1.0,
        Shape::Sphere => square(pos, 0) + square(pos, 1) + square(pos, 2) <= 1.0,
        _ => area.holds(pos),
    };
    let is_enclosed = |pos: BlockPos| SIDES.iter().all(|&(_, offset)| is_inside(pos.plus(offset)));
    let is_drawn = |&pos: &BlockPos| {
        is_inside(pos) && (shape != Shape::Walls || is_hollow || !is_enclosed(pos))
    };
    area.positions().filter(is_drawn).map(|pos| (pos, is_hollow && is_enclosed(pos))).collect()
}
