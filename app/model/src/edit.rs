//! The blocks of an edit, and the report on it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text::word_enum;
use crate::{BlockBox, BlockPos, BlockState, DimensionId, EditId, Error, Label, Result, UnixTime};

/// A caller's own name for one request, by which a retry is known.
pub type OperationId = Label;

/// A block to be placed.
#[derive(Debug, Clone, Serialize)]
pub struct Placement {
    /// Its position.
    pub pos: BlockPos,
    /// Its id and properties. A property that is left out gets its default.
    pub state: BlockState,
    /// Its contents, as `get_block_data` gives them.
    pub data: Option<Map<String, Value>>,
}

/// Blocks as `get_blocks` lists them. Its whole result will do too, if that has one sample.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Placements(pub Vec<Placement>);

impl TryFrom<Value> for Placements {
    type Error = Error;

    fn try_from(list: Value) -> Result<Self> {
        let not_a_list = || Error::invalid("Give a list of [id, [x, y, z], properties].");
        let list = match list {
            // Some clients send a nested argument as its JSON text.
            Value::String(text) => serde_json::from_str(&text).map_err(|_| not_a_list())?,
            list => list,
        };
        let entries = match list.as_array().map(Vec::as_slice) {
            Some([Value::Array(sample)]) if sample.first().is_none_or(Value::is_array) => sample,
            entries => entries.ok_or_else(not_a_list)?,
        };
        let numbered = |(index, entry)| {
            Placement::read(entry).map_err(|why| Error::invalid(format!("Block {index}: {why}")))
        };
        entries.iter().enumerate().map(numbered).collect::<Result<_>>().map(Self)
    }
}

impl Placement {
    fn read(entry: &Value) -> Result<Self> {
        let misshapen = || {
            Error::invalid(
                r#"Write a block like ["minecraft:repeater", [8, 70, 8], {"facing": "west"}]."#,
            )
        };
        let parts = entry.as_array().filter(|parts| parts.len() <= 4).map(Vec::as_slice);
        let Some([Value::String(id), pos, rest @ ..]) = parts else { return Err(misshapen()) };
        let object = |index: usize| match rest.get(index) {
            None | Some(Value::Null) => Ok(None),
            Some(part) => part.as_object().map(Some).ok_or_else(misshapen),
        };
        let mut state: BlockState = id.parse()?;
        state.properties.extend(object(0)?.into_iter().flatten().map(|(name, value)| {
            (name.into(), value.as_str().map_or_else(|| value.to_string().into(), Into::into))
        }));
        let pos = BlockPos::deserialize(pos).map_err(|cause| Error::invalid(cause.to_string()))?;
        Ok(Self { pos, state: state.checked()?, data: object(1)?.cloned() })
    }
}

/// Tuples are not among the schemas that every client takes.
impl JsonSchema for Placements {
    fn schema_name() -> Cow<'static, str> {
        "Placements".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "array", "items": { "anyOf": [
            { "type": "string" }, { "type": "array", "items": { "type": "integer" } }, { "type": "object" },
        ]}}})
    }
}

word_enum!(
    /// How far an edit has come.
    EditState, "a state of an edit" {
        /// It is a dry run.
        Planned = "planned",
        /// It has begun, and has not been seen to end. Any part of it may have been placed.
        Unfinished = "unfinished",
        /// Every command has been sent.
        Done = "done",
        /// Its undo has begun, and has not been seen to end. It can be undone again.
        Undoing = "undoing",
        /// Some of its blocks were left alone, or did not go back. It can be undone again, for those.
        PartlyUndone = "partly_undone",
        /// Nothing of it is left.
        Undone = "undone",
    }
);

/// Some blocks that did not go as asked.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Exceptions")]
pub struct BlockProblems {
    /// How many blocks.
    pub count: usize,
    /// Where the first few are, and what happened there.
    pub first: Vec<(BlockPos, String)>,
}

impl BlockProblems {
    /// Adds all of `other`.
    pub fn append(&mut self, other: Self) {
        let count = self.count + other.count;
        other.first.into_iter().for_each(|(pos, why)| self.add(pos, 1, why));
        self.count = count;
    }

    const MAX_LISTED: usize = 32;

    /// Counts `blocks` more, starting at `pos`.
    pub fn add(&mut self, pos: BlockPos, blocks: usize, what: impl ToString) {
        self.count += blocks;
        if self.first.len() < Self::MAX_LISTED {
            self.first.push((pos, crate::shortened(&what.to_string(), 200)));
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

/// What an edit would take the place of, but for air.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Replaced {
    /// How many blocks of each of the commonest ids.
    pub counts: BTreeMap<String, usize>,
    /// The containers that hold something.
    #[serde(default, skip_serializing_if = "BlockProblems::is_empty")]
    pub containers: BlockProblems,
    /// The blocks that look as if someone had placed them.
    #[serde(default, skip_serializing_if = "BlockProblems::is_empty")]
    pub built: BlockProblems,
}

/// What an edit or an undo did, or in a dry run would do.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct EditReport {
    /// What `undo_edit` takes. A dry run of an edit has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit_id: Option<EditId>,
    /// The edit that an undo is on record as. Undoing that reverses the undo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undo_id: Option<EditId>,
    /// The later edits that an undo has undone first, newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_undone: Vec<EditId>,
    /// How far it has come.
    pub state: EditState,
    /// How many blocks were not as wanted, and so are set.
    pub blocks: usize,
    /// How many game commands that takes.
    pub commands: usize,
    /// The blocks that the game refused, or that did not stay. In a dry run, those that would not stay.
    #[serde(default, skip_serializing_if = "BlockProblems::is_empty")]
    pub failed: BlockProblems,
    /// Other blocks that lose what they rest on. An undo puts them back.
    #[serde(default, skip_serializing_if = "BlockProblems::is_empty")]
    pub dropped: BlockProblems,
    /// What someone has changed since the edit, and the undo leaves alone.
    #[serde(default, skip_serializing_if = "BlockProblems::is_empty")]
    pub left_alone: BlockProblems,
    /// For a dry run, what is there now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Replaced>,
    /// How many blocks could not be checked afterwards.
    #[serde(skip)]
    pub unchecked: usize,
    /// What else the caller should know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl EditReport {
    /// A report with nothing to remark on.
    pub fn new(state: EditState, blocks: usize, commands: usize) -> Self {
        let [failed, dropped, left_alone] = Default::default();
        Self {
            edit_id: None,
            undo_id: None,
            also_undone: Vec::new(),
            state,
            blocks,
            commands,
            failed,
            dropped,
            left_alone,
            replaces: None,
            unchecked: 0,
            warnings: Vec::new(),
        }
    }

    /// The report in a line, for people.
    pub fn summary(&self) -> String {
        let edit = self.edit_id.map_or("Dry run".to_owned(), |id| format!("Edit {}", id.0));
        let mut line =
            format!("{edit}: {}, {} set", self.state.words(), crate::counted(self.blocks, "block"));
        if !self.also_undone.is_empty() {
            line += &format!(", with {}", crate::counted(self.also_undone.len(), "later edit"));
        }
        for (what, some) in
            [("failed", &self.failed), ("dropped", &self.dropped), ("left alone", &self.left_alone)]
        {
            if let Some((pos, why)) = some.first.first() {
                line += &format!("; {} {what}, first {pos}: {why}", some.count);
            }
        }
        line
    }
}

impl EditState {
    /// The state as a page shows it.
    pub fn words(self) -> String {
        self.as_str().replace('_', " ")
    }
}

/// An edit that is on record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditInfo {
    /// What an undo takes.
    pub id: EditId,
    /// When it began.
    pub at: UnixTime,
    /// Who made it.
    pub actor: String,
    /// What it was, in a few words.
    pub summary: String,
    /// The label that it was given.
    pub label: Option<String>,
    /// The box around it.
    pub area: BlockBox,
    /// Where that is.
    pub dimension: DimensionId,
    /// How far it has come.
    pub state: EditState,
    /// How many blocks it was to set.
    pub blocks: usize,
    /// How many of those failed.
    pub failed: usize,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn blocks_are_taken_bare_as_a_whole_result_or_as_its_text() {
        let blocks = json!([["repeater", [1, 2, 3], { "delay": 2, "locked": false }]]);
        for given in [blocks.clone(), json!([blocks]), json!(json!([blocks]).to_string())] {
            let [block] = &Placements::try_from(given).unwrap().0[..] else { panic!() };
            assert_eq!(block.state.to_string(), "minecraft:repeater[delay=2,locked=false]");
        }
    }

    #[test]
    fn a_bad_block_is_named_by_its_place_in_the_list() {
        for bad in [json!(["a", [1, 2]]), json!(["a", [1, 2, 3], { "b": "c] destroy" }]), json!(7)]
        {
            let error = Placements::try_from(json!([["air", [0, 0, 0]], bad])).unwrap_err();
            assert!(error.message.starts_with("Block 1: "), "{error}");
        }
    }
}
