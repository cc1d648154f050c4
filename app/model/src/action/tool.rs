//! An action's MCP tool. The doc comment of a field is what a model reads about that argument.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::route::to_json;
use super::{Action, Endpoint, SchemaFn, from_json};
use crate::Result;

/// The tool that runs `A`. It has the action's name.
pub type Tool<A> = Endpoint<A, ToolInfo, Value, Vec<Content>>;

/// What is known of a tool without running it.
#[derive(Debug, Clone, Copy)]
pub struct ToolInfo {
    /// What a model is told. Claude Code cuts this at 2 KB.
    pub description: &'static str,
    /// Its arguments.
    pub input: SchemaFn,
    /// Whether it can replace what is in the world. The result of any other tool is refused when it
    /// is too long, since it can be asked for again in a smaller form.
    pub is_destructive: bool,
}

/// One item of a tool's result. There is no structured content: some clients then drop the text.
pub enum Content {
    /// Text, which is often JSON.
    Text(String),
    /// An image.
    Png(Vec<u8>),
}

impl<A: Action + DeserializeOwned + JsonSchema> Tool<A> {
    /// A tool that gives the result as JSON.
    pub const fn new(description: &'static str) -> Self
    where
        A::Output: Serialize,
    {
        Self::with_writer(description, |output| Ok(vec![Content::Text(to_json(&output)?)]))
    }

    /// A tool that gives what `write` makes of the result.
    pub const fn with_writer(
        description: &'static str,
        write: fn(A::Output) -> Result<Vec<Content>>,
    ) -> Self {
        let info = ToolInfo { description, input: A::json_schema, is_destructive: false };
        Self { info, read: from_json, write }
    }

    /// Sets [`ToolInfo::is_destructive`].
    pub const fn destructive(mut self) -> Self {
        self.info.is_destructive = true;
        self
    }
}

impl<A: Action<Output = String> + DeserializeOwned + JsonSchema> Tool<A> {
    /// A tool that gives its text as it is.
    pub const fn text(description: &'static str) -> Self {
        Self::with_writer(description, |text| Ok(vec![Content::Text(text)]))
    }
}
