//! The commands that look at the world, change it, and steer its time.

use model::{BlockBox, BlockPos, BlockState, PlayerName, ResourceId};

use super::Command;

impl Command {
    fn within(dimension: &ResourceId, rest: std::fmt::Arguments<'_>) -> Self {
        Self(format!("execute in {dimension} {rest}"))
    }

    /// Sets every block of a box.
    pub fn fill(dimension: &ResourceId, area: BlockBox, state: &BlockState) -> Self {
        let (min, max) = (area.min.spaced(), area.max.spaced());
        match area.volume() {
            1 => Self::within(dimension, format_args!("run setblock {min} {state}")),
            _ => Self::within(dimension, format_args!("run fill {min} {max} {state}")),
        }
    }

    /// Sets those blocks of a box that are of the same kind as `old`.
    pub fn replace(
        dimension: &ResourceId,
        area: BlockBox,
        state: &BlockState,
        old: &BlockState,
    ) -> Self {
        let (min, max) = (area.min.spaced(), area.max.spaced());
        Self::within(dimension, format_args!("run fill {min} {max} {state} replace {}", old.id))
    }

    /// A `data` command that an edit's plan has written, and found short enough.
    pub fn write_data(dimension: &ResourceId, planned: &str) -> Self {
        Self::within(dimension, format_args!("run {planned}"))
    }

    /// Asks whether the block at `pos` has this id and these properties. Loads no chunk.
    pub fn test_block(dimension: &ResourceId, pos: BlockPos, state: &BlockState) -> Self {
        Self::within(dimension, format_args!("if block {} {state}", pos.spaced()))
    }

    /// Asks whether time passes in the chunk of `pos`. Known since 1.19.4.
    pub fn test_loaded(dimension: &ResourceId, pos: BlockPos) -> Self {
        Self::within(dimension, format_args!("if loaded {}", pos.spaced()))
    }

    /// Asks whether the chunk of `pos` is force-loaded.
    pub fn query_forceload(dimension: &ResourceId, pos: BlockPos) -> Self {
        Self::within(dimension, format_args!("run forceload query {} {}", pos.x, pos.z))
    }

    /// Force-loads the chunk of `pos`, or ends that.
    pub fn forceload(dimension: &ResourceId, pos: BlockPos, is_on: bool) -> Self {
        let verb = if is_on { "add" } else { "remove" };
        Self::within(dimension, format_args!("run forceload {verb} {} {}", pos.x, pos.z))
    }

    /// Stops time for everyone, or lets it go on.
    pub fn freeze(is_on: bool) -> Self {
        Self(if is_on { "tick freeze" } else { "tick unfreeze" }.to_owned())
    }

    /// Lets a frozen game run for so many ticks. It replies before they have run.
    pub fn step(ticks: u32) -> Self {
        Self(format!("tick step {ticks}"))
    }

    /// Cancels what is left of a step.
    pub fn stop_step() -> Self {
        Self("tick step stop".to_owned())
    }

    /// Asks for one small field of a player, which even Paper gives whole.
    pub fn query_player(player: &PlayerName, field: &'static str) -> Self {
        Self(format!("data get entity {player} {field}"))
    }
}
