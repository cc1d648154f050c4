//! The tile that stands for an item.

use leptos::either::Either;
use leptos::prelude::*;
use model::GetIcon;
use model::action::route_path;

/// Mojang's icons cannot be shipped, so a tile takes the colour of what the item is made of.
fn dye_of(word: &str) -> Option<&'static str> {
    Some(match word {
        "diamond" | "cyan" | "prismarine" | "warped" | "ice" | "oxidized" | "weathered"
        | "sculk" => "cyan",
        "blue" | "lapis" | "water" | "tube" => "blue",
        "green" | "lime" | "emerald" | "leaves" | "sapling" | "grass" | "moss" | "mossy"
        | "slime" | "bamboo" | "kelp" | "cactus" | "seeds" | "fern" => "green",
        "yellow" | "gold" | "golden" | "sand" | "sandstone" | "honey" | "wheat" | "glowstone"
        | "birch" | "advanced" | "blaze" => "yellow",
        "orange" | "copper" | "acacia" | "pumpkin" | "lava" | "magma" | "torch" | "carrot"
        | "fire" | "terracotta" => "orange",
        "red" | "redstone" | "nether" | "netherrack" | "crimson" | "mangrove" | "brick"
        | "bricks" | "apple" | "tnt" | "granite" => "red",
        "pink" | "magenta" | "cherry" | "brain" => "pink",
        "purple" | "amethyst" | "purpur" | "ender" | "end" | "chorus" | "obsidian" | "shulker"
        | "potion" | "enchanted" => "purple",
        "brown" | "oak" | "spruce" | "jungle" | "wooden" | "leather" | "dirt" | "mud" | "chest"
        | "stick" | "book" | "pottery" => "brown",
        "white" | "iron" | "quartz" | "snow" | "bone" | "glass" | "diorite" | "paper"
        | "calcite" => "white",
        "black" | "netherite" | "blackstone" | "deepslate" | "coal" | "basalt" | "disc" => "black",
        _ => return None,
    })
}

/// An item's icon, or else a tile with its initials.
pub fn swatch(id: &str, name: &str, has_icon: bool) -> impl IntoView + use<> {
    if has_icon {
        let icon = route_path::<GetIcon, 1>([&id]);
        return Either::Left(view! { <img class="icon" src=icon alt="" loading="lazy" /> });
    }
    let dye = id.split([':', '_']).skip(1).find_map(dye_of).unwrap_or("grey");
    let mut words = name.split(' ').filter_map(|word| word.chars().next());
    let initials = [words.next(), words.next_back()].into_iter().flatten();
    let initials: String = initials.flat_map(char::to_uppercase).collect();
    Either::Right(view! { <span class=["swatch ", dye].concat() data-initials=initials></span> })
}
