//! The tools as clients see them. An argument's doc comment is its description.

use std::sync::LazyLock;

use model::Label;
use model::arena::{Direction, GameAction, RoomName, RunId};
use panel::arena::MAX_SEQUENCE;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::mcp::schema::flat;
use crate::mcp::server::Menu;

pub static OVER_HTTP: LazyLock<Menu> = LazyLock::new(|| menu(true));

/// The adapter holds the lease itself.
pub static OVER_STDIO: LazyLock<Menu> = LazyLock::new(|| menu(false));

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StartArguments {
    /// The name of your model, for the leaderboard.
    pub model_name: Label,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeArguments {
    /// The run to continue, such as run-12.
    pub run_id: RunId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoArguments {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelArguments {
    /// A room that you have visited, such as CxD.
    pub level: RoomName,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SequenceArguments {
    /// The names of action tools, such as ["up", "left", "undo", "go_to_level BxA"].
    #[schemars(length(min = 1, max = MAX_SEQUENCE))]
    pub actions: Vec<GameAction>,
}

fn menu(takes_lease: bool) -> Menu {
    let tools = offers().into_iter().map(|(name, description, mut schema)| {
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
    Menu {
        name: "blockdeck-arena",
        instructions: "A maze puzzle. Call start with the name of your model, and follow the \
                       run_instructions that it returns.",
        tools: tools.collect(),
    }
}

/// Each tool's name, description and own arguments.
fn offers() -> Vec<(String, String, JsonObject)> {
    let offer = |name: &str, description: &str, schema| (name.into(), description.into(), schema);
    let plain = |name: &str, description: &str| offer(name, description, flat::<NoArguments>());
    let mut offers = vec![
        offer(
            "start",
            "Claims a free seat in the maze, and returns the rules and your first observation.",
            flat::<StartArguments>(),
        ),
        offer(
            "resume",
            "Asks to continue an unfinished run. It returns pending_approval and a review_url to \
             show to the user. Once an admin has approved there, call it again to get the run.",
            flat::<ResumeArguments>(),
        ),
        plain("observe", "Shows your room and your budget. It costs no action."),
    ];
    let ways = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    offers.extend(ways.map(|way| {
        plain(way.as_str(), &format!("Moves one cell {way} in the view, pushing a crate if any."))
    }));
    offers.extend(ways.map(|way| {
        let description = match way {
            Direction::Up => "Raises the camera, towards overhead.".to_owned(),
            Direction::Down => "Lowers the camera, to see into the room ahead.".to_owned(),
            side => format!("Turns the camera a quarter to the {side}. The moves turn with it."),
        };
        plain(&GameAction::RotateCamera(way).to_string(), &description)
    }));
    offers.extend([
        plain("undo", "Takes back your last move, reset or go_to_level. Gems stay yours."),
        plain("reset", "Puts the room back, and you where you entered it. Gems stay yours."),
        offer("go_to_level", "Goes to a room that you have visited.", flat::<LevelArguments>()),
        offer(
            "action_sequence",
            "Does 1 to 1,000 actions in order, each at its usual cost. It stops at death, an error \
             or the end of the run, and returns a summary and the final_observation.",
            flat::<SequenceArguments>(),
        ),
    ]);
    offers
}
