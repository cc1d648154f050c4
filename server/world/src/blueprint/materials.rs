//! The items that a player needs to build a blueprint by hand.

use std::collections::BTreeMap;

use model::{BlockState, Material, SlotItem};

use super::Blueprint;
use crate::Sample;

/// Blocks that are placed with an item of another name. An empty one takes no item.
const PLACED_WITH: [(&str, &str); 38] = [
    ("redstone_wire", "redstone"),
    ("tripwire", "string"),
    ("water", "water_bucket"),
    ("bubble_column", "water_bucket"),
    ("lava", "lava_bucket"),
    ("powder_snow", "powder_snow_bucket"),
    ("water_cauldron", "cauldron"),
    ("lava_cauldron", "cauldron"),
    ("powder_snow_cauldron", "cauldron"),
    ("farmland", "dirt"),
    ("dirt_path", "dirt"),
    ("wheat", "wheat_seeds"),
    ("carrots", "carrot"),
    ("potatoes", "potato"),
    ("beetroots", "beetroot_seeds"),
    ("cocoa", "cocoa_beans"),
    ("melon_stem", "melon_seeds"),
    ("attached_melon_stem", "melon_seeds"),
    ("pumpkin_stem", "pumpkin_seeds"),
    ("attached_pumpkin_stem", "pumpkin_seeds"),
    ("torchflower_crop", "torchflower_seeds"),
    ("pitcher_crop", "pitcher_pod"),
    ("sweet_berry_bush", "sweet_berries"),
    ("cave_vines", "glow_berries"),
    ("cave_vines_plant", "glow_berries"),
    ("kelp_plant", "kelp"),
    ("twisting_vines_plant", "twisting_vines"),
    ("weeping_vines_plant", "weeping_vines"),
    ("bamboo_sapling", "bamboo"),
    ("big_dripleaf_stem", "big_dripleaf"),
    ("tall_seagrass", "seagrass"),
    ("frosted_ice", "ice"),
    ("piston_head", ""),
    ("moving_piston", ""),
    ("nether_portal", ""),
    ("end_portal", ""),
    ("fire", ""),
    ("soul_fire", ""),
];

/// Properties that say how many items one block is made of.
const AMOUNTS: [&str; 6] =
    ["candles", "pickles", "eggs", "layers", "flower_amount", "segment_amount"];

impl Blueprint {
    /// What it takes, the most needed first. With a `stock`, also what its containers lack.
    pub fn materials(&self, stock: Option<&Sample>) -> Vec<Material> {
        let mut needed = BTreeMap::<_, usize>::new();
        for (state, blocks) in self.count_states() {
            for item in items_for(state) {
                *needed.entry(item).or_default() += blocks * amount(state);
            }
        }
        let held = stock.map(items_in);
        let material = |(item, needed): (String, usize)| Material {
            missing: held
                .as_ref()
                .map(|held| needed.saturating_sub(held.get(&item).copied().unwrap_or(0))),
            item,
            needed,
        };
        let mut materials: Vec<_> =
            needed.into_iter().filter(|&(_, count)| count > 0).map(material).collect();
        materials.sort_by_key(|it| std::cmp::Reverse(it.needed));
        materials
    }
}

fn amount(state: &BlockState) -> usize {
    let is_flowing = matches!(state.name(), "water" | "lava")
        && state.get("level").is_some_and(|level| level != "0");
    if is_flowing || state.get("half") == Some("upper") || state.get("part") == Some("head") {
        return 0;
    }
    let counted = AMOUNTS.iter().find_map(|name| state.get(name)?.parse::<u8>().ok());
    counted.map_or(1 + usize::from(state.get("type") == Some("double")), usize::from)
}

fn items_for(state: &BlockState) -> Vec<String> {
    let Some(name) = state.id.strip_prefix("minecraft:") else { return vec![state.id.clone()] };
    let names = if let Some((_, item)) = PLACED_WITH.iter().find(|(block, _)| *block == name) {
        vec![item.to_string()]
    } else if let Some(plant) = name.strip_prefix("potted_") {
        vec!["flower_pot".to_owned(), plant.replace("azalea_bush", "azalea")]
    } else if let Some(candle) = name.strip_suffix("_cake") {
        vec!["cake".to_owned(), candle.to_owned()]
    } else {
        vec![name.replace("wall_", "")]
    };
    names
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(|name| format!("minecraft:{name}"))
        .collect()
}

/// What is in a shulker box in a chest counts too.
fn items_in(stock: &Sample) -> BTreeMap<String, usize> {
    let containers = stock.positions_with_data().filter_map(|pos| stock.data(pos).ok()?);
    let (mut pending, mut held): (Vec<SlotItem>, _) =
        (containers.flat_map(|data| data.stacks()).collect(), BTreeMap::new());
    while let Some(stack) = pending.pop() {
        *held.entry(stack.id).or_default() += usize::try_from(stack.count).unwrap_or(0);
        pending.extend(stack.contents);
    }
    held
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table;

    #[test]
    fn every_block_that_a_player_can_place_takes_items_that_exist() {
        let catalog: Vec<serde_json::Value> =
            serde_json::from_str(include_str!("../../../../assets/items.json")).unwrap();
        let items = table::ids_in(i32::MAX).flat_map(|id| items_for(&id.parse().unwrap()));
        let unknown: Vec<_> = items
            .filter(|item| !item.ends_with("air") && !catalog.iter().any(|it| it["id"] == **item))
            .collect();
        assert_eq!(unknown, ["minecraft:end_gateway"]);
    }
}
