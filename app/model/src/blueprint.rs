//! Saved builds, and what it takes to make them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{BlueprintId, UnixTime};

/// The longest file that can be uploaded, and the most that a stored blueprint can take.
pub const MAX_BLUEPRINT_BYTES: usize = 4_000_000;

word_enum!(
    /// A kind of file that holds a build. Its word is the file's extension.
    #[derive(Default)]
    BlueprintFormat, "a format" {
        /// Sponge's version 3, which WorldEdit uses.
        #[default]
        Schem = "schem",
        /// Sponge's version 2, for WorldEdit before 7.3.
        SchemV2 = "v2.schem",
        /// Litematica's.
        Litematic = "litematic",
        /// That of the game's structure blocks.
        Structure = "nbt",
    }
);

/// A blueprint that the panel keeps.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct BlueprintInfo {
    /// What the routes take.
    pub id: BlueprintId,
    /// What the tools take.
    pub name: String,
    /// Its length along x, y and z.
    pub size: [usize; 3],
    /// How many of its blocks are not air.
    pub blocks: usize,
    /// Who saved it.
    pub actor: String,
    /// When that was.
    pub at: UnixTime,
    /// Whether it came from a file, and not from this server's world.
    pub is_upload: bool,
}

/// A blueprint, with what it takes to build.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct BlueprintDetail {
    /// The blueprint.
    #[serde(flatten)]
    pub info: BlueprintInfo,
    /// The most needed first.
    pub materials: Vec<Material>,
    /// What would be refused or left out when it is placed.
    pub warnings: Vec<String>,
    /// How the containers were read, if a box was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// One item that a blueprint takes.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Material {
    /// The item's id.
    pub item: String,
    /// How many it takes.
    pub needed: usize,
    /// How many of those the containers in the box lack, if a box was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<usize>,
}
