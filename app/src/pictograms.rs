//! Our own pictures of items, by kind and material, since Mojang's cannot be shipped.

use std::collections::HashMap;
use std::sync::LazyLock;

/// A kind, the last words of the ids that are of it, and its layers on a 16 by 16 grid. A layer's
/// first letter is its colour: the `m`aterial's, a `l`ighter or a `d`arker one, `w`ood, or `g`lass.
const KINDS: &[(&str, &str, &[&str])] = &[
    ("block", "", &["lM8 1l7 3.5L8 8 1 4.5z", "mM1 4.5L8 8v7l-7-3.5z", "dM15 4.5L8 8v7l7-3.5z"]),
    (
        "slab",
        "slab",
        &["lM8 4.5L15 8l-7 3.5L1 8z", "mM1 8l7 3.5V15l-7-3.5z", "dM15 8l-7 3.5V15l7-3.5z"],
    ),
    (
        "plate",
        "carpet plate trapdoor repeater comparator detector button",
        &["lM8 6.5l7 3.5-7 3.5L1 10z", "mM1 10l7 3.5V15l-7-3.5z", "dM15 10l-7 3.5V15l7-3.5z"],
    ),
    (
        "stairs",
        "stairs",
        &[
            "lM8 1l7 3.5-3.5 1.75-7-3.5zM4.5 6.25l7 3.5L8 11.5 1 8z",
            "mM4.5 2.75l7 3.5v3.5l-7-3.5zM1 8l7 3.5V15l-7-3.5z",
            "dM15 4.5v7L8 15v-3.5l3.5-1.75v-3.5z",
        ],
    ),
    (
        "fence",
        "fence gate wall bars pane ladder chain scaffolding",
        &["dM1 5h14v2H1zM1 10h14v2H1z", "mM3 2h3v13H3zM10 2h3v13h-3z"],
    ),
    (
        "door",
        "door",
        &["mM4 1h8v14H4z", "gM5 2h2.5v4H5zM8.5 2H11v4H8.5z", "dM5 10h6v4H5zM10 7.5h1v1h-1z"],
    ),
    (
        "sign",
        "sign banner painting frame",
        &["wM7 9h2v6H7z", "mM1.5 2h13v8h-13z", "dM3.5 4h9v1h-9zM3.5 7h6v1h-6z"],
    ),
    (
        "chest",
        "chest barrel box bundle",
        &["mM2 3h12v11H2z", "dM2 6.5h12v1H2zM2 13h12v1H2z", "gM7 5.5h2V9H7z"],
    ),
    ("bed", "bed", &["wM1 10h14v3h-2v-1H3v1H1z", "mM5 6h10v4H5z", "gM1 6h4v4H1z"]),
    (
        "sword",
        "sword trident mace spear",
        &[
            "mM12 1h3v3l-7 7-3-3z",
            "lM12 1h3L6.5 9.5 5 8z",
            "wM4.5 10l1.5 1.5L2.5 15 1 13.5z",
            "dM3 6.5l6.5 6.5L8 14.5 1.5 8z",
        ],
    ),
    (
        "pickaxe",
        "pickaxe",
        &["wM11 3.5l1.5 1.5-10 10L1 13.5z", "mM3 2q6-2 9 1l1 1q3 3 1 9-1-5-3.5-7.5T3 2z"],
    ),
    ("axe", "axe hoe", &["wM12 2.5l1.5 1.5-11 11L1 13.5z", "mM8 1l6 5-2 2-3-2-2 2q-3-2 1-7z"]),
    ("shovel", "shovel brush", &["wM9 5.5l1.5 1.5-8 8L1 13.5z", "mM11 1h4v4l-4 4-4-4z"]),
    ("bow", "bow crossbow", &["gM13.5 2l.5.5L2.5 14l-.5-.5z", "wM14 1v2Q3 3 3 14H1Q1 1 14 1z"]),
    (
        "rod",
        "stick rod arrow bone feather bamboo spyglass shears steel",
        &["mM13 1l2 2L3 15l-2-2z", "lM13 1l1 1L2 14l-1-1z"],
    ),
    (
        "torch",
        "torch candle lantern lever campfire",
        &["wM7 6h2v9H7z", "mM8 1l2.5 3v2.5h-5V4z", "lM7 4h2v2.5H7z"],
    ),
    ("helmet", "helmet head skull", &["mM2 13V6l3-3h6l3 3v7h-3V8H5v5z", "lM5 4h6l1 2H4z"]),
    (
        "chestplate",
        "chestplate elytra armor harness saddle",
        &["mM1 2h4l1.5 2h3L11 2h4v5h-3v7H4V7H1z", "lM5 6h2.5v4H5z"],
    ),
    ("leggings", "leggings", &["mM3 2h10v13H9V7H7v8H3z", "dM3 2h10v2H3z"]),
    ("boots", "boots", &["mM3 4h4v9H1v-3h2zM9 4h4v6h2v3H9z", "dM1 12h6v1H1zM9 12h6v1H9z"]),
    ("shield", "shield undying", &["gM2 1h12v8l-6 6-6-6z", "mM3.5 2.5h9v6L8 13 3.5 8.5z"]),
    (
        "ingot",
        "ingot brick scrap",
        &["lM1 8l9-4 5 2-9 4z", "mM6 10l9-4v3l-9 4z", "dM1 8l5 2v3l-5-2z"],
    ),
    (
        "gem",
        "diamond emerald shard quartz lazuli crystals star coal charcoal flint nugget crystal",
        &["mM4 2h8l3 4-7 9-7-9z", "lM4 2h8l3 4H1z", "dM8 15l3-9h4z"],
    ),
    (
        "dust",
        "redstone dust dye powder sugar gunpowder meal seeds beans",
        &["mM1 13q3-2 7-9 4 7 7 9-7 3-14 0z", "lM8 4q1 5-3 8L3 11z"],
    ),
    (
        "ball",
        "ball pearl eye snowball charge cream tear clock compass sea shell",
        &["mM8 2a6 6 0 100 12A6 6 0 008 2z", "lM6 4a2 2 0 100 4 2 2 0 000-4z"],
    ),
    (
        "egg",
        "egg",
        &["mM8 1C4 1 3 7 3 10a5 5 0 0010 0c0-3-1-9-5-9z", "dM5 9h2v2H5zM9 5h2v2H9zM9 11h2v2H9z"],
    ),
    (
        "fruit",
        "apple berries fruit slice beetroot potato carrot cookie cake pie",
        &["wM7.5 1h1v4h-1z", "mM8 4.5C1 1 0 14 6 14.5h4C16 14 15 1 8 4.5z", "lM4 6h2v2H4z"],
    ),
    (
        "meat",
        "beef porkchop chicken mutton rabbit cod salmon fish pufferfish flesh bread",
        &[
            "gM5 9.5L6.5 11l-4 4L1 13.5z",
            "mM12 1.5c5 2 2 10-7 10.5-1-6 2-12 7-10.5z",
            "lM9 4h3v2H9z",
        ],
    ),
    (
        "bucket",
        "bucket stew soup bowl cauldron pot hopper",
        &["gM2 4h12l-2 11H4z", "mM8 2a6 2.5 0 100 5 6 2.5 0 000-5z"],
    ),
    (
        "bottle",
        "potion bottle breath",
        &["gM6 2h4v4l3 3v5H3V9l3-3z", "mM4 9h8v4H4z", "wM6.5 1h3v2h-3z"],
    ),
    (
        "book",
        "book map paper template pattern tag sherd page pages",
        &["mM3 1h10v14H3z", "dM3 1h2v14H3z", "gM5 12.5h8V14H5zM7 4h4v2H7z"],
    ),
    (
        "disc",
        "disc disk",
        &["dM8 1a7 7 0 100 14A7 7 0 008 1z", "lM8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z"],
    ),
    ("boat", "boat raft minecart", &["mM1 6h14l-3 7H4z", "dM2.5 6h11l-1 2h-9z"]),
    ("rail", "rail", &["wM1 2h14v2H1zM1 7h14v2H1zM1 12h14v2H1z", "mM3 1h2v14H3zM11 1h2v14h-2z"]),
    (
        "plant",
        "sapling tulip poppy dandelion orchid allium bluet daisy cornflower valley rose bush lilac peony sunflower fern grass mushroom fungus roots vine vines kelp seagrass cane wheat wart coral fan propagule petals",
        &[
            "wM7.5 7h1v8h-1zM8 13l4-3v2l-4 2z",
            "mM8 1l2 2 2.5.5L11 6l.5 2.5L8 7.5l-3.5 1L5 6 3.5 3.5 6 3z",
            "lM7 4h2v2H7z",
        ],
    ),
];

/// A material, its colour, and the words of the ids that are made of it.
const MATERIALS: &[(&str, u32, &str)] = &[
    ("grey", 0x8d928f, "stone cobblestone gray andesite gravel tuff chainmail"),
    ("cyan", 0x3fd0cf, "diamond cyan prismarine warped ice oxidized weathered sculk pearl"),
    ("blue", 0x3f6bd1, "blue lapis water tube cornflower orchid"),
    (
        "green",
        0x4f9e3a,
        "green lime emerald leaves sapling grass moss mossy slime bamboo kelp cactus seeds fern vine melon cane turtle",
    ),
    (
        "yellow",
        0xecca4d,
        "yellow gold golden sand sandstone honey wheat glowstone birch advanced blaze dandelion sunflower hay sponge bell clock totem",
    ),
    (
        "orange",
        0xe58a3a,
        "orange copper acacia pumpkin lava magma torch carrot fire terracotta lantern campfire",
    ),
    (
        "red",
        0xc23c32,
        "red redstone nether netherrack crimson mangrove brick bricks apple tnt granite poppy rose beef mutton salmon berries beetroot",
    ),
    ("pink", 0xeb9cc0, "pink magenta cherry brain porkchop peony"),
    (
        "purple",
        0x8c52c4,
        "purple amethyst purpur ender end chorus obsidian shulker potion enchanted allium lilac",
    ),
    (
        "brown",
        0xa37748,
        "brown oak spruce jungle wooden leather dirt mud chest stick book pottery barrel bread cooked crafting bookshelf potato shield ladder bundle",
    ),
    (
        "white",
        0xd9dddb,
        "white iron quartz snow bone glass diorite paper calcite feather sugar milk pale",
    ),
    ("black", 0x4a4650, "black netherite blackstone deepslate coal charcoal basalt disc flint"),
];

type ByWord = HashMap<&'static str, &'static str>;

static KIND_OF: LazyLock<ByWord> = LazyLock::new(|| by_word(KINDS.iter().map(|it| (it.0, it.1))));
static MATERIAL_OF: LazyLock<ByWord> =
    LazyLock::new(|| by_word(MATERIALS.iter().map(|it| (it.0, it.2))));

/// A word that is in two lists belongs to the first.
fn by_word(lists: impl DoubleEndedIterator<Item = (&'static str, &'static str)>) -> ByWord {
    lists.rev().flat_map(|(name, words)| words.split(' ').map(move |word| (word, name))).collect()
}

/// The path of the pictogram for an item's id.
pub(crate) fn path_for(id: &str) -> String {
    let words = || id.rsplit(':').take(1).flat_map(|path| path.split(['_', '/']));
    // English puts the kind last, as in "diamond ore", unless a name follows, as for a disc.
    let last = if id.contains("music_disc") { Some("disc") } else { words().last() };
    let kind = last.and_then(|word| KIND_OF.get(word)).unwrap_or(&KINDS[0].0);
    let material = words().find_map(|word| MATERIAL_OF.get(word)).unwrap_or(&MATERIALS[0].0);
    format!("/pictograms/{kind}/{material}")
}

/// The pictogram as SVG, if there is one of this kind and this material.
pub fn svg(kind: &str, material: &str) -> Option<String> {
    let (.., layers) = KINDS.iter().find(|(name, ..)| *name == kind)?;
    let &(_, colour, _) = MATERIALS.iter().find(|(name, ..)| *name == material)?;
    let mixed = |with: u32| (colour >> 2 & 0x3f3f3f) * 3 + (with >> 2 & 0x3f3f3f);
    let layer = |layer: &&str| {
        let (letter, outline) = layer.split_at(1);
        let fill = match letter {
            "m" => colour,
            "l" => mixed(0xffffff),
            "d" => mixed(0),
            "w" => 0x7a5630,
            _ => 0xc9d4d9,
        };
        format!(r##"<path fill="#{fill:06x}" d="{outline}"/>"##)
    };
    let paths: String = layers.iter().map(layer).collect();
    Some(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" stroke="#0005" stroke-width=".35" stroke-linejoin="round">{paths}</svg>"##
    ))
}
