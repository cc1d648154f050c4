//! The stand-in's commands about blocks, chunks and time.
//!
//! As in 1.21.1, a command fails in a chunk that is not loaded, and setting a container empties it
//! even if it is already that block. It is stricter than the game in one way: a block that needs a
//! support drops as soon as it has none.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use fastnbt::{Value, nbt};
use model::{BlockBox, BlockPos, BlockState};

use super::level::{Level, Pos, chunk_of};
use super::snbt::{Node, Reader, reach};

type Defaults = HashMap<String, (bool, BTreeMap<String, String>)>;
static DEFAULTS: LazyLock<Defaults> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../../assets/blocks.json")).unwrap()
});

/// A reply, which is a refusal if it is `Err`.
type Reply = Result<String, String>;

pub struct World {
    /// Without one, blocks are whatever a test writes to disk.
    pub level: Option<Level>,
    pub tick: u64,
    pub is_frozen: bool,
    /// It is older than 1.20.3, and `tick` is Carpet's, whose `freeze` is a toggle.
    pub has_old_carpet: bool,
    /// As for being empty.
    pub is_paused: bool,
    steps_left: u64,
    pub force_loaded: BTreeSet<(i32, i32)>,
    /// The chunks that players keep loaded.
    pub visited: BTreeSet<(i32, i32)>,
    pub fill_limit: usize,
    /// Each block that has dropped as an item.
    pub dropped: Vec<String>,
    /// What follows from a redstone block: so many ticks later, this block is set there.
    pub circuit: Vec<(u64, Pos, &'static str)>,
    /// The tick at which the circuit was powered.
    pub powered_at: Option<u64>,
    storage: Value,
}

impl Default for World {
    fn default() -> Self {
        let (level, is_frozen, is_paused, steps_left, force_loaded) = Default::default();
        let (dropped, circuit, powered_at) = Default::default();
        let (visited, storage) = (BTreeSet::from([(0, 0)]), nbt!({}));
        Self {
            level,
            tick: 1000,
            is_frozen,
            has_old_carpet: false,
            is_paused,
            steps_left,
            force_loaded,
            visited,
            fill_limit: 32_768,
            dropped,
            circuit,
            powered_at,
            storage,
        }
    }
}

/// A block with every property that `text` leaves out at its default.
pub fn state(text: &str) -> Result<BlockState, String> {
    let mut state: BlockState =
        text.parse().map_err(|_| format!("Expected a block...{text}<--[HERE]"))?;
    let unknown = || format!("Unknown block type '{}'...{text}<--[HERE]", state.id);
    let (_, defaults) = DEFAULTS.get(state.name()).ok_or_else(unknown)?;
    if let Some(name) = state.properties.keys().find(|&name| !defaults.contains_key(name)) {
        return Err(format!(
            "Block {} does not have property '{name}'...{text}<--[HERE]",
            state.id
        ));
    }
    state.properties = defaults.clone().into_iter().chain(state.properties).collect();
    Ok(state)
}

/// Where the support is of the few blocks that need one here.
fn support(state: &BlockState, [x, y, z]: Pos) -> Option<Pos> {
    let stands = [
        "torch",
        "wire",
        "repeater",
        "comparator",
        "rail",
        "plate",
        "sign",
        "door",
        "lever",
        "button",
    ];
    stands.iter().find(|end| {
        state.id.ends_with(*end) && !state.id.contains("trapdoor") && !state.id.contains("hanging")
    })?;
    Some(match (state.get("face"), state.get("facing")) {
        (Some("ceiling"), _) => [x, y + 1, z],
        (face, Some(facing)) if face == Some("wall") || state.id.contains("wall_") => {
            match facing {
                "north" => [x, y, z + 1],
                "south" => [x, y, z - 1],
                "west" => [x + 1, y, z],
                _ => [x - 1, y, z],
            }
        }
        _ => [x, y - 1, z],
    })
}

impl World {
    pub fn level(&mut self) -> &mut Level {
        self.level.as_mut().unwrap()
    }

    /// Runs one tick, unless time stands still.
    pub fn advance(&mut self) {
        if self.is_paused || self.is_frozen && self.steps_left == 0 {
            return;
        }
        (self.tick, self.steps_left) = (self.tick + 1, self.steps_left.saturating_sub(1));
        for (delay, pos, block) in self.circuit.clone() {
            if self.powered_at.is_some_and(|start| start + delay == self.tick) {
                self.set(pos, block);
            }
        }
    }

    /// Sets a block as a player or a circuit would.
    pub fn set(&mut self, pos: Pos, block: &str) {
        self.place(pos, &state(block).unwrap());
    }

    fn place(&mut self, pos @ [x, y, z]: Pos, state: &BlockState) -> bool {
        self.level().data(pos).into_iter().for_each(|data| _ = data.remove("Items"));
        if self.level().block(pos) == *state {
            return false;
        }
        self.level().put(pos, state.clone());
        if state.name() == "redstone_block" {
            self.powered_at = Some(self.tick);
        }
        let around = [
            [x - 1, y, z],
            [x + 1, y, z],
            [x, y - 1, z],
            [x, y + 1, z],
            [x, y, z - 1],
            [x, y, z + 1],
        ];
        for other in
            [pos].into_iter().chain(around).filter(|&it| self.is_loaded(it)).collect::<Vec<_>>()
        {
            let block = self.level().block(other);
            let holder = support(&block, other)
                .filter(|&it| it == pos || other == pos && self.is_loaded(it));
            if holder.is_some_and(|holder| self.level().block(holder).is_air()) {
                self.dropped.extend((block.get("half") != Some("upper")).then_some(block.id));
                self.place(other, &BlockState::air());
            }
        }
        true
    }

    fn is_loaded(&self, pos: Pos) -> bool {
        self.force_loaded.contains(&chunk_of(pos)) || self.visited.contains(&chunk_of(pos))
    }

    fn loaded(&self, words: &[&str]) -> Result<Pos, String> {
        match [0, 1, 2].map(|axis| words[axis].parse().unwrap()) {
            pos if !self.is_loaded(pos) => Err("That position is not loaded".into()),
            [_, ..-64 | 320.., _] => Err("That position is out of this world!".into()),
            pos => Ok(pos),
        }
    }

    /// The reply to `command`, if it is one of those here.
    pub fn run(&mut self, command: &str) -> Option<String> {
        let command = command
            .strip_prefix("execute in minecraft:overworld ")
            .map_or(command, |rest| rest.trim_start_matches("run "));
        let words: Vec<_> = command.split(' ').collect();
        let verdict = |passed| if passed { "Test passed" } else { "Test failed" }.to_owned();
        let reply = match words[..] {
            ["time", "query", "gametime"] => Ok(format!("The time is {}", self.tick)),
            ["tick", ref how @ ..] => self.run_tick(how)?,
            ["if", "loaded", x, _, z] => {
                Ok(verdict(self.is_loaded([x.parse().unwrap(), 0, z.parse().unwrap()])))
            }
            _ if self.level.is_none() => return None,
            ["if", "block", x, y, z, block] => state(block).and_then(|_| {
                let (pos, wanted) =
                    (self.loaded(&[x, y, z])?, block.parse::<BlockState>().unwrap());
                let found = self.level().block(pos);
                Ok(verdict(
                    found.id == wanted.id
                        && wanted.properties.iter().all(|(name, it)| found.get(name) == Some(it)),
                ))
            }),
            ["setblock", x, y, z, block] => {
                state(block).and_then(|block| match self.place(self.loaded(&[x, y, z])?, &block) {
                    true => Ok(format!("Changed the block at {x}, {y}, {z}")),
                    false => Err("Could not set the block".into()),
                })
            }
            ["fill", _, _, _, _, _, _, block] => self.fill(&words[1..], block, None),
            ["fill", _, _, _, _, _, _, block, "replace", old] => {
                self.fill(&words[1..], block, Some(old))
            }
            ["forceload", verb, x, z] => {
                self.forceload(verb, [x.parse().unwrap(), 0, z.parse().unwrap()])
            }
            ["data", verb @ ("merge" | "modify" | "remove"), ..] => {
                self.run_data(verb, command.splitn(3, ' ').nth(2)?)?
            }
            _ => return None,
        };
        Some(reply.unwrap_or_else(|refusal| refusal))
    }

    fn run_tick(&mut self, how: &[&str]) -> Option<Reply> {
        if self.has_old_carpet {
            (how == ["freeze"]).then_some(())?;
            self.is_frozen = !self.is_frozen;
            return Some(Ok(
                if self.is_frozen { "Game is frozen" } else { "Game runs normally" }.into()
            ));
        }
        match how {
            ["freeze"] => (self.is_frozen, self.steps_left) = (true, 0),
            ["unfreeze"] => self.is_frozen = false,
            ["step", "stop"] => {
                let was_stepping = std::mem::take(&mut self.steps_left) > 0;
                return Some(Ok(if was_stepping {
                    "Interrupted the current tick step"
                } else {
                    "No tick step in progress"
                }
                .into()));
            }
            ["step", _] if !self.is_frozen => {
                return Some(Err("Unable to step the game - the game must be frozen first".into()));
            }
            ["step", ticks] => {
                self.steps_left = ticks.parse().ok().filter(|&ticks| ticks > 0)?;
                return Some(Ok(format!("Stepping {ticks} tick(s)")));
            }
            _ => (how == ["query"]).then_some(())?,
        }
        let rate = "Target tick rate: 20.0 per second.\nAverage time per tick: 12.5ms (Target: 50.0ms)\
            Percentiles: P50: 1.0ms P95: 2.0ms P99: 3.0ms, sample: 100";
        let state = if self.is_frozen { "frozen" } else { "running normally" };
        Some(Ok(format!("The game is {state}{}", if how == ["query"] { rate } else { "" })))
    }

    fn fill(&mut self, corners: &[&str], block: &str, only: Option<&str>) -> Reply {
        let block = state(block)?;
        let [a, b] = [self.loaded(corners)?, self.loaded(&corners[3..])?]
            .map(|[x, y, z]| BlockPos { x, y, z });
        let (area, limit) = (BlockBox::between(a, b), self.fill_limit);
        if area.volume() > limit {
            return Err(format!(
                "Too many blocks in the specified area (maximum {limit}, specified {})",
                area.volume()
            ));
        }
        let is_filled = |&pos: &Pos| {
            only.is_none_or(|id| self.level().block(pos).id == id) && self.place(pos, &block)
        };
        match area.positions().map(Pos::from).filter(is_filled).count() {
            0 => Err("No blocks were filled".into()),
            count => Ok(format!("Successfully filled {count} block(s)")),
        }
    }

    fn forceload(&mut self, verb: &str, pos: Pos) -> Reply {
        let at @ (x, z) = chunk_of(pos);
        let chunk = format!("[{x}, {z}] in minecraft:overworld");
        match verb {
            "query" if self.force_loaded.contains(&at) => {
                Ok(format!("Chunk at {chunk} is marked for force loading"))
            }
            "query" => Err(format!("Chunk at {chunk} is not marked for force loading")),
            "add" if self.force_loaded.insert(at) => {
                self.level().block(pos);
                Ok(format!("Marked chunk {chunk} to be force loaded"))
            }
            "add" => Err("No chunks were marked for force loading".into()),
            _ if self.force_loaded.remove(&at) => {
                Ok(format!("Unmarked chunk {chunk} for force loading"))
            }
            _ => Err("No chunks were removed from force loading".into()),
        }
    }

    fn run_data(&mut self, verb: &str, rest: &str) -> Option<Reply> {
        if let Some(rest) = rest.strip_prefix("storage blockdeck:scratch ") {
            self.storage = edited(self.storage.clone(), verb, rest, &self.storage)?;
            return Some(Ok("Modified storage blockdeck:scratch".into()));
        }
        let words: Vec<_> = rest.strip_prefix("block ")?.splitn(4, ' ').collect();
        let storage = self.storage.clone();
        let data = self.loaded(&words).and_then(|pos| {
            self.level().data(pos).ok_or("The target block is not a block entity".into())
        });
        let Ok(data) = data else { return Some(data.map(|_| String::new())) };
        let Value::Compound(new) = edited(Value::Compound(data.clone()), verb, words[3], &storage)?
        else {
            return None;
        };
        Some(match std::mem::replace(data, new) == *data {
            true => {
                Err("Nothing changed. The specified properties already have these values".into())
            }
            false => Ok(format!("Modified block data of {}", words[..3].join(", "))),
        })
    }
}

/// `root` after the rest of a `data` command, or `None` for a syntax error.
fn edited(mut root: Value, verb: &str, rest: &str, storage: &Value) -> Option<Value> {
    let mut reader = Reader(rest);
    match (verb, &mut root) {
        ("merge", Value::Compound(fields)) => {
            let Value::Compound(given) = reader.value()? else { return None };
            fields.extend(given);
        }
        ("remove", Value::Compound(fields)) => {
            let [Node::Key(key)] = &reader.path()?[..] else { return None };
            fields.remove(key);
        }
        _ => {
            let path = reader.path()?;
            let is_append = !reader.eat(" set ") && reader.eat(" append ").then_some(true)?;
            let value = match reader.eat("from storage blockdeck:scratch ") {
                true => reach(&mut storage.clone(), &reader.path()?)?.clone(),
                false => reader.eat("value ").then(|| reader.value())??,
            };
            match reach(&mut root, &path)? {
                Value::List(items) if is_append => items.push(value),
                target => *target = Some(value).filter(|_| !is_append)?,
            }
        }
    }
    reader.0.is_empty().then_some(root)
}
