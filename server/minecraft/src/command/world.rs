//! The commands that look at the world, change it, and steer its time.

use model::{BlockBox, BlockPos, BlockState, DimensionId, PlayerName};

use super::Command;

/// The game drops a link whose packet arrives in two parts. This leaves room for the headers of a
/// tunnel and for a dialect's prefix. A typed command is rarely so long, and gets no such room.
const MAX_WHOLE_SEGMENT_BYTES: usize = 1340;

impl Command {
    fn within(dimension: &DimensionId, rest: std::fmt::Arguments<'_>) -> Self {
        Self::own(format!("execute in {dimension} {rest}"))
    }

    /// Sets those blocks of a box that have the id and the properties of `old`. Since 1.21.5,
    /// `is_strict` places them without any update.
    pub fn replace(
        dimension: &DimensionId,
        area: BlockBox,
        state: &BlockState,
        old: &BlockState,
        is_strict: bool,
    ) -> Self {
        let (min, max, mode) =
            (area.min.spaced(), area.max.spaced(), if is_strict { " strict" } else { "" });
        Self::within(dimension, format_args!("run fill {min} {max} {state} replace {old}{mode}"))
    }

    /// A `data` command that an edit's plan has written, and found short enough.
    pub fn write_data(dimension: &DimensionId, planned: &str) -> Self {
        Self::within(dimension, format_args!("run {planned}"))
    }

    /// Asks whether the block at `pos` has this id and these properties. Loads no chunk.
    pub fn test_block(dimension: &DimensionId, pos: BlockPos, state: &BlockState) -> Self {
        Self::within(dimension, format_args!("if block {} {state}", pos.spaced()))
    }

    /// Tests a chain of conditions that is no longer than [`max_conditions`](Self::max_conditions).
    pub fn test_conditions(dimension: &DimensionId, conditions: &str) -> Self {
        Self::within(dimension, format_args!("{conditions}"))
    }

    /// How many bytes of conditions fit into one command.
    pub fn max_conditions(dimension: &DimensionId) -> usize {
        MAX_WHOLE_SEGMENT_BYTES - Self::test_conditions(dimension, "").text.len()
    }

    /// Asks for the data of a block entity.
    pub fn query_block_data(dimension: &DimensionId, pos: BlockPos) -> Self {
        Self::within(dimension, format_args!("run data get block {}", pos.spaced()))
    }

    /// Asks whether a box has no item frame and no painting.
    pub fn test_nothing_hangs(dimension: &DimensionId, area: BlockBox) -> Self {
        let (BlockPos { x, y, z }, [dx, dy, dz]) = (area.min, area.size().map(|length| length - 1));
        let test = |kind| {
            format!("unless entity @e[type={kind},x={x},y={y},z={z},dx={dx},dy={dy},dz={dz}]")
        };
        Self::test_conditions(
            dimension,
            &["item_frame", "glow_item_frame", "painting"].map(test).join(" "),
        )
    }

    /// Asks whether any player is in a dimension.
    pub fn test_players_in(dimension: &DimensionId) -> Self {
        Self::test_conditions(dimension, "if entity @a[distance=0..]")
    }

    /// Asks which chunks of a dimension are force-loaded.
    pub fn list_forceloads(dimension: &DimensionId) -> Self {
        Self::within(dimension, format_args!("run forceload query"))
    }

    /// Asks whether time passes in the chunk of `pos`. Known since 1.19.4.
    pub fn test_loaded(dimension: &DimensionId, pos: BlockPos) -> Self {
        Self::within(dimension, format_args!("if loaded {}", pos.spaced()))
    }

    /// Asks whether the chunk of `pos` is force-loaded.
    pub fn query_forceload(dimension: &DimensionId, pos: BlockPos) -> Self {
        Self::within(dimension, format_args!("run forceload query {} {}", pos.x, pos.z))
    }

    /// Force-loads the chunk of `pos`, or ends that.
    pub fn forceload(dimension: &DimensionId, pos: BlockPos, is_on: bool) -> Self {
        let verb = if is_on { "add" } else { "remove" };
        Self::within(dimension, format_args!("run forceload {verb} {} {}", pos.x, pos.z))
    }

    /// Stops time for everyone, or lets it go on.
    pub fn freeze(is_on: bool) -> Self {
        Self::own(if is_on { "tick freeze" } else { "tick unfreeze" })
    }

    /// Lets a frozen game run for so many ticks. It replies before they have run.
    pub fn step(ticks: u32) -> Self {
        Self::own(format!("tick step {ticks}"))
    }

    /// Cancels what is left of a step.
    pub fn stop_step() -> Self {
        Self::own("tick step stop")
    }

    /// Asks for one small field of a player, which even Paper gives whole.
    pub fn query_player(player: &PlayerName, field: &'static str) -> Self {
        Self::own(format!("data get entity {} {field}", player.as_entity()))
    }
}
