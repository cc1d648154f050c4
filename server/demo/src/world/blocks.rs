//! Ways to place blocks.

use anyhow::Result;
use simulator::{Game, Pos};

use crate::game::run_command;
use crate::item::{Item, items_snbt, text_snbt};

/// Fills a box, from its lowest corner to its highest, with exactly `block`. Nothing reacts.
pub fn fill(game: &mut Game, min: Pos, max: Pos, block: &str) -> Result<()> {
    for x in min[0]..=max[0] {
        for y in min[1]..=max[1] {
            for z in min[2]..=max[2] {
                game.overworld().set_without_updates([x, y, z], block)?;
            }
        }
    }
    Ok(())
}

/// Places a block with `setblock`, so that it takes its data and fits its neighbours.
pub fn place(game: &mut Game, [x, y, z]: Pos, block: &str) -> Result<()> {
    run_command(game, &format!("setblock {x} {y} {z} {block}"), "Changed the block")
}

/// Places a chest that opens to the south.
pub fn place_chest(game: &mut Game, pos: Pos, items: &[Item]) -> Result<()> {
    place(game, pos, &format!("chest[facing=south]{{Items:{}}}", items_snbt(items)))
}

/// Places a standing sign that is read from the south.
pub fn place_sign(game: &mut Game, pos: Pos, lines: [&str; 4]) -> Result<()> {
    let messages = lines.map(text_snbt).join(",");
    place(game, pos, &format!("oak_sign{{front_text:{{messages:[{messages}]}}}}"))
}
