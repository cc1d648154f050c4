//! What one step does within a room.

use model::arena::{Board, Cell, Effect, Ground, Heading, Room};

/// The board after the player's step, unless a wall, a crate or the room's edge is in the way.
pub fn walk(room: &Room, board: &Board, heading: Heading) -> Option<(Board, Effect)> {
    let ground = |cell| room.ground(cell, board.filled);
    let is_free = |cell| ground(cell) != Ground::Wall && !board.crates.contains(cell);
    let slide = |from: Cell, may_enter: &dyn Fn(Cell) -> bool| {
        let mut at = from.step(heading).filter(|&cell| may_enter(cell))?;
        while ground(at) == Ground::Ice
            && let Some(next) = at.step(heading).filter(|&cell| may_enter(cell))
        {
            at = next;
        }
        Some(at)
    };

    let next = board.player.step(heading)?;
    if board.crates.contains(next) {
        // Crates keep out of doorways, so that no room depends on another.
        let rest = slide(next, &|cell| is_free(cell) && !cell.is_edge())?;
        let board = Board { player: next, crates: board.crates.without(next), ..*board };
        return Some(match ground(rest) {
            Ground::Hole => (Board { filled: board.filled.with(rest), ..board }, Effect::Filled),
            _ => (Board { crates: board.crates.with(rest), ..board }, Effect::Pushed),
        });
    }
    let player = slide(board.player, &is_free)?;
    let effect = match ground(player) {
        Ground::Hole => Effect::Died,
        _ if player == next => Effect::Moved,
        _ => Effect::Slid,
    };
    Some((Board { player, ..*board }, effect))
}
