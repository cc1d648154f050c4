use std::collections::BTreeMap;

use model::{BackupId, BlockBox, BlockPos, Bounds, DimensionId, JobId, Result};

/// The layers besides the online players: each one's field, its label, and whether it starts on.
pub(super) const LAYERS: [(&str, &str, bool); 5] = [
    ("spawn", "Spawn", true),
    ("offline", "Offline players", false),
    ("forced", "Forced chunks", false),
    ("bounds", "Builders' bounds", true),
    ("edits", "Recent edits", false),
];

/// The query string of the map.
#[derive(Debug, Clone)]
pub struct MapQuery {
    /// The moment that is shown, unless that is now.
    pub backup: Option<BackupId>,
    /// The moment since which changes are marked.
    pub since: Option<BackupId>,
    /// The job of a search.
    pub search: Option<JobId>,
    /// The job of a restore.
    pub restore: Option<JobId>,
    fields: BTreeMap<String, String>,
}

impl MapQuery {
    /// Leaves out the fields that are empty.
    pub fn new(mut fields: BTreeMap<String, String>) -> Self {
        fields.retain(|_, value| !value.is_empty());
        let number = |name: &str| fields.get(name)?.parse().ok();
        let ([backup, since], [search, restore]) = (
            ["backup", "since"].map(|it| number(it).map(BackupId)),
            ["search", "restore"].map(|it| number(it).map(JobId)),
        );
        Self { backup, since, search, restore, fields }
    }

    /// The dimension that is shown.
    pub fn dimension(&self) -> DimensionId {
        let copied = || self.fields.get("at")?.parse::<model::TypedPlace>().ok()?.dimension;
        copied()
            .or_else(|| self.fields.get("dimension")?.parse().ok())
            .unwrap_or_else(DimensionId::overworld)
    }

    /// Whether the layer with this field is on. An unticked box sends nothing, so `layers` says that
    /// the boxes have been sent.
    pub fn shows(&self, layer: &str) -> bool {
        match self.fields.contains_key("layers") {
            true => self.fields.contains_key(layer),
            false => LAYERS.iter().any(|&(field, _, starts_on)| field == layer && starts_on),
        }
    }

    pub(super) fn text(&self, field: &str) -> String {
        self.fields.get(field).cloned().unwrap_or_default()
    }

    /// Whether the marked place has a y of its own.
    pub(super) fn has_height(&self) -> bool {
        ["at", "pos1"].iter().any(|field| self.text(field).parse::<BlockPos>().is_ok())
    }

    /// A position that may lack its y, as one from the map does.
    fn position(&self, field: &str, y: i32) -> Option<Result<BlockPos>> {
        let text = self.fields.get(field)?;
        Some(match text.split([' ', ',']).filter(|it| !it.is_empty()).collect::<Vec<_>>()[..] {
            [x, z] => format!("{x} {y} {z}").parse(),
            _ => text.parse(),
        })
    }

    /// The marked place or box. Without heights, a box reaches from bedrock to the sky.
    pub(super) fn try_selection(&self) -> Option<Result<BlockBox>> {
        if let Some(at) = self.position("at", 0) {
            return Some(at.map(|at| BlockBox::between(at, at)));
        }
        let [_, nether, end] = DimensionId::vanilla();
        let is_shallow = [nether, end].contains(&self.dimension());
        let (low, high) = if is_shallow { (0, 255) } else { (-64, 319) };
        let (pos1, pos2) = (self.position("pos1", low)?, self.position("pos2", high)?);
        Some(pos1.and_then(|pos1| Ok(BlockBox::between(pos1, pos2?))))
    }

    pub(super) fn selection(&self) -> Option<BlockBox> {
        self.try_selection()?.ok()
    }

    /// The marked box, if it is more than a place.
    pub(super) fn bounds(&self) -> Option<Bounds> {
        let area = self.selection().filter(|_| !self.fields.contains_key("at"))?;
        Some(Bounds { pos1: area.min, pos2: area.max, dimension: self.dimension() })
    }

    /// The middle of what is marked.
    pub fn middle(&self) -> Option<BlockPos> {
        self.selection().map(|area| area.min.plus(area.size().map(|length| length as i32 / 2)))
    }
}
