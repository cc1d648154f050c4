//! Edits of the world. A field's doc comment is what a model reads about that argument.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Post};
use crate::action::{Action, Audit, Form, Route, Tool};
use crate::{
    BlockPos, BlockState, DimensionId, EditId, EditInfo, EditReport, EditState, Label, Notice,
    OperationId, Outcome, Permission, Placements, counted,
};

/// The arguments of `set_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetBlocks {
    /// Each is [id, [x, y, z], properties], as get_blocks gives them. minecraft:air removes a block.
    pub blocks: Placements,
    /// Added to every position, as [dx, dy, dz].
    pub offset: Option<BlockPos>,
    /// Check and count, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Any text of your own. A repeated call with the same one only gives the first result again.
    pub operation_id: Option<OperationId>,
    /// Groups edits, for list_edits and undo_edit.
    pub label: Option<Label>,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for SetBlocks {
    type Output = EditReport;
    const NAME: &str = "set_blocks";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/blocks/set", "Place a list of blocks").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new(SET_BLOCKS).destructive());

    fn audit(&self) -> Audit {
        let first =
            self.blocks.0.first().map(|it| it.pos.plus(self.offset.map_or([0; 3], Into::into)));
        let from = first.map(|pos| format!(" from {pos}")).unwrap_or_default();
        Audit::Change(format!(
            "{}{from} in {}",
            counted(self.blocks.0.len(), "block"),
            self.dimension
        ))
    }

    fn outcome(report: &EditReport) -> (Outcome, String) {
        report.for_audit()
    }
}

const SET_BLOCKS: &str = "Places a list of blocks, in the form that get_blocks gives: \
        [[\"minecraft:stone\", [8, 69, 8], {}], [\"minecraft:repeater\", [8, 70, 8], {\"facing\": \
        \"west\"}]]. Blocks that are not listed stay as they are, so clear a space with fill_blocks \
        first. The order does not matter: supports are placed before what rests on them. Give both \
        halves of a door or a bed. A repeater or a comparator faces its input: facing west, it sends \
        its signal east.\n\n\
        A fourth element gives contents: {\"Items\": [{\"Slot\": 0, \"id\": \"minecraft:stone\", \
        \"count\": 3}]} or {\"front_text\": {\"messages\": [\"Hello\"]}}. A stack can have \
        components: custom_name, enchantments and banner_patterns; a banner has patterns. No other data is \
        allowed, and no command, structure, jigsaw or spawner block, portal, TNT, lava or fire.\n\n\
        Every block must be inside your bounds, which server_status gives. The result has the edit_id \
        for undo_edit, and lists under \"failed\" what did not stay and under \"dropped\" the neighbours \
        that lost their support. Give an operation_id, and a call that timed out is safe to repeat.";

/// The arguments of `fill_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FillBlocks {
    /// One corner of the box, as [x, y, z]. Included.
    pub pos1: BlockPos,
    /// The opposite corner. Included.
    pub pos2: BlockPos,
    /// An id, optionally with properties: "stone", "oak_log[axis=x]". "air" clears the box.
    #[schemars(with = "String")]
    pub block: BlockState,
    /// Change only the blocks that match this pattern, as for find_blocks: "air", "*_leaves".
    pub replace: Option<String>,
    /// Check and count, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Any text of your own. A repeated call with the same one only gives the first result again.
    pub operation_id: Option<OperationId>,
    /// Groups edits, for list_edits and undo_edit.
    pub label: Option<Label>,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for FillBlocks {
    type Output = EditReport;
    const NAME: &str = "fill_blocks";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/blocks/fill", "Fill a box").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new(FILL_BLOCKS).destructive());

    fn audit(&self) -> Audit {
        let Self { pos1, pos2, block, dimension, .. } = self;
        Audit::Change(format!("{block}, {pos1} to {pos2} in {dimension}"))
    }

    fn outcome(report: &EditReport) -> (Outcome, String) {
        report.for_audit()
    }
}

const FILL_BLOCKS: &str = "Fills a box of up to 131,072 blocks with one block, or clears it with \
        \"air\". With \"replace\", only the blocks that match are changed. What is in the box is \
        overwritten, so try dry_run first where people have built. Bounds, the result, undo_edit and \
        operation_id are as for set_blocks.";

/// The arguments of `undo_edit`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UndoEdit {
    /// The edit_id that an edit gave.
    pub edit_id: Option<EditId>,
    /// Undo all your edits with this label. With edit_id, all those of whoever made that edit.
    pub label: Option<Label>,
    /// Say what would be restored and what left alone, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Also overwrite what someone has changed since. Only for admins.
    #[serde(default)]
    pub force: bool,
    /// First undo the later edits that have changed the same blocks.
    #[serde(default)]
    pub with_later: bool,
}

impl UndoEdit {
    /// The plain undo of one edit.
    pub fn of(edit_id: EditId) -> Self {
        Self { edit_id: Some(edit_id), ..Self::default() }
    }
}

impl Action for UndoEdit {
    type Output = EditReport;
    const NAME: &str = "undo_edit";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/edits/{edit_id}/undo", "Undo an edit").json());
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/edits/{edit_id}/undo", |report| Ok(Notice::Undone(report))));
    const TOOL: Option<Tool<Self>> = Some(Tool::new(UNDO_EDIT).destructive());

    fn permission(&self) -> Permission {
        if self.force { Permission::Administer } else { Self::PERMISSION }
    }

    fn audit(&self) -> Audit {
        Audit::Change(format!(
            "{}{}{}",
            match &self.label {
                Some(label) => format!("the edits labelled {label}"),
                None => format!("edit {}", self.edit_id.unwrap_or_default()),
            },
            if self.force { ", by force" } else { "" },
            if self.with_later { ", with later edits" } else { "" }
        ))
    }

    fn outcome(report: &EditReport) -> (Outcome, String) {
        report.for_audit()
    }
}

const UNDO_EDIT: &str = "Puts back what one of your edits replaced, with the contents of chests and \
        any neighbours that dropped. A block that someone has changed since is left alone, and listed \
        under \"left_alone\"; a changed signal does not count. If later edits have changed the \
        same blocks, it is refused and names them; with_later undoes those too. Calling it again is \
        safe, and retries what was left alone. To reverse an undo, undo its \"undo_id\".";

/// Undoes an edit, and also overwrites what someone has changed since.
#[derive(Deserialize)]
pub struct ForceUndoEdit {
    /// The edit.
    pub edit_id: EditId,
}

impl ForceUndoEdit {
    /// The same undo, as the API and the tool ask for it.
    pub fn as_undo(&self) -> UndoEdit {
        UndoEdit { force: true, ..UndoEdit::of(self.edit_id) }
    }
}

impl Action for ForceUndoEdit {
    type Output = EditReport;
    const NAME: &str = "undo_edit.force";
    const PERMISSION: Permission = Permission::Administer;
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/edits/{edit_id}/force-undo", |report| Ok(Notice::Undone(report))));

    fn audit(&self) -> Audit {
        self.as_undo().audit()
    }

    fn audit_name(&self) -> String {
        UndoEdit::NAME.to_owned()
    }

    fn outcome(report: &EditReport) -> (Outcome, String) {
        report.for_audit()
    }
}

/// Lists the latest edits that the caller may undo, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListEdits {
    /// Text that the summary, the label or the name of whoever made it holds, in any letter case.
    pub q: String,
    /// Lists only edits older than this one.
    pub before: Option<EditId>,
}

impl ListEdits {
    /// Edits on a full page.
    pub const PAGE_SIZE: usize = 50;
}

impl Action for ListEdits {
    type Output = Vec<EditInfo>;
    const NAME: &str = "edit.list";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/edits", "The latest edits that the caller may undo").list("edits"),
    );
}

/// The arguments of `list_edits`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DescribeEdits {
    /// Text in the label or the summary.
    #[serde(default)]
    pub query: String,
    /// Only edits older than this edit_id.
    pub before: Option<EditId>,
}

impl Action for DescribeEdits {
    type Output = String;
    const NAME: &str = "list_edits";
    const PERMISSION: Permission = Permission::EditWorld;
    const TOOL: Option<Tool<Self>> = Some(Tool::text(
        "Lists your latest 50 edits, also from earlier sessions, with their labels and places.",
    ));

    fn audit(&self) -> Audit {
        Audit::Read(self.query.clone())
    }
}

impl EditReport {
    pub(super) fn for_audit(&self) -> (Outcome, String) {
        let outcome = match self.state {
            EditState::Unfinished | EditState::Undoing => Outcome::Unknown,
            EditState::PartlyUndone => Outcome::Refused,
            EditState::Planned => Outcome::Done,
            _ if !self.failed.is_empty() => Outcome::Refused,
            _ => Outcome::Done,
        };
        (outcome, self.summary())
    }
}
