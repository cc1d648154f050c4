use model::BlockState;

/// Stands out from anything in the game.
const UNKNOWN: u32 = 0xff00ff;

/// For the blocks that have no colour on the map: words of a name. The first row with a word that it has wins.
const COLOURS: &[(u32, &str)] = &[
    (0x9fd3f5, "light_blue ice"),
    (0xa6a6a0, "light_gray"),
    (0x7c5c3b, "dirt path farmland podzol mud"),
    (0x3f7d2c, "leaves vine vines cactus kelp lily_pad seagrass sapling azalea"),
    (0xdbcf9c, "end_stone"),
    (0x7a7a7a, "stone_bricks stone_brick"),
    (0xeceff0, "white snow quartz calcite diorite bone iron_block"),
    (0xe5852e, "orange lava magma fire pumpkin acacia copper honeycomb"),
    (0xc04fc0, "magenta"),
    (0xf0d040, "yellow gold hay sponge glowstone torch lantern honey"),
    (0x7ccb2f, "lime slime emerald melon"),
    (0xeba0bb, "pink cherry"),
    (0x55595d, "gray deepslate basalt bedrock anvil hopper cauldron observer"),
    (0x2b9a9a, "cyan prismarine warped"),
    (0x8446b5, "purple amethyst purpur"),
    (0x3a63d0, "blue water lapis bubble"),
    (0x5a3d24, "brown dark_oak spruce soul"),
    (0x69a545, "green grass fern moss bamboo sugar wheat"),
    (0xb23a2e, "red redstone_block tnt brick netherrack crimson nether mangrove"),
    (0x26262c, "black obsidian coal_block blackstone sculk netherite"),
    (0xdbcf9c, "sand sandstone birch"),
    (0xc4e4ea, "glass"),
    (0x5fdbd2, "diamond"),
    (0xa3705a, "terracotta granite jungle bricks"),
    (0xb08d57, "oak planks log chest barrel table bookshelf piston note lectern ladder"),
    (0x868686, "stone cobblestone andesite gravel tuff ore furnace dispenser dropper clay rail"),
];

/// The colour of a block as `0xRRGGBB`. Redstone parts go from dark to bright with their signal.
pub fn colour(state: Option<&BlockState>) -> u32 {
    let Some(state) = state else { return UNKNOWN };
    let signal = u32::from(state.signal().unwrap_or(0).min(15));
    let name = format!("_{}_", state.name());
    let has = |words: &str| words.split(' ').any(|word| name.contains(&format!("_{word}_")));
    match state.name() {
        "redstone_wire" | "redstone_torch" | "redstone_wall_torch" if signal == 0 => 0x5c1010,
        "redstone_wire" | "redstone_torch" | "redstone_wall_torch" => {
            (0xa5 + 6 * signal) << 16 | 0x2010
        }
        "redstone_lamp" if signal == 0 => 0x6b4428,
        "redstone_lamp" => 0xffd98a,
        _ if has("repeater comparator lever button pressure_plate") => {
            if signal == 0 {
                0xc9bfb8
            } else {
                0xff7a5c
            }
        }
        _ if let Some([red, green, blue]) = crate::map::plain_colour(state) => {
            u32::from_be_bytes([0, red, green, blue])
        }
        // Any other block gets a muted colour of its own, so that two kinds can be told apart.
        other => COLOURS.iter().find(|(_, words)| has(words)).map_or_else(
            || {
                other
                    .bytes()
                    .fold(0, |hash: u32, byte| hash.wrapping_mul(0x0101_0193) ^ u32::from(byte))
                    & 0x3f3f3f
                    | 0x808080
            },
            |&(colour, _)| colour,
        ),
    }
}
