//! Runs circuits and prints their blocks at each tick, for `scripts/check-redstone`.
//!
//! Each line of input is a [`Circuit`] in JSON. Each line of output is a list of frames: the circuit
//! once it has settled, and then after each tick. A frame maps `"x y z"` to a state, and omits air.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;

use blockdeck_simulator::{Config, Game, Pos};
use serde::Deserialize;

const SETTLING_TICKS: u32 = 200;

#[derive(Deserialize)]
struct Circuit {
    /// Placed in this order, as by `setblock`.
    blocks: Vec<(Pos, String)>,
    /// The highest corner of the box that is traced. The lowest is the origin.
    corner: Pos,
    /// Each lever or button to use, and after how many ticks.
    uses: Vec<(u32, Pos)>,
    ticks: u32,
}

type Frame = BTreeMap<String, String>;

fn frame(game: &mut Game, [width, height, depth]: Pos) -> Frame {
    let columns = (0..=width).flat_map(|x| (0..=depth).map(move |z| (x, z)));
    let positions = columns.flat_map(|(x, z)| (0..=height).map(move |y| [x, y, z]));
    let blocks = positions.map(|pos| (pos, game.overworld().block(pos)));
    let entry = |([x, y, z], state): (Pos, _)| (format!("{x} {y} {z}"), format!("{state}"));
    blocks.filter(|(_, state)| !state.is_air()).map(entry).collect()
}

fn trace(circuit: &Circuit) -> Result<Vec<Frame>, Box<dyn Error>> {
    let dir = tempfile::tempdir()?;
    let mut game = Game::open(&Config::new(dir.path(), "unused"))?;
    game.run(&format!("forceload add 0 0 {} {}", circuit.corner[0], circuit.corner[2]));
    for ([x, y, z], block) in &circuit.blocks {
        let reply = game.run(&format!("setblock {x} {y} {z} {block}"));
        if reply.ends_with("<--[HERE]") {
            return Err(reply.into());
        }
    }
    (0..SETTLING_TICKS).for_each(|_| game.tick());

    let mut frames = vec![frame(&mut game, circuit.corner)];
    for tick in 0..circuit.ticks {
        for (_, pos) in circuit.uses.iter().filter(|(when, _)| *when == tick) {
            game.overworld().use_switch(*pos);
        }
        game.tick();
        frames.push(frame(&mut game, circuit.corner));
    }
    Ok(frames)
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        println!("{}", serde_json::to_string(&trace(&serde_json::from_str(&line?)?)?)?);
    }
    Ok(())
}
