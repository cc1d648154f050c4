//! Reads the replies to commands about blocks, chunks and time.

use model::formatting::plain;
use model::{BlockPos, DimensionId, Facing, TickState};

/// What came of a `fill` or a `data` command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    /// The game has run it, and so many blocks were replaced.
    Yes(usize),
    /// The box is past this limit, which is a game rule.
    TooMany(usize),
    /// The game refused.
    No,
}

/// What the reply to a `fill`, a `summon` or a `data` command means.
pub fn written(reply: &str) -> Written {
    const NONE_REPLACED: [&str; 6] = [
        "No blocks were filled",
        "Summoned new",
        "Modified entity data",
        "Modified block data",
        "Modified storage",
        super::NOTHING_CHANGED,
    ];
    let reply = plain(reply);
    let number_after = |start: &str| {
        reply
            .strip_prefix(start)?
            .split(|it: char| !it.is_ascii_digit())
            .find_map(|it| it.parse().ok())
    };
    match (number_after("Successfully filled"), number_after("Too many blocks")) {
        (Some(count), _) => Written::Yes(count),
        (_, Some(limit @ 1..)) => Written::TooMany(limit),
        _ if NONE_REPLACED.iter().any(|start| reply.starts_with(start)) => Written::Yes(0),
        _ => Written::No,
    }
}

/// The SNBT in the reply to `data get block`, if that is about the block at `pos`. Its formatting
/// codes are part of the data.
pub fn block_data(reply: &str, BlockPos { x, y, z }: BlockPos) -> Option<&str> {
    reply.strip_prefix(&format!("{x}, {y}, {z} has the following block data: "))
}

/// Whether a reply says that a block has no data.
pub fn has_no_data(reply: &str) -> bool {
    plain(reply).starts_with("The target block is not a block entity")
}

/// Whether the reply to `forceload query` says that a dimension has no force-loaded chunk.
pub fn has_no_forceloads(reply: &str) -> bool {
    plain(reply).starts_with("No force loaded chunks were found")
}

/// The x and z of each chunk in the reply to `forceload query`.
pub fn forced_chunks(reply: &str) -> Vec<[i32; 2]> {
    let chunk = |text: &str| {
        let (x, z) = text.split_once(']')?.0.split_once(',')?;
        Some([x.trim().parse().ok()?, z.trim().parse().ok()?])
    };
    plain(reply).split('[').filter_map(chunk).collect()
}

/// Whether `save-on` or `save-off` has switched saving, or has found it so. Any other reply gives `None`.
pub fn switched_saving(reply: &str) -> Option<bool> {
    let reply = plain(reply);
    let has_switched = reply.starts_with("Automatic saving is now");
    (has_switched || reply.starts_with("Saving is already turned")).then_some(has_switched)
}

/// Whether an `item replace` has filled its slot.
pub fn replaced_slot(reply: &str) -> bool {
    plain(reply).starts_with("Replaced ")
}

/// Whether a `kill` has found its entity.
pub fn killed(reply: &str) -> bool {
    plain(reply).starts_with("Killed ")
}

/// Whether the reply to a query of `Health` shows someone alive.
pub fn is_alive(reply: &str) -> bool {
    entity_data(reply).and_then(|it| it.trim_end_matches('f').parse::<f32>().ok()) > Some(0.0)
}

/// Whether the reply to an `execute if` says no, as opposed to yes or an error.
pub fn failed(reply: &str) -> bool {
    plain(reply).starts_with("Test failed")
}

/// Whether a reply says that a position's chunk is not loaded.
pub fn is_unloaded(reply: &str) -> bool {
    plain(reply).starts_with("That position is not loaded")
}

/// Whether a reply says that a position is above or below its dimension.
pub fn is_out_of_world(reply: &str) -> bool {
    plain(reply).starts_with("That position is out of this world")
}

/// The game's complaint about a command that it could not parse, without its echo of the command.
pub fn syntax_error(reply: &str) -> Option<String> {
    let reply = plain(reply);
    let complaint = reply.trim_end().strip_suffix("<--[HERE]")?;
    Some(
        complaint.split_once("...").map_or(complaint, |(complaint, _)| complaint).trim().to_owned(),
    )
}

/// What the reply to `forceload query` says, if it is one.
pub fn is_forceloaded(reply: &str) -> Option<bool> {
    let reply = plain(reply);
    reply.starts_with("Chunk at ").then(|| !reply.contains(" is not marked "))
}

/// The state that a reply to `tick query`, `tick freeze` or `tick unfreeze` names. A game that is
/// paused calls itself running.
pub fn tick_state(reply: &str) -> Option<TickState> {
    let reply = plain(reply);
    // 1.20.4 says "The game runs normally".
    let state = reply.strip_prefix("The game is ").or(reply.strip_prefix("The game "))?;
    let states = [
        ("frozen", TickState::Frozen),
        ("sprinting", TickState::Sprinting),
        ("run", TickState::Running),
    ];
    states.into_iter().find_map(|(word, tick_state)| state.starts_with(word).then_some(tick_state))
}

/// Whether the game has begun a `tick step`.
pub fn is_stepping(reply: &str) -> bool {
    plain(reply).starts_with("Stepping ")
}

/// The reply starts with a display name, which players control, so it is read from its end.
fn entity_data(reply: &str) -> Option<String> {
    Some(plain(reply).rsplit_once(" has the following entity data: ")?.1.trim_end().to_owned())
}

/// The block that the reply to a query of `Pos` points into.
pub fn position(reply: &str) -> Option<BlockPos> {
    entity_data(reply)?.replace('d', "").parse().ok()
}

/// The nearest compass direction to the yaw in the reply to a query of `Rotation`.
pub fn facing(reply: &str) -> Option<Facing> {
    entity_data(reply)?.strip_prefix('[')?.split_once('f')?.0.parse().ok().map(Facing::of_yaw)
}

/// The id in the reply to a query of `Dimension`.
pub fn dimension(reply: &str) -> Option<DimensionId> {
    entity_data(reply)?.trim_matches('"').parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fill_limit_is_read_in_both_wordings() {
        for rest in ["specified 9)", "but specified 9)"] {
            let reply = format!("Too many blocks in the specified area (maximum 5, {rest}");
            assert_eq!(written(&reply), Written::TooMany(5));
        }
        assert_eq!(["", "That position is not loaded"].map(written), [Written::No; 2]);
    }

    #[test]
    fn a_display_name_cannot_fake_a_position() {
        let data = " has the following entity data: ";
        let reply = format!("A{data}[9d, 9d, 9d]{data}[-0.5d, 64.0d, 1.0E-5d]");
        assert_eq!(position(&reply), Some(BlockPos { x: -1, y: 64, z: 0 }));
    }
}
