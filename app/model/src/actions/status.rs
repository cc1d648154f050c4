//! How the server and the panel are, and what they have done.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Delete, Get, Post};
use crate::action::{Action, Audit, Form, Route};
use crate::{
    AuditEntry, Finding, HeldWorld, HistoryPoint, Job, JobId, Notice, Outcome, Period, Permission,
    Status, UnixTime, Vitals, WorldId,
};

/// Asks what the panel is attached to. This sends nothing to the game.
#[derive(Deserialize, JsonSchema)]
pub struct GetStatus {}

impl Action for GetStatus {
    type Output = Status;
    const NAME: &str = "status";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/status", "What the panel is attached to").json());
}

/// Asks how the server has been doing.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetHistory {
    /// Over how long.
    #[serde(default)]
    pub period: Period,
}

impl Action for GetHistory {
    type Output = Vec<HistoryPoint>;
    const NAME: &str = "history";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/history", "Tick time and player count").list("points"));
}

/// Asks how the server is at this moment. This sends nothing to the game.
pub struct GetVitals;

impl Action for GetVitals {
    type Output = Vitals;
    const NAME: &str = "vitals";
    const PERMISSION: Permission = Permission::View;
}

/// Asks for a check of each outside part. This sends the game nothing but a login and one query.
pub struct Diagnose {
    /// The panel's host, as the game reaches it.
    pub game_host: String,
    /// Its port.
    pub game_port: u16,
    /// Whether lynx may run where the system cannot hide local files from it.
    pub unconfined_browser: bool,
}

impl Action for Diagnose {
    type Output = Vec<Finding>;
    const NAME: &str = "doctor";
    const PERMISSION: Permission = Permission::Administer;
}

/// Says that a held world is the current one, which has only moved. Its records apply again.
#[derive(Deserialize, JsonSchema)]
pub struct AdoptWorld {
    /// The held world.
    pub id: WorldId,
}

impl Action for AdoptWorld {
    type Output = HeldWorld;
    const NAME: &str = "world.adopt";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::path_only(
            Post,
            "/api/worlds/{id}/adopt",
            "Apply a held world's records to this one",
        )
        .json(),
    );
    const FORM: Option<Form<Self>> = Some(Form::<Self>::new("/forms/worlds/{id}/adopt", |world| {
        Notice::done(format!("These now belong to this world: {}.", world.contents()))
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("world {}", self.id))
    }

    fn outcome(world: &HeldWorld) -> (Outcome, String) {
        (Outcome::Done, format!("{} from {}", world.contents(), world.location))
    }
}

/// Deletes what is held for a world that will not come back.
#[derive(Deserialize, JsonSchema)]
pub struct ForgetWorld {
    /// The held world.
    pub id: WorldId,
}

impl Action for ForgetWorld {
    type Output = HeldWorld;
    const NAME: &str = "world.forget";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/worlds/{id}", "Delete a held world's records"));
    const FORM: Option<Form<Self>> =
        Some(Form::<Self>::new("/forms/worlds/{id}/forget", |world| {
            Notice::done(format!("These are deleted: {}.", world.contents()))
        }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("world {}", self.id))
    }

    fn outcome(world: &HeldWorld) -> (Outcome, String) {
        AdoptWorld::outcome(world)
    }
}

/// Asks for one page of the audit log, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListAudit {
    /// Lists only entries that hold each of these words anywhere, in any letter case.
    pub q: String,
    /// Lists only entries whose actor's name holds this, in any letter case.
    pub actor: String,
    /// Lists only entries whose action's name holds this, in any letter case.
    pub action: String,
    /// Lists only entries from this time on.
    pub since: Option<UnixTime>,
    /// Lists only entries from before this time.
    pub until: Option<UnixTime>,
    /// Lists only entries older than the one with this id.
    pub before: Option<i64>,
}

impl ListAudit {
    /// Entries on a full page.
    pub const PAGE_SIZE: usize = 100;
}

impl Action for ListAudit {
    type Output = Vec<AuditEntry>;
    const NAME: &str = "audit.list";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/audit", "A page of the audit log").list("entries"));
}

/// Lists the latest jobs: all of them for an admin, and their own for anyone else.
#[derive(Deserialize, JsonSchema)]
pub struct ListJobs {}

impl Action for ListJobs {
    type Output = Vec<Job>;
    const NAME: &str = "job.list";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/jobs", "The caller's latest jobs, or for an admin everyone's")
            .list("jobs"),
    );
}

/// Asks how far a job has come.
#[derive(Deserialize, JsonSchema)]
pub struct GetJob {
    /// The job.
    pub id: JobId,
}

impl Action for GetJob {
    type Output = Job;
    const NAME: &str = "job.get";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(Route::new(Get, "/api/jobs/{id}", "One job").json());
}

/// Asks a running job to stop. It does so at its next safe point.
#[derive(Deserialize, JsonSchema)]
pub struct CancelJob {
    /// The job.
    pub id: JobId,
}

impl Action for CancelJob {
    type Output = ();
    const NAME: &str = "job.cancel";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(Route::new(Delete, "/api/jobs/{id}", "Cancel a job"));
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/jobs/{id}/cancel", |()| Notice::done("It is cancelled.")));

    fn audit(&self) -> Audit {
        Audit::Urgent(format!("job {}", self.id))
    }
}
