//! Finds the later edits that have to be undone before an earlier one can be.
//!
//! Undoing the earlier one first would leave its blocks in the later ones' records, and their undo
//! would then bring those blocks back for good.

use std::collections::{BTreeMap, HashSet};

use model::{BlockBox, BlockPos, EditId, EditInfo, ErrorCode, Result};
use sqlx::FromRow;
use world::edit::{Record, WIDE_MARGIN};

use super::Edits;
use super::turns::are_near;
use crate::core::error::OrInternal;

/// How many later edits one undo can take along.
pub(super) const MAX_LATER_EDITS: usize = 100;

#[derive(FromRow)]
struct LaterRow {
    id: i64,
    undoes: Option<i64>,
    is_undone: bool,
    #[sqlx(json)]
    area: BlockBox,
}

impl Edits {
    /// The edits that have changed blocks of `edit` since, or blocks of another such edit. They come
    /// with their records, oldest first.
    pub(super) async fn later_edits(
        &self,
        edit: &EditInfo,
        record: &Record,
    ) -> Result<Vec<(EditId, Record)>> {
        let rows = sqlx::query_as::<_, LaterRow>(
            "SELECT id, undoes, state = 'undone' AS is_undone, area FROM edits
             WHERE id > ? AND dimension = ? AND world_id IN current_world ORDER BY id",
        );
        let rows = rows.bind(edit.id.0).bind(edit.dimension.as_str()).fetch_all(&self.db);
        let rows = rows.await.or_internal("look for later edits")?;

        let mut changed: HashSet<BlockPos> = record.changed_positions().collect();
        let (mut areas, mut found) = (vec![edit.area], Vec::new());
        for row in in_effect(edit.id, rows) {
            if !areas.iter().any(|&area| are_near(area, row.area, WIDE_MARGIN[0])) {
                continue;
            }
            let record = self.record(EditId(row.id)).await?;
            if !record.changed_positions().any(|pos| changed.contains(&pos)) {
                continue;
            }
            if found.len() == MAX_LATER_EDITS {
                return Err(ErrorCode::TooLarge.because(format!(
                    "Nothing was changed. More than {MAX_LATER_EDITS} later edits have changed the \
                     same blocks. Undo edit {} and those after it first.",
                    row.id
                )));
            }
            changed.extend(record.changed_positions());
            areas.push(row.area);
            found.push((EditId(row.id), record));
        }
        Ok(found)
    }
}

/// Leaves out what is undone, and each undo that only cancels an edit from `since` on.
fn in_effect(since: EditId, rows: Vec<LaterRow>) -> Vec<LaterRow> {
    // The undo of an undo makes the first edit again, so every second one in a chain cancels.
    let mut cancels = BTreeMap::new();
    let is_in_effect = |row: &LaterRow| {
        let is_cancelling = row
            .undoes
            .is_some_and(|target| target >= since.0 && cancels.get(&target) != Some(&true));
        cancels.insert(row.id, is_cancelling);
        !row.is_undone && !is_cancelling
    };
    rows.into_iter().filter(is_in_effect).collect()
}
