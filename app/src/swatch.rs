//! The tile that stands for an item.

use leptos::prelude::*;

/// Mojang's icons cannot be shipped, so a tile takes the colour of what the item is made of.
const MATERIALS: &[(&str, &str)] = &[
    ("cyan", "diamond cyan prismarine warped ice oxidized weathered sculk"),
    ("blue", "blue lapis water tube"),
    (
        "green",
        "green lime emerald leaves sapling grass moss mossy slime bamboo kelp cactus seeds fern",
    ),
    ("yellow", "yellow gold golden sand sandstone honey wheat glowstone birch advanced blaze"),
    ("orange", "orange copper acacia pumpkin lava magma torch carrot fire terracotta"),
    ("red", "red redstone nether netherrack crimson mangrove brick bricks apple tnt granite"),
    ("pink", "pink magenta cherry brain"),
    ("purple", "purple amethyst purpur ender end chorus obsidian shulker potion enchanted"),
    ("brown", "brown oak spruce jungle wooden leather dirt mud chest stick book pottery"),
    ("white", "white iron quartz snow bone glass diorite paper calcite"),
    ("black", "black netherite blackstone deepslate coal basalt disc"),
];

/// An item's icon, or else a tile with its initials.
pub fn swatch(id: &str, name: &str, has_icon: bool) -> AnyView {
    if has_icon {
        return view! { <img class="icon" src=format!("/api/icons/{id}") alt="" loading="lazy" /> }
            .into_any();
    }
    let of_word = |word| MATERIALS.iter().find(|(_, words)| words.split(' ').any(|it| it == word));
    let dye = id.split([':', '_']).skip(1).find_map(of_word).map_or("grey", |&(dye, _)| dye);
    let mut words = name.split(' ').filter_map(|word| word.chars().next());
    let initials: String = [words.next(), words.next_back()].into_iter().flatten().collect();
    view! { <span class=format!("swatch {dye}") data-initials=initials.to_uppercase()></span> }
        .into_any()
}
