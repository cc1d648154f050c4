//! The terminals that computers and browsers open.

use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Post};
use crate::action::{Action, Audit, Form, Returns, Route, path_word};
use crate::{FileName, Notice, Permission, TerminalList, TerminalName};

/// Lists the terminals that the caller may open.
#[derive(Deserialize, JsonSchema)]
pub struct ListTerminals {}

impl Action for ListTerminals {
    type Output = TerminalList;
    const NAME: &str = "terminal.list";
    const PERMISSION: Permission = Permission::UseTerminals;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/sessions", "The terminals that the caller may open")
            .json()
            .for_computers(),
    );
}

/// Ends whatever runs in a terminal, and starts it again.
#[derive(Deserialize)]
pub struct RestartTerminal {
    /// The terminal.
    pub name: TerminalName,
}

impl Action for RestartTerminal {
    type Output = ();
    const NAME: &str = "terminal.restart";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(Route::with_reader(
        Post,
        "/api/sessions/{name}/restart",
        "Restart a terminal",
        |mut request| Ok(Self { name: path_word(&request.fields.take("name"))? }),
    ));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/terminals/{name}/restart", |()| {
        Notice::done("The terminal has started again.")
    }));

    fn audit(&self) -> Audit {
        Audit::Change(self.name.to_string())
    }
}

/// Saves a file in the home folder of a shell. This is how a file dropped on the game's screen arrives.
#[derive(Deserialize, JsonSchema)]
pub struct SaveInHome {
    /// A shell that the caller may type in.
    pub name: TerminalName,
    /// What to call the file. If the name is taken, it gets a number.
    pub file: FileName,
    /// The request's body.
    #[serde(skip)]
    pub contents: Vec<u8>,
}

/// A file in the shells' home folder.
#[derive(Serialize, JsonSchema)]
pub struct SavedFile {
    /// Its name there.
    pub file: String,
}

impl Action for SaveInHome {
    type Output = SavedFile;
    const NAME: &str = "terminal.upload";
    const PERMISSION: Permission = Permission::UseTerminals;
    const ROUTE: Option<Route<Self>> = Some(
        Route::custom(
            Post,
            "/api/sessions/{name}/files",
            "Save the body as `?file=NAME` in a shell's home folder",
            Returns::Json(SchemaGenerator::subschema_for::<SavedFile>),
        )
        .for_computers(),
    );

    fn audit(&self) -> Audit {
        Audit::Change(format!("{} for {}, {} bytes", self.file, self.name, self.contents.len()))
    }
}
