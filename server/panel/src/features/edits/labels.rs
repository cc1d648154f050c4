//! Finding edits again, by their labels and as text.

use model::{DescribeEdits, EditId, EditInfo, ErrorCode, Label, ListEdits, Result, quoted};

use super::Edits;
use super::later::MAX_LATER_EDITS;
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::clock::now;
use crate::core::error::OrInternal;

const MAX_DESCRIBED: usize = 50;

impl Edits {
    pub(super) async fn describe(&self, call: &Call, request: DescribeEdits) -> Result<String> {
        let edits = self
            .latest(&call.caller, ListEdits { q: request.query, before: request.before })
            .await?;
        let lines: Vec<_> = edits.iter().take(MAX_DESCRIBED).map(line).collect();
        Ok(if lines.is_empty() { "There are no such edits.".to_owned() } else { lines.join("\n") })
    }

    /// The edits with this label that are not undone, oldest first. They are the caller's, or else
    /// those of whoever made the edit `by_maker_of`.
    pub(super) async fn labelled(
        &self,
        caller: &Caller,
        label: &Label,
        by_maker_of: Option<EditId>,
    ) -> Result<Vec<EditId>> {
        if let Some(id) = by_maker_of {
            self.find(caller, id).await?;
        }
        let ids = sqlx::query_scalar(
            "SELECT id FROM edits WHERE label = ? COLLATE NOCASE AND state != 'undone' AND world_id IN current_world
                 AND owner = coalesce((SELECT owner FROM edits WHERE id = ?), ?)
             ORDER BY id",
        );
        let ids = ids.bind(label.as_str()).bind(by_maker_of.map(|id| id.0)).bind(caller.owner());
        let (ids, label): (Vec<i64>, _) =
            (ids.fetch_all(&self.db).await.or_internal("look up a label")?, quoted(label.as_str()));
        match ids.len() {
            0 => Err(ErrorCode::NotFound.because(format!("Nothing was changed. No edit with the label {label} is left to undo."))),
            1..=MAX_LATER_EDITS => Ok(ids.into_iter().map(EditId).collect()),
            count => Err(ErrorCode::TooLarge.because(format!(
                "Nothing was changed. {count} edits have the label {label}, and one call undoes at most {MAX_LATER_EDITS}. Undo the newest by their ids first."
            ))),
        }
    }
}

fn line(edit: &EditInfo) -> String {
    let EditInfo { id, at, summary, area, dimension, state, blocks, .. } = edit;
    let label = edit.label.as_ref().map(|label| format!(" {label:?}")).unwrap_or_default();
    format!(
        "{id}{label}: {summary}; {blocks} blocks in {area}, {dimension}; {state}; {}",
        at.ago(now())
    )
}
