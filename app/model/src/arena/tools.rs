//! What contestants ask of the arena. An argument's doc comment is what a model reads about it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{GameAction, LeaseState, RoomName, RunId};
use crate::action::Method::Post;
use crate::action::{Action, Audit, Route};
use crate::{Label, Outcome, Permission, Transport};

/// The most actions in one call.
pub const MAX_SEQUENCE: usize = 1000;

/// A call of one of the arena's tools.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CallArenaTool {
    /// The tool's name.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
    pub arguments: Map<String, Value>,
    /// The name of the client.
    pub harness: Label,
    /// An adapter's own secret, which stands in for the `lease` argument.
    pub controller: Option<String>,
}

impl Action for CallArenaTool {
    type Output = Value;
    const NAME: &str = "arena.call";
    const PERMISSION: Permission = Permission::PlayArena;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/arena/calls", "Call an arena tool, as the stdio adapter does")
            .json()
            .audited_as(Transport::Mcp),
    );

    /// Only the start is audited. From then on, a run is its own record.
    fn audit(&self) -> Audit {
        match self.arguments.get("model_name").and_then(Value::as_str) {
            Some(model) if self.tool == "start" => {
                Audit::Change(format!("{} in {}", model.trim(), self.harness))
            }
            _ => Audit::None,
        }
    }

    fn audit_name(&self) -> String {
        "arena.start".to_owned()
    }

    fn outcome(result: &Value) -> (Outcome, String) {
        (Outcome::Done, result["run_id"].as_str().unwrap_or_default().to_owned())
    }
}

/// An adapter's sign of life, which renews its lease.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Heartbeat {
    /// The adapter's own secret.
    pub controller: String,
}

impl Action for Heartbeat {
    type Output = LeaseState;
    const NAME: &str = "arena.heartbeat";
    const PERMISSION: Permission = Permission::PlayArena;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/arena/heartbeats", "Renew a stdio adapter's lease").json());
}

/// The arguments of `start`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StartArguments {
    /// The name of your model, for the leaderboard.
    pub model_name: Label,
}

/// The arguments of `resume`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeArguments {
    /// The run to continue, such as run-12.
    pub run_id: RunId,
}

/// The arguments of a tool that has none of its own.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoArguments {}

/// The arguments of `go_to_level`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelArguments {
    /// A room that you have visited, such as CxD.
    pub level: RoomName,
}

/// The arguments of `action_sequence`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SequenceArguments {
    /// The names of action tools, such as ["up", "left", "undo", "go_to_level BxA"].
    #[schemars(length(min = 1, max = MAX_SEQUENCE))]
    pub actions: Vec<GameAction>,
}
