//! Turns the call of a tool into an action.

use model::arena::GameAction;
use model::{Error, Label, Result};
use panel::Caller;
use panel::arena::{Controller, Observe, Play, Resume, Resumed, Start};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::menu::{
    LevelArguments, NoArguments, ResumeArguments, SequenceArguments, StartArguments,
};
use super::results;
use crate::web::App;
use crate::web::api::from_json;

const MAX_ID_BYTES: usize = 128;

/// A call of one of the arena's tools.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ToolCall {
    /// The tool's name.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
    pub arguments: JsonObject,
    /// The name of the client.
    pub harness: Label,
    /// An adapter's own secret, which stands in for the `lease` argument.
    pub controller: Option<String>,
}

/// An adapter's sign of life.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Beat {
    /// The adapter's own secret.
    pub controller: String,
}

impl ToolCall {
    pub async fn run(self, app: &App, caller: &Caller) -> Result<Value> {
        let Self { tool, mut arguments, harness, controller } = self;
        let lease = take_id(&mut arguments, "lease")?;
        let operation_id = take_id(&mut arguments, "operation_id")?;
        let controller = controller.map_or(Controller::Handle(lease), Controller::Adapter);
        let (panel, arguments) = (&app.panel, Value::Object(arguments));

        let actions = match tool.as_str() {
            "start" if !arguments["run_id"].is_null() => {
                let wrong =
                    "start takes no run_id: it claims a free seat. To continue a run, call resume.";
                return Err(Error::invalid(wrong));
            }
            "start" => {
                let StartArguments { model_name } = from_json(arguments)?;
                let start = Start { controller, model_name, harness, operation_id };
                return panel.run(caller, start).await.map(results::seated);
            }
            "resume" => {
                let ResumeArguments { run_id: run } = from_json(arguments)?;
                return Ok(match panel.run(caller, Resume { controller, run, harness }).await? {
                    Resumed::Seated(seated) => results::seated(*seated),
                    Resumed::Pending(id) => results::pending(run, id, &app.addresses.outside_url()),
                });
            }
            "observe" => {
                let NoArguments {} = from_json(arguments)?;
                return panel.run(caller, Observe(controller)).await.map(results::observed);
            }
            "action_sequence" => {
                let SequenceArguments { actions } = from_json(arguments)?;
                let requested = actions.len();
                let played = panel.run(caller, Play { controller, actions, operation_id }).await?;
                return Ok(results::sequence(played, requested));
            }
            "go_to_level" => {
                vec![GameAction::GoToLevel(from_json::<LevelArguments>(arguments)?.level)]
            }
            action => {
                let NoArguments {} = from_json(arguments)?;
                vec![action.parse()?]
            }
        };
        panel.run(caller, Play { controller, actions, operation_id }).await.map(results::action)
    }
}

/// Takes out an argument that all tools share. Models write null or "" for none.
fn take_id(arguments: &mut JsonObject, name: &str) -> Result<Option<String>> {
    match arguments.remove(name).unwrap_or_default() {
        Value::Null => Ok(None),
        Value::String(id) if id.len() <= MAX_ID_BYTES => Ok(Some(id).filter(|id| !id.is_empty())),
        _ => Err(Error::invalid(format!("The {name} is a text of at most {MAX_ID_BYTES} bytes."))),
    }
}
