//! In-game computers: their pairing, their grants, and turtles.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Delete, Get, Post, Put};
use crate::action::{
    Action, ApiResponse, Audit, Fields, Form, ReadFields, Returns, Route, from_json,
};
use crate::{
    Access, Computer, ComputerId, Grants, Label, Notice, Outcome, PairingCode, Permission, Result,
    TerminalName, TurtleReport, TurtleVerb,
};

/// Makes a code that pairs one computer, with these grants.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CreatePairingCode(pub Grants);

impl Action for CreatePairingCode {
    type Output = PairingCode;
    const NAME: &str = "computer.invite";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/pairing-codes", "Make a pairing code with these grants").json(),
    );
    const FORM: Option<Form<Self>> =
        Some(Form::<Self>::with_reader("/forms/pairing-codes", Self::from_form, |made| {
            Ok(Notice::PairingCode(made.code))
        }));

    fn audit(&self) -> Audit {
        Audit::Change(self.0.for_audit())
    }
}

impl CreatePairingCode {
    fn from_form(mut fields: Fields) -> Result<Self> {
        let is_meant_empty = fields.take_flag("without_grants");
        let grants = Grants::from_form(fields)?;
        if grants == Grants::default() && !is_meant_empty {
            let empty = "With this code, a computer could open no terminal. It could only be driven as a turtle.";
            return Err(crate::Error::invalid(empty).in_field("without_grants"));
        }
        Ok(Self(grants))
    }
}

/// Asks to trade the caller's pairing code for a token.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PairComputer {
    /// The computer's number in the game. The panel cannot check it.
    pub computer_id: u32,
    /// Its label in the game, if it has one. The panel cannot check it.
    pub label: Option<Label>,
}

/// A computer's token at the one moment when its secret is known.
#[derive(Serialize, JsonSchema)]
pub struct PairedComputer {
    /// Names the computer from now on.
    pub id: ComputerId,
    /// The secret. Only its hash is stored.
    pub token: String,
}

impl Action for PairComputer {
    type Output = PairedComputer;
    const NAME: &str = "computer.pair";
    const PERMISSION: Permission = Permission::Pair;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/pair", "Trade the pairing code that is the password for a token")
            .json()
            .for_computers(),
    );

    fn audit(&self) -> Audit {
        let label = self.label.as_ref().map(|label| format!(", labelled {label}"));
        Audit::Change(format!("#{}{}", self.computer_id, label.unwrap_or_default()))
    }
}

/// Lists the paired computers.
#[derive(Deserialize, JsonSchema)]
pub struct ListComputers {}

impl Action for ListComputers {
    type Output = Vec<Computer>;
    const NAME: &str = "computer.list";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/computers", "The paired computers").list("computers"));
}

/// Replaces what a computer may open, and closes its open sockets.
pub struct SetGrants {
    /// The computer.
    pub id: ComputerId,
    /// What it may open from now on.
    pub grants: Grants,
}

impl Action for SetGrants {
    type Output = ();
    const NAME: &str = "computer.grant";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::with_reader(
            Put,
            "/api/computers/{id}/grants",
            "Replace a computer's grants",
            |mut request| {
                Ok(Self { id: request.fields.take_id()?, grants: from_json(request.body.into())? })
            },
        )
        .taking(Grants::json_schema),
    );
    const FORM: Option<Form<Self>> = Some(Form::with_reader(
        "/forms/computers/{id}/grants",
        |mut fields| Ok(Self { id: fields.take_id()?, grants: Grants::from_form(fields)? }),
        |()| Notice::done("The new grants are in force."),
    ));

    fn audit(&self) -> Audit {
        Audit::Change(format!("computer {}: {}", self.id, self.grants.for_audit()))
    }
}

/// Unpairs a computer, and closes its open sockets.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeComputer {
    /// The computer.
    pub id: ComputerId,
}

impl Action for RevokeComputer {
    type Output = ();
    const NAME: &str = "computer.revoke";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/computers/{id}", "Revoke a computer"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/computers/{id}/revoke", |()| {
        Notice::done("The computer is revoked.")
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("computer {}", self.id))
    }
}

/// Gives a turtle one order, and waits for its report.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandTurtle {
    /// The turtle.
    pub id: ComputerId,
    /// What to do.
    pub action: TurtleVerb,
    /// The slot to select first.
    pub slot: Option<u8>,
}

impl Action for CommandTurtle {
    type Output = TurtleReport;
    const NAME: &str = "turtle";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/computers/{id}/turtle", "Give a turtle an order").json());
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/turtles/{id}", |report| Ok(Notice::Turtle(report))));

    fn audit(&self) -> Audit {
        match self.action {
            TurtleVerb::Status => Audit::None,
            _ => Audit::Change(format!("computer {}", self.id)),
        }
    }

    fn audit_name(&self) -> String {
        format!("turtle.{}", self.action)
    }

    fn outcome(report: &TurtleReport) -> (Outcome, String) {
        (if report.ok { Outcome::Done } else { Outcome::Refused }, report.summary().to_owned())
    }
}

/// Asks for the Lua program. A caller with a pairing code gets one that pairs with that code.
pub struct FetchSetup {
    /// The panel's address, as the computer reaches it.
    pub url: String,
}

impl Action for FetchSetup {
    type Output = String;
    const NAME: &str = "computer.setup";
    const PERMISSION: Permission = Permission::FetchSetup;
    const ROUTE: Option<Route<Self>> = Some(
        Route::custom(
            Get,
            "/api/setup",
            "The Lua program; `?code=` can stand in for a login",
            Returns::Media("text/plain"),
        )
        .for_computers(),
    );
}

/// Asks for the datapack, as a zip file.
#[derive(Deserialize, JsonSchema)]
pub struct MakeDatapack {}

impl Action for MakeDatapack {
    type Output = Vec<u8>;
    const NAME: &str = "datapack.make";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/datapack", "The datapack, as a zip file").media(
            "application/zip",
            |zip| {
                let name = "attachment; filename=\"blockdeck.zip\"";
                Ok(ApiResponse::new(zip).header(("content-disposition", name.to_owned())))
            },
        ));
}

/// Puts the datapack into the world. This is the panel's only write to the server's folder.
pub struct InstallDatapack {
    /// The panel's address as the game reaches it.
    pub url: String,
}

impl Action for InstallDatapack {
    type Output = std::path::PathBuf;
    const NAME: &str = "datapack.install";
    const PERMISSION: Permission = Permission::Administer;

    fn audit(&self) -> Audit {
        Audit::Change(self.url.clone())
    }

    fn outcome(path: &Self::Output) -> (Outcome, String) {
        (Outcome::Done, path.display().to_string())
    }
}

impl Grants {
    fn from_form(mut fields: Fields) -> Result<Self> {
        let (probe, programs) = (fields.take_flag("probe"), fields.take_flag("programs"));
        Ok(Self {
            probe,
            programs,
            ..fields.read::<BTreeMap<TerminalName, Access>>()?.into_iter().collect()
        })
    }

    fn for_audit(&self) -> String {
        let mut granted: Vec<_> =
            self.iter().map(|(name, access)| format!("{name} ({access})")).collect();
        granted.extend(self.probe.then(|| "probe".to_owned()));
        granted.extend(self.programs.then(|| "programs".to_owned()));
        if granted.is_empty() { "no terminals".to_owned() } else { granted.join(", ") }
    }
}
