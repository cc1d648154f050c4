//! Comparing a box with a backup, and putting it back as it was.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Post};
use crate::action::{Action, Audit, Form, Route, Tool};
use crate::{
    BackupId, BlockPos, Bounds, Comparison, DimensionId, JobId, Notice, Permission, RestoreId,
    RestoreInfo,
};

/// The arguments of `diff_blocks`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiffBlocks {
    /// The backup of the earlier moment. list_backups gives the ids.
    pub backup: BackupId,
    /// The backup of the later moment. Without one, that is now, and the game saves once.
    pub to: Option<BackupId>,
    /// One corner of the box, as [x, y, z]. It can be 256 blocks along x and z, and of any height.
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for DiffBlocks {
    type Output = Comparison;
    const NAME: &str = "diff_blocks";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/backups/{backup}/diff", "What has changed in a box since a backup")
            .json(),
    );
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/diff", |it| Ok(Notice::Compared(Box::new(it)))));
    const TOOL: Option<Tool<Self>> = Some(Tool::new(DIFF_BLOCKS));

    fn audit(&self) -> Audit {
        let Self { backup, pos1, pos2, dimension, .. } = self;
        Audit::Read(format!("{pos1} to {pos2} in {dimension} with backup {backup}"))
    }
}

const DIFF_BLOCKS: &str = "Says what has changed in a box between a backup and now, or between two \
        backups: blocks removed, placed and swapped, items that left or entered each container, and \
        pets, villagers and frames that are gone. What happens by itself is counted apart, as growth, \
        decay, flow and signal. Each kind has its count and its first blocks. It cannot tell who did \
        it, and only an admin can restore.";

/// Puts a box back as a backup has it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RestoreBlocks {
    /// The backup of the good moment.
    pub backup: BackupId,
    /// That of a bad moment. With one, only what changed between the two, and not since, is put back.
    pub bad: Option<BackupId>,
    /// One corner of the box. It can be 256 blocks along x and z, and of any height.
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// Change nothing. The job's result is then the preview.
    #[serde(default)]
    pub dry_run: bool,
}

impl RestoreBlocks {
    /// Its box.
    pub fn bounds(&self) -> Bounds {
        Bounds { pos1: self.pos1, pos2: self.pos2, dimension: self.dimension.clone() }
    }
}

impl Action for RestoreBlocks {
    type Output = JobId;
    const NAME: &str = "restore.start";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/backups/{backup}/restore", "Put a box back as a backup has it")
            .job(),
    );
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/restores", |job| Ok(Notice::Started("restore", job))));

    fn audit(&self) -> Audit {
        let detail = format!("{} from backup {}", self.bounds(), self.backup);
        if self.dry_run { Audit::Read(detail + ", as a dry run") } else { Audit::Change(detail) }
    }
}

/// Lists the latest restores, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListRestores {}

impl Action for ListRestores {
    type Output = Vec<RestoreInfo>;
    const NAME: &str = "restore.list";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/restores", "The latest restores").list("restores"));
}

/// Goes on with a restore that was cut short.
#[derive(Deserialize, JsonSchema)]
pub struct ContinueRestore {
    /// The restore.
    pub id: RestoreId,
}

impl Action for ContinueRestore {
    type Output = JobId;
    const NAME: &str = "restore.continue";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/restores/{id}/continue", "Go on with a restore that was cut short")
            .job(),
    );
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/restores/{id}/continue", |job| Ok(Notice::Started("restore", job))));

    fn audit(&self) -> Audit {
        Audit::Change(format!("restore {}", self.id))
    }
}

/// Takes back all that a restore has done.
#[derive(Deserialize, JsonSchema)]
pub struct UndoRestore {
    /// The restore.
    pub id: RestoreId,
}

impl Action for UndoRestore {
    type Output = JobId;
    const NAME: &str = "restore.undo";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/restores/{id}/undo", "Undo a restore").job());
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/restores/{id}/undo", |job| Ok(Notice::Started("restore", job))));

    fn audit(&self) -> Audit {
        Audit::Change(format!("restore {}", self.id))
    }
}
