//! Files and programs on in-game computers. Each action names its computer by label or by number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::Post;
use crate::action::{Action, Audit, Route, Tool};
use crate::{
    ComputerListing, ComputerPath, FileContents, Label, Outcome, Permission, ProgramReport,
    ProgramState, shortened,
};

/// Lists the computers that have been granted programs, or a folder on one.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "a field's doc is in every agent's list of tools")]
pub struct ListComputerFiles {
    /// Its label or number.
    pub computer: Option<Label>,
    pub path: Option<ComputerPath>,
}

impl Action for ListComputerFiles {
    type Output = ComputerListing;
    const NAME: &str = "computer_ls";
    const PERMISSION: Permission = Permission::ProgramComputers;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(
            Post,
            "/api/programs/ls",
            "List the computers that take programs, or a folder on one",
        )
        .json(),
    );
    const TOOL: Option<Tool<Self>> =
        Some(Tool::new("Lists the CC:Tweaked computers and turtles, or a folder on one."));
}

/// Makes or replaces a file on a computer. Exactly one of `text` and `base64` gives its contents.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "a field's doc is in every agent's list of tools")]
pub struct PushFile {
    pub computer: Label,
    pub path: ComputerPath,
    pub text: Option<String>,
    pub base64: Option<String>,
}

/// A file that has been pushed.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PushedFile {
    /// Its bytes.
    pub size: usize,
}

impl Action for PushFile {
    type Output = PushedFile;
    const NAME: &str = "computer_push";
    const PERMISSION: Permission = Permission::ProgramComputers;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/programs/push", "Make or replace a file on a computer").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new("Writes a computer's file.").destructive());

    fn audit(&self) -> Audit {
        Audit::Change(format!("{} to {}", self.path, self.computer))
    }
}

/// Reads a file on a computer.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "a field's doc is in every agent's list of tools")]
pub struct PullFile {
    pub computer: Label,
    pub path: ComputerPath,
}

impl Action for PullFile {
    type Output = FileContents;
    const NAME: &str = "computer_pull";
    const PERMISSION: Permission = Permission::ProgramComputers;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/programs/pull", "Read a file on a computer").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new("Reads a computer's file."));

    fn audit(&self) -> Audit {
        Audit::Read(format!("{} from {}", self.path, self.computer))
    }
}

/// Starts a program on a computer, or without one, follows the last. It waits up to `seconds` for the end.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "a field's doc is in every agent's list of tools")]
pub struct RunProgram {
    pub computer: Label,
    pub program: Option<String>,
    pub args: Option<Vec<String>>,
    pub seconds: Option<u32>,
    pub from: Option<u64>,
}

impl Action for RunProgram {
    type Output = ProgramReport;
    const NAME: &str = "computer_run";
    const PERMISSION: Permission = Permission::ProgramComputers;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(
            Post,
            "/api/programs/run",
            "Run a program on a computer, or follow the last one",
        )
        .json(),
    );
    const TOOL: Option<Tool<Self>> = Some(
        Tool::new(
            "Runs a Lua file, with no screen or keys, and waits 10 s for its output and error. To \
             wait more, omit program and pass next as from.",
        )
        .destructive(),
    );

    fn audit(&self) -> Audit {
        let Some(program) = &self.program else { return Audit::None };
        let words = [program].into_iter().chain(self.args.iter().flatten());
        let line = words.map(String::as_str).collect::<Vec<_>>().join(" ");
        Audit::Change(format!("{} on {}", shortened(&line, 300), self.computer))
    }

    fn outcome(report: &ProgramReport) -> (Outcome, String) {
        let state = report.state;
        let error = report.error.clone().filter(|_| state == ProgramState::Failed);
        (Outcome::Done, error.unwrap_or_else(|| state.to_string()))
    }
}

/// Stops the program that the panel has started on a computer.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "a field's doc is in every agent's list of tools")]
pub struct StopProgram {
    pub computer: Label,
}

/// What has become of a program that was told to stop.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct StoppedProgram {
    /// This is not `stopped` if it had already ended.
    pub state: ProgramState,
}

impl Action for StopProgram {
    type Output = StoppedProgram;
    const NAME: &str = "computer_stop";
    const PERMISSION: Permission = Permission::ProgramComputers;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/programs/stop", "Stop the program on a computer").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new("Stops a computer's program.").destructive());

    fn audit(&self) -> Audit {
        Audit::Urgent(self.computer.to_string())
    }
}
