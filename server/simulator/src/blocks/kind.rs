//! What the game knows about a block and minecraft-data does not, worked out from its name.

use super::{CUBE, State};

/// Whether `name` fits one of `patterns`, which are names with an optional `*` at one end.
fn fits(name: &str, patterns: &str) -> bool {
    patterns.split(' ').any(|pattern| {
        match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(end), _) => name.ends_with(end),
            (_, Some(start)) => name.starts_with(start),
            _ => name == pattern,
        }
    })
}

/// The value of the first row that `name` fits. A potted plant is none of what it is named after.
fn look_up<T: Copy>(name: &str, rows: &[(&str, T)]) -> Option<T> {
    let row = rows.iter().find(|(patterns, _)| fits(name, patterns));
    row.filter(|_| !name.starts_with("potted_")).map(|&(_, value)| value)
}

/// A family of blocks that behave alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Air,
    Bed,
    Button,
    Chest,
    Comparator,
    Dispenser,
    Door,
    Falling,
    Fence,
    FenceGate,
    Hopper,
    Lamp,
    Leaves,
    Lever,
    Log,
    MovingPiston,
    Observer,
    Pane,
    Piston,
    PistonHead,
    Portal,
    PressurePlate,
    Rail,
    RedstoneBlock,
    RedstoneTorch,
    Repeater,
    /// Gives off the power in its state. What would change that is not simulated.
    Sensor,
    SnowyGround,
    Stairs,
    TallPlant,
    Trapdoor,
    Wall,
    Wire,
    Other,
}

const TALL_PLANTS: &str = "tall_grass large_fern sunflower lilac rose_bush peony pitcher_plant";

impl Kind {
    pub fn of(name: &str) -> Self {
        let rows = [
            ("air cave_air void_air", Self::Air),
            ("*_bed", Self::Bed),
            ("*_button", Self::Button),
            ("chest trapped_chest", Self::Chest),
            ("comparator", Self::Comparator),
            ("dispenser dropper", Self::Dispenser),
            ("*_door", Self::Door),
            ("sand red_sand gravel dragon_egg *anvil *_concrete_powder", Self::Falling),
            ("*_fence", Self::Fence),
            ("*_fence_gate", Self::FenceGate),
            ("hopper", Self::Hopper),
            ("redstone_lamp", Self::Lamp),
            ("*_leaves", Self::Leaves),
            ("lever", Self::Lever),
            ("*_log *_wood *_hyphae *crimson_stem *warped_stem", Self::Log),
            ("moving_piston", Self::MovingPiston),
            ("observer", Self::Observer),
            ("*_pane *_bars", Self::Pane),
            ("piston sticky_piston", Self::Piston),
            ("piston_head", Self::PistonHead),
            ("nether_portal", Self::Portal),
            ("*_pressure_plate", Self::PressurePlate),
            ("*rail", Self::Rail),
            ("redstone_block", Self::RedstoneBlock),
            ("redstone_torch redstone_wall_torch", Self::RedstoneTorch),
            ("repeater", Self::Repeater),
            ("daylight_detector target tripwire_hook lectern *sculk_sensor", Self::Sensor),
            ("grass_block podzol mycelium", Self::SnowyGround),
            ("*_stairs", Self::Stairs),
            (TALL_PLANTS, Self::TallPlant),
            ("*_trapdoor", Self::Trapdoor),
            ("*_wall", Self::Wall),
            ("redstone_wire", Self::Wire),
        ];
        look_up(name, &rows).unwrap_or(Self::Other)
    }
}

/// What a block needs in order to stay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Support {
    /// A whole face below it.
    Floor,
    /// A whole face or a hopper's rim below it.
    Rim,
    /// A whole face or a post below it, or above it if it hangs.
    Post,
    /// Anything solid below it.
    SolidBelow,
    /// Anything solid behind it.
    SolidBehind,
    /// A whole face on the side that it is attached by.
    Attached,
    /// Anything but air below it.
    NotAir,
    Soil,
    Farmland,
}

impl Support {
    pub fn of(name: &str) -> Option<Self> {
        let plants = "grass short_grass fern *_sapling *_tulip dandelion poppy blue_orchid allium \
            azure_bluet oxeye_daisy cornflower lily_of_the_valley torchflower sweet_berry_bush \
            pink_petals azalea flowering_azalea";
        let rows = [
            ("*_hanging_sign sea_lantern jack_o_lantern", None),
            ("*wall_torch lever *_button ladder tripwire_hook", Some(Self::Attached)),
            ("*_wall_sign *_wall_banner", Some(Self::SolidBehind)),
            ("*_sign *_banner cake", Some(Self::SolidBelow)),
            ("*torch *lantern *_pressure_plate", Some(Self::Post)),
            ("redstone_wire repeater comparator *rail", Some(Self::Rim)),
            ("*_door snow", Some(Self::Floor)),
            ("*_carpet", Some(Self::NotAir)),
            ("wheat carrots potatoes beetroots", Some(Self::Farmland)),
            (plants, Some(Self::Soil)),
            (TALL_PLANTS, Some(Self::Soil)),
        ];
        look_up(name, &rows).flatten()
    }
}

pub fn block_entity(name: &str) -> Option<&'static str> {
    let named_as_block = "chest trapped_chest ender_chest barrel hopper dropper dispenser furnace \
        blast_furnace smoker brewing_stand crafter comparator daylight_detector beacon jukebox \
        lectern bell conduit enchanting_table end_portal end_gateway structure_block jigsaw \
        sculk_sensor calibrated_sculk_sensor sculk_catalyst sculk_shrieker chiseled_bookshelf \
        decorated_pot trial_spawner vault creaking_heart";
    let rows = [
        ("piston_head", None),
        ("*_hanging_sign", Some("hanging_sign")),
        ("*_sign", Some("sign")),
        ("*_banner", Some("banner")),
        ("*_bed", Some("bed")),
        ("*_head *_skull", Some("skull")),
        ("*shulker_box", Some("shulker_box")),
        ("*command_block", Some("command_block")),
        ("*campfire", Some("campfire")),
        ("*copper_chest", Some("chest")),
        ("*_shelf", Some("shelf")),
        ("beehive bee_nest", Some("beehive")),
        ("suspicious_*", Some("brushable_block")),
        ("spawner", Some("mob_spawner")),
    ];
    named_as_block.split(' ').find(|it| *it == name).or(look_up(name, &rows).flatten())
}

/// Whether the block conducts redstone power when it is a whole cube.
pub fn may_conduct(name: &str) -> bool {
    let insulators = "*glass observer *piston redstone_block glowstone sea_lantern ice frosted_ice \
        tnt beacon *copper_bulb *copper_grate";
    !fits(name, insulators)
}

/// The full faces of the blocks that give other support than their collision shape suggests.
pub fn supporting_faces(name: &str) -> Option<&'static str> {
    look_up(name, &[("soul_sand mud", CUBE), ("*_leaves", "0")])
}

/// What a piston does to a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Push {
    Moves,
    /// It can be pushed, but not pulled.
    MovesAway,
    Breaks,
    Stays,
}

impl State {
    /// Whether a falling block takes its place.
    pub(crate) fn is_replaceable(self) -> bool {
        let names = "water lava *fire grass short_grass tall_grass fern large_fern dead_bush vine \
            *seagrass glow_lichen snow light structure_void bubble_column crimson_roots \
            warped_roots nether_sprouts hanging_roots";
        self.is_air() || fits(self.name(), names) && !self.name().ends_with("campfire")
    }

    pub(crate) fn is_soil(self) -> bool {
        fits(self.name(), "*dirt grass_block podzol mycelium *moss_block mud muddy_* farmland")
    }

    /// Whether fences, panes and walls keep clear of it although it is a cube.
    pub(crate) fn repels_fences(self) -> bool {
        fits(self.name(), "barrier *pumpkin jack_o_lantern melon *shulker_box")
    }

    pub(crate) fn push(self) -> Push {
        let fixed = "*obsidian bedrock barrier light reinforced_deepslate respawn_anchor *anvil \
            grindstone end_portal_frame nether_portal piston_head moving_piston";
        let fragile = "*_leaves *pumpkin jack_o_lantern melon cactus dragon_egg flower_pot \
            potted_* *_bed *shulker_box *_head *_skull decorated_pot moss_block comparator";
        let name = self.name();
        match self.kind() {
            Kind::Piston if self.is("extended") => Push::Stays,
            Kind::Rail | Kind::Air => Push::Moves,
            _ if fits(name, fixed) => Push::Stays,
            _ if fits(name, fragile) => Push::Breaks,
            _ if self.block.entity.is_some() => Push::Stays,
            _ if name.ends_with("_glazed_terracotta") => Push::MovesAway,
            _ if name.ends_with("_carpet") => Push::Moves,
            _ if self.block.support.is_some() || !self.block.has_collision => Push::Breaks,
            _ => Push::Moves,
        }
    }
}
