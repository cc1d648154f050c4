//! The arena's tools. They are one action, since they share their lease and their access rule.

use std::sync::Arc;

use model::action::from_json;
use model::arena::{
    CallArenaTool, GameAction, LevelArguments, NoArguments, ResumeArguments, SequenceArguments,
    StartArguments,
};
use model::{Error, Result};
use serde_json::{Map, Value};

use super::play::Play;
use super::resume::{Resume, Resumed};
use super::start::Start;
use super::{Arena, Controller, results};
use crate::core::call::Call;
use crate::core::registry::Handlers;

const MAX_ID_BYTES: usize = 128;

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::call_tool);
}

impl Arena {
    async fn call_tool(self: &Arc<Self>, call: &Call, request: CallArenaTool) -> Result<Value> {
        let CallArenaTool { tool, mut arguments, harness, controller } = request;
        let lease = take_id(&mut arguments, "lease")?;
        let operation_id = take_id(&mut arguments, "operation_id")?;
        let controller = controller.map_or(Controller::Handle(lease), Controller::Adapter);
        let (caller, arguments) = (&call.caller, Value::Object(arguments));

        let actions = match tool.as_str() {
            "start" if !arguments["run_id"].is_null() => {
                let wrong =
                    "start takes no run_id: it claims a free seat. To continue a run, call resume.";
                return Err(Error::invalid(wrong));
            }
            "start" => {
                let StartArguments { model_name } = from_json(arguments)?;
                let start = Start { controller, model_name, harness, operation_id };
                return self.start_run(caller, start).await.map(results::attached);
            }
            "resume" => {
                let ResumeArguments { run_id: run } = from_json(arguments)?;
                return Ok(
                    match self.resume(caller, Resume { controller, run, harness }).await? {
                        Resumed::Attached(attached) => results::attached(*attached),
                        Resumed::Pending(id) => results::pending(run, id, &self.public_url),
                    },
                );
            }
            "observe" => {
                let NoArguments {} = from_json(arguments)?;
                return self.observe(caller, controller).await.map(results::observed);
            }
            "action_sequence" => {
                let SequenceArguments { actions } = from_json(arguments)?;
                let requested = actions.len();
                let played = self.play(caller, Play { controller, actions, operation_id }).await?;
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
        self.play(caller, Play { controller, actions, operation_id }).await.map(results::action)
    }
}

/// Takes out an argument that all tools share. Models write null or "" for none.
fn take_id(arguments: &mut Map<String, Value>, name: &str) -> Result<Option<String>> {
    match arguments.remove(name).unwrap_or_default() {
        Value::Null => Ok(None),
        Value::String(id) if id.len() <= MAX_ID_BYTES => Ok(Some(id).filter(|id| !id.is_empty())),
        _ => Err(Error::invalid(format!("The {name} is a text of at most {MAX_ID_BYTES} bytes."))),
    }
}
