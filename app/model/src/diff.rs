//! What differs between two moments of a box, and the restore that puts the earlier one back.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{BackupId, BlockPos, BlockProblems, Bounds, EditId, JobId, RestoreId, UnixTime};

word_enum!(
    /// What has happened to a block.
    ChangeKind, "a kind of change" {
        /// It is gone.
        Removed = "removed",
        /// It is new.
        Placed = "placed",
        /// Another is in its place, or it has been turned.
        Swapped = "swapped",
        /// It holds other items, or has other words.
        Contents = "contents",
        /// A plant has grown, copper has aged, or snow has fallen.
        Growth = "growth",
        /// Leaves or grass have died, or ice has melted.
        Decay = "decay",
        /// Water or lava has flowed.
        Flow = "flow",
        /// Redstone has switched it, or it has been opened.
        Signal = "signal",
    }
);

impl ChangeKind {
    /// Whether it happens with nobody there.
    pub fn is_natural(self) -> bool {
        self >= Self::Growth
    }
}

/// What has happened to the blocks of a box.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct BlockDiff {
    /// How many blocks have changed in each way, with the first of them.
    pub changes: BTreeMap<ChangeKind, BlockProblems>,
    /// How many containers hold other items.
    pub container_count: usize,
    /// The first of those.
    pub containers: Vec<ContainerDiff>,
    /// The chunks that could not be compared.
    pub unknown_chunks: BlockProblems,
}

/// The items that have left and entered one container.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ContainerDiff {
    /// Where it is.
    pub pos: BlockPos,
    /// Its id.
    pub block: String,
    /// How many fewer there are of each item.
    pub left: BTreeMap<String, i64>,
    /// How many more.
    pub entered: BTreeMap<String, i64>,
}

/// Two moments of a box.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Comparison {
    /// The box.
    pub bounds: Bounds,
    /// The earlier moment's backup, and its time.
    pub from: (BackupId, UnixTime),
    /// The later one's, unless that is now.
    pub to: Option<(BackupId, UnixTime)>,
    /// What has happened to the blocks.
    #[serde(flatten)]
    pub blocks: BlockDiff,
    /// The pets, villagers, frames, paintings, stands, minecarts and named mobs that are nowhere any more.
    pub entities_gone: BlockProblems,
    /// Who was online between the moments, the nearest first. Only admins and moderators are told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<Vec<NearbyPlayer>>,
    /// What a restore would do. Only admins are told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restore: Option<RestorePlan>,
    /// What else the caller should know.
    pub warnings: Vec<String>,
}

/// Someone who was online while a box changed. That does not say who changed it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NearbyPlayer {
    /// Their name.
    pub name: String,
    /// The fewest blocks from the box at which they were seen, and when. Someone who was not seen in
    /// its dimension has none.
    pub nearest: Option<(u32, UnixTime)>,
}

/// What a restore would do.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct RestorePlan {
    /// How many blocks it puts back.
    pub blocks: usize,
    /// How many of those hold items.
    pub containers: usize,
    /// How many entities it brings back.
    pub entities: usize,
    /// About how many commands that takes.
    pub commands: usize,
    /// About how long.
    pub seconds: u64,
    /// The blocks that someone has changed since the bad moment, and that stay.
    pub left_alone: BlockProblems,
    /// What cannot be restored.
    pub impossible: BlockProblems,
    /// What else the caller should know.
    pub warnings: Vec<String>,
}

word_enum!(
    /// How far a restore has come.
    RestoreState, "a state of a restore" {
        /// It is under way.
        Running = "running",
        /// It was cut short, and can be continued or undone.
        Interrupted = "interrupted",
        /// It has been through its whole box.
        Done = "done",
        /// Its undo has begun, and has not taken back all of it.
        PartlyUndone = "partly_undone",
        /// Nothing of it is left.
        Undone = "undone",
    }
);

/// What a restore, or its undo, has done.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct RestoreReport {
    /// The restore.
    pub restore_id: RestoreId,
    /// The edits that it is made of.
    pub edit_ids: Vec<EditId>,
    /// How many blocks are in place.
    pub blocks: usize,
    /// How many entities.
    pub entities: usize,
    /// What someone had changed since, and stays.
    pub left_alone: BlockProblems,
    /// What could not be done.
    pub failed: BlockProblems,
    /// The first few warnings of its edits.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl RestoreReport {
    const MAX_WARNINGS: usize = 12;

    /// Adds those that it does not have yet.
    pub fn add_warnings(&mut self, mut warnings: Vec<String>) {
        warnings.retain(|it| !self.warnings.contains(it));
        self.warnings.append(&mut warnings);
        self.warnings.truncate(Self::MAX_WARNINGS);
    }
}

/// A restore that is on record.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RestoreInfo {
    /// What continues or undoes it.
    pub id: RestoreId,
    /// When it began.
    pub at: UnixTime,
    /// Who began it.
    pub actor: String,
    /// Its box.
    pub bounds: Bounds,
    /// The backup of the good moment.
    pub backup: BackupId,
    /// How far it has come.
    pub state: RestoreState,
    /// The job that last worked on it.
    pub job_id: Option<JobId>,
    /// What its last job has done, once that has ended.
    pub report: Option<RestoreReport>,
}
