//! Where a player can be put without coming to harm.

use model::{BlockPos, BlockState};

use crate::edit::support::{is_fluid, is_one_of};
use crate::{Sample, table};

const HARMFUL: &str = "lava fire campfire magma_block cactus sweet_berry_bush wither_rose powder_snow \
    pointed_dripstone cobweb portal end_gateway bubble_column pressure_plate tripwire";

/// Nobody can stand on these with their feet at a whole height, or for long.
const POOR_FLOORS: &str = "fence fence_gate wall big_dripleaf trapdoor door pane bars";

/// The place for a player's feet in `sample` that is nearest to `near`. Dry land is preferred to
/// the surface of water.
pub fn safe_spot(sample: &Sample, near: BlockPos) -> Option<BlockPos> {
    let block = |feet: BlockPos, up| {
        sample.block(feet.plus([0, up, 0])).filter(|it| !is_one_of(it, HARMFUL))
    };
    let is_open =
        |state: &BlockState| state.is_air() || table::is_passable(state) && !is_fluid(state);
    let rank = |feet: BlockPos| {
        let floor = block(feet, -1)?;
        let is_water = floor.name() == "water";
        let holds = is_water || !is_open(floor) && !is_one_of(floor, POOR_FLOORS);
        let distance = [feet.x - near.x, feet.y - near.y, feet.z - near.z]
            .map(|it| it * it)
            .iter()
            .sum::<i32>();
        (holds && is_open(block(feet, 0)?) && is_open(block(feet, 1)?))
            .then_some((is_water, distance, feet))
    };
    sample.area().positions().filter_map(rank).min().map(|(.., feet)| feet)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use model::BlockBox;

    use super::*;

    fn spot_over(floor: [&str; 3]) -> Option<i32> {
        let (near, far) = (BlockPos { x: 0, y: 0, z: 0 }, BlockPos { x: 2, y: 2, z: 0 });
        let palette =
            floor.into_iter().chain(["air"]).map(|it| Arc::new(it.parse().unwrap())).collect();
        let sample = Sample::from_fn(BlockBox::between(near, far), palette, |pos| {
            if pos.y == 0 { pos.x as u32 } else { 3 }
        });
        safe_spot(&sample, near).map(|feet| feet.x)
    }

    #[test]
    fn land_is_preferred_to_water_and_lava_is_never_chosen() {
        assert_eq!(spot_over(["lava", "water", "stone"]), Some(2));
        assert_eq!(spot_over(["lava", "water", "air"]), Some(1));
        assert_eq!(spot_over(["lava", "magma_block", "air"]), None);
    }
}
