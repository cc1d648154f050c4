//! What the chests hold.

use crate::item::Item;

pub const VAULT: &[Item] = &[
    Item::one("elytra").named("Spare Wings").enchanted(&[("unbreaking", 3), ("mending", 1)]),
    Item::one("netherite_sword").named("Last Word").enchanted(&[("sharpness", 5), ("looting", 3)]),
    Item::one("purple_shulker_box").named("End Trip").holding(&[
        Item::stack("firework_rocket", 64),
        Item::stack("ender_pearl", 16),
        Item::stack("golden_carrot", 48),
        Item::one("totem_of_undying"),
    ]),
    Item::stack("diamond", 23),
    Item::stack("emerald", 41),
    Item::stack("golden_apple", 5),
];

pub const PANTRY: &[Item] = &[
    Item::stack("bread", 64),
    Item::stack("wheat", 64),
    Item::stack("carrot", 37),
    Item::stack("cooked_salmon", 18),
    Item::one("cake").named("Do Not Eat"),
];

pub const SMITHY: &[Item] = &[
    Item::one("diamond_pickaxe").enchanted(&[("fortune", 3), ("efficiency", 4)]),
    Item::stack("iron_ingot", 52),
    Item::stack("coal", 64),
    Item::stack("raw_gold", 11),
    Item::stack("diamond", 2),
];

pub const LIBRARY: &[Item] =
    &[Item::stack("book", 24), Item::stack("paper", 60), Item::one("compass").named("Way Home")];

pub const CIRCUIT_PARTS: &[Item] = &[
    Item::stack("redstone", 64),
    Item::stack("repeater", 12),
    Item::stack("observer", 6),
    Item::stack("sticky_piston", 4),
    Item::one("lever").named("Spare Off Switch"),
];
