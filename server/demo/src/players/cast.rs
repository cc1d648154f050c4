//! Who the players are. Their names are made up.

use crate::item::Item;

/// Stays beside the circuit, so that the World page can find it without coordinates.
pub const CIRCUIT_KEEPER: &str = "RedstoneRhea";

pub struct Character {
    pub name: &'static str,
    pub standing: Standing,
    pub pastime: Pastime,
    pub starts_online: bool,
    pub level: i32,
    pub inventory: &'static [Item],
    /// What they say, in order and then from the start again.
    pub lines: &'static [&'static str],
}

/// Which of the server's lists they are on at the start.
pub enum Standing {
    Operator,
    Whitelisted,
    Guest,
    Banned(&'static str),
}

#[derive(PartialEq, Eq)]
pub enum Pastime {
    KeepingTheCircuit,
    Building,
    Walking,
}

pub const CAST: &[Character] = &[
    Character {
        name: CIRCUIT_KEEPER,
        standing: Standing::Operator,
        pastime: Pastime::KeepingTheCircuit,
        starts_online: true,
        level: 42,
        inventory: &[
            Item::one("diamond_pickaxe").named("Debugger").enchanted(&[("silk_touch", 1)]),
            Item::stack("redstone", 64),
            Item::stack("repeater", 17),
            Item::stack("comparator", 6),
            Item::stack("redstone_lamp", 9),
            Item::stack("baked_potato", 30),
        ],
        lines: &[
            "the lamp clock is running, I'm standing right next to it",
            "32 ticks a round, I counted",
            "please don't touch the lever",
            "has anyone got slime? I want a second piston",
        ],
    },
    Character {
        name: "Mason_Moss",
        standing: Standing::Whitelisted,
        pastime: Pastime::Building,
        starts_online: true,
        level: 27,
        inventory: &[
            Item::one("iron_pickaxe").enchanted(&[("efficiency", 3)]),
            Item::stack("stone_bricks", 128),
            Item::stack("glass", 20),
            Item::stack("scaffolding", 32),
            Item::stack("bread", 12),
        ],
        lines: &[
            "working on a tower by the wheat field",
            "does this look straight to you?",
            "I might take it down and start over",
            "need more stone bricks",
        ],
    },
    Character {
        name: "PikaPickaxe7",
        standing: Standing::Whitelisted,
        pastime: Pastime::Walking,
        starts_online: true,
        level: 31,
        inventory: &[
            Item::one("diamond_sword").named("Toothpick").enchanted(&[("sharpness", 4)]),
            Item::one("bow").enchanted(&[("power", 3), ("infinity", 1)]),
            Item::one("arrow"),
            Item::stack("torch", 48),
            Item::stack("diamond", 7),
        ],
        lines: &[
            "who left an elytra in the town hall?",
            "there are diamonds around y -50",
            "the view from the big hill is great",
        ],
    },
    Character {
        name: "SalmonSage",
        standing: Standing::Whitelisted,
        pastime: Pastime::Walking,
        starts_online: false,
        level: 14,
        inventory: &[
            Item::one("fishing_rod").named("Patience").enchanted(&[("lure", 3)]),
            Item::stack("salmon", 21),
            Item::one("oak_boat"),
        ],
        lines: &[
            "hi all",
            "the east road ends at the lake, if anyone wants to fish",
            "a boot. again",
        ],
    },
    Character {
        name: "noob_nettle",
        standing: Standing::Guest,
        pastime: Pastime::Walking,
        starts_online: false,
        level: 2,
        inventory: &[Item::one("wooden_axe"), Item::stack("dirt", 43), Item::stack("apple", 3)],
        lines: &["hello! first time here", "can someone whitelist me?", "how do I make a bed"],
    },
    Character {
        name: "xX_TNTony_Xx",
        standing: Standing::Banned("Blew up the old bakery"),
        pastime: Pastime::Walking,
        starts_online: false,
        level: 9,
        inventory: &[Item::stack("tnt", 64), Item::one("flint_and_steel").named("Not Mine")],
        lines: &["thanks for the second chance", "the TNT is only for mining, I promise"],
    },
];
