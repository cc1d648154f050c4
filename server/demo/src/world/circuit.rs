//! A torch clock that lights four lamps in turn, and moves a piston.

use anyhow::{Result, bail};
use simulator::{Game, Pos};

use super::blocks::{fill, place};

/// From above, with north at the top. The signal leaves the torch to the east, and returns along the
/// southern row to the block that holds the torch. One round takes 32 ticks. The lever stops it.
///
/// It is one block high, since the World page opens on the highest layer that holds anything.
const PLAN: [&str; 5] =
    ["   L L L L    ", "   ^ ^ ^ ^    ", "/#T->->->->PG ", " ^       -    ", " ---------    "];

/// Builds it on a floor of its own, from its north-western corner.
pub fn build(game: &mut Game, [west, y, north]: Pos) -> Result<()> {
    let (east, south) = (west + PLAN[0].len() as i32, north + PLAN.len() as i32);
    fill(game, [west - 1, y - 1, north - 1], [east, y - 1, south], "smooth_stone")?;
    let mut parts = Vec::new();
    for (z, row) in (north..).zip(PLAN) {
        parts.extend((west..).zip(row.chars()).map(|(x, symbol)| ([x, y, z], symbol)));
    }
    parts.retain(|&(_, symbol)| symbol != ' ');
    // The lever and the torch need their block, and the torch starts the clock.
    parts.sort_by_key(|&(_, symbol)| matches!(symbol, '/' | 'T'));
    parts.into_iter().try_for_each(|(pos, symbol)| place(game, pos, block(symbol)?))
}

fn block(symbol: char) -> Result<&'static str> {
    Ok(match symbol {
        '#' => "iron_block",
        '/' => "lever[face=wall,facing=west]",
        'T' => "redstone_wall_torch[facing=east]",
        '-' => "redstone_wire",
        // A repeater faces its input.
        '>' => "repeater[facing=west,delay=2]",
        '^' => "repeater[facing=south]",
        'L' => "redstone_lamp",
        'P' => "sticky_piston[facing=east]",
        'G' => "gold_block",
        _ => bail!("The circuit's plan has the unknown symbol {symbol:?}."),
    })
}
