//! Commands, and the game's log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Post};
use crate::action::{Action, Audit, Form, Route, from_json, path_word};
use crate::{
    Completions, ConsoleFilter, ConsoleLine, LineId, LogEvent, Notice, Outcome, Permission, Reply,
    ServerAction,
};

/// Asks the game to run one command, as typed into its console.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunCommand {
    /// The command, with or without its leading slash.
    pub command: String,
}

impl Action for RunCommand {
    type Output = Reply;
    const NAME: &str = "command";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/command", "Run a console command").json());
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/command", Notice::reply));

    fn audit(&self) -> Audit {
        Audit::Change(self.command.clone())
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}

/// What a quick action is done with.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ServerValue {
    /// The time, the weather, the difficulty or the message. A save takes none.
    #[serde(default)]
    value: String,
}

impl Action for ServerAction {
    type Output = Reply;
    const NAME: &str = "server";
    const PERMISSION: Permission = Permission::Moderate;
    const ROUTE: Option<Route<Self>> = Some(
        Route::with_reader(
            Post,
            "/api/server/{action}",
            "save, time, weather, difficulty or broadcast",
            |mut request| {
                let ServerValue { value } = from_json(request.body.into())?;
                Self::new(path_word(&request.fields.take("action"))?, &value)
            },
        )
        .taking(ServerValue::json_schema)
        .json(),
    );
    const FORM: Option<Form<Self>> = Some(Form::with_reader(
        "/forms/server/{action}",
        |mut fields| Self::new(fields.take("action").parse()?, &fields.take("value")),
        Notice::reply,
    ));

    fn permission(&self) -> Permission {
        match self {
            Self::Broadcast(_) => Permission::Moderate,
            _ => Permission::Administer,
        }
    }

    fn audit(&self) -> Audit {
        Audit::Change(self.command())
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}

/// Asks for the newest console lines that pass a filter.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SearchConsole(pub ConsoleFilter);

/// The result of a search of the console.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct FoundLines {
    /// The lines, oldest first.
    pub lines: Vec<ConsoleLine>,
    /// The id to follow the console from.
    pub seen: LineId,
}

impl Action for SearchConsole {
    type Output = FoundLines;
    const NAME: &str = "console.search";
    const PERMISSION: Permission = Permission::ReadConsole;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/console/search", "The last lines that pass a filter").json());
}

/// Asks what the last word of a half-typed command could be.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CompleteCommand {
    /// The command so far.
    pub line: String,
}

impl Action for CompleteCommand {
    type Output = Completions;
    const NAME: &str = "console.complete";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/console/completions", "Complete a command").json());
}

/// Asks for the commands that the caller has typed, oldest first.
pub struct ListTypedCommands;

impl Action for ListTypedCommands {
    type Output = Vec<String>;
    const NAME: &str = "console.history";
    const PERMISSION: Permission = Permission::Administer;
}

/// Asks for the latest joins, deaths and errors in the log, newest first.
pub struct ListLogEvents;

impl Action for ListLogEvents {
    type Output = Vec<LogEvent>;
    const NAME: &str = "console.events";
    const PERMISSION: Permission = Permission::ReadConsole;
}

impl Reply {
    /// What the audit log says of an action that ends with this reply.
    pub fn for_audit(&self) -> (Outcome, String) {
        (self.outcome, self.reply.clone())
    }
}
