//! The tools as clients see them.

use std::sync::LazyLock;

use model::arena::{
    Direction, GameAction, LevelArguments, NoArguments, ResumeArguments, SequenceArguments,
    StartArguments,
};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::mcp::schema::flat;
use crate::mcp::server::ToolList;

pub static OVER_HTTP: LazyLock<ToolList> = LazyLock::new(|| tool_list(true));

/// The adapter holds the lease itself.
pub static OVER_STDIO: LazyLock<ToolList> = LazyLock::new(|| tool_list(false));

fn tool_list(takes_lease: bool) -> ToolList {
    let listed = tools().into_iter().map(|(name, description, mut schema)| {
        let mut add = |argument: &str, description: &str| {
            schema["properties"][argument] =
                json!({ "type": "string", "description": description });
        };
        if takes_lease {
            let which = match name.as_str() {
                "start" | "resume" => "Your lease, if you already have one.",
                _ => "The lease from start or resume. It expires after 10 minutes without use.",
            };
            add("lease", which);
        }
        if !matches!(name.as_str(), "resume" | "observe") {
            add("operation_id", "A new, random text. A retry with the same one repeats nothing.");
        }
        if takes_lease && !matches!(name.as_str(), "start" | "resume") {
            let required = schema.entry("required").or_insert(json!([]));
            required.as_array_mut().into_iter().for_each(|all| all.push(Value::from("lease")));
        }
        let hints = ToolAnnotations::new().read_only(name == "observe").destructive(false);
        Tool::new(name, description, schema).with_annotations(hints.open_world(false))
    });
    ToolList {
        name: "blockdeck-arena",
        instructions: "A maze puzzle. Call start with the name of your model, and follow the \
                       run_instructions that it returns.",
        tools: listed.collect(),
    }
}

/// Each tool's name, description and own arguments.
fn tools() -> Vec<(String, String, JsonObject)> {
    let tool = |name: &str, description: &str, schema| (name.into(), description.into(), schema);
    let plain =
        |name: &str, description: &str| tool(name, description, flat(NoArguments::json_schema));
    let mut tools = vec![
        tool(
            "start",
            "Claims a free seat in the maze, and returns the rules and your first observation.",
            flat(StartArguments::json_schema),
        ),
        tool(
            "resume",
            "Asks to continue an unfinished run. It returns pending_approval and a review_url to \
             show to the user. Once an admin has approved there, call it again to get the run.",
            flat(ResumeArguments::json_schema),
        ),
        plain("observe", "Shows your room and your budget. It costs no action."),
    ];
    let ways = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    tools.extend(ways.map(|way| {
        plain(way.as_str(), &format!("Moves one cell {way} in the view, pushing a crate if any."))
    }));
    tools.extend(ways.map(|way| {
        let description = match way {
            Direction::Up => "Raises the camera, towards overhead.".to_owned(),
            Direction::Down => "Lowers the camera, to see into the room ahead.".to_owned(),
            side => format!("Turns the camera a quarter to the {side}. The moves turn with it."),
        };
        plain(&GameAction::RotateCamera(way).to_string(), &description)
    }));
    tools.extend([
        plain("undo", "Takes back your last move, reset or go_to_level. Gems stay yours."),
        plain("reset", "Puts the room back, and you where you entered it. Gems stay yours."),
        tool(
            "go_to_level",
            "Goes to a room that you have visited.",
            flat(LevelArguments::json_schema),
        ),
        tool(
            "action_sequence",
            "Does 1 to 1,000 actions in order, each at its usual cost. It stops at death, an error \
             or the end of the run, and returns a summary and the final_observation.",
            flat(SequenceArguments::json_schema),
        ),
    ]);
    tools
}
