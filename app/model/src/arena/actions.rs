//! What admins ask of the arena.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CreatedRuns, GroupId, Mirror, Mode, ResumeId, ResumeRequest, RunId};
use crate::action::Method::{Delete, Get, Post};
use crate::action::{Action, Audit, Fields, Form, ReadFields, Route};
use crate::{BlockPos, DimensionId, Notice, Outcome, Permission, Result};

/// Asks for seats that agents can claim.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateRuns {
    /// By default, `single`.
    pub mode: Option<Mode>,
    /// 2 to 8 for a group, by default 2.
    pub seats: Option<u32>,
    /// Each run's budget: 1 to 100,000, by default 256.
    pub max_actions: Option<u32>,
    /// How long each run may last from its start: 1 second to 7 days, by default for ever.
    pub time_limit_seconds: Option<u32>,
    /// What the world is generated from, by default a random number.
    pub seed: Option<u64>,
    /// Makes a single run of 1,000 actions on each ranked seed, or only on `seed`. It takes no other setting.
    #[serde(default)]
    pub ranked: bool,
}

impl CreateRuns {
    /// The budget, unless one is given.
    pub const DEFAULT_ACTIONS: u32 = 256;
    /// The worlds of the ranked runs.
    pub const RANKED_SEEDS: [u64; 3] = [101, 202, 303];
    /// The budget of a ranked run.
    pub const RANKED_ACTIONS: u32 = 1000;
    /// The largest budget.
    pub const MAX_ACTIONS: u32 = 100_000;
    /// The largest group.
    pub const MAX_SEATS: u32 = 8;
    /// The longest time limit.
    pub const MAX_SECONDS: u32 = 7 * 24 * 60 * 60;
}

impl Action for CreateRuns {
    type Output = CreatedRuns;
    const NAME: &str = "arena.create";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/arena/runs", "Create a run, or a group of them").json());
    const FORM: Option<Form<Self>> = Some(
        Form::with_reader("/forms/arena/runs", read_runs_form, created_notice).then_go_to("/arena"),
    );

    fn audit(&self) -> Audit {
        if self.ranked {
            return Audit::Change("ranked".to_owned());
        }
        let budget = self.max_actions.unwrap_or(Self::DEFAULT_ACTIONS);
        Audit::Change(format!("{}, {budget} actions", self.mode.unwrap_or(Mode::Single)))
    }

    fn outcome(created: &CreatedRuns) -> (Outcome, String) {
        let runs: Vec<_> = created.run_ids.iter().map(RunId::to_string).collect();
        (Outcome::Done, runs.join(", "))
    }
}

/// Without scripts, the field for seats cannot be hidden when the run is single.
fn read_runs_form(fields: Fields) -> Result<CreateRuns> {
    let create: CreateRuns = fields.read()?;
    Ok(CreateRuns { seats: create.seats.filter(|_| create.mode != Some(Mode::Single)), ..create })
}

fn created_notice(CreatedRuns { run_ids, .. }: CreatedRuns) -> Result<Notice> {
    Notice::done(match &run_ids[..] {
        [run] => format!("{run} has a free seat. Give an agent the prompt to start."),
        all => format!("{} seats are free. Give each agent the prompt to start.", all.len()),
    })
}

/// Ends a run, and keeps its history.
#[derive(Deserialize, JsonSchema)]
pub struct CancelRun {
    /// The run.
    pub id: RunId,
}

impl Action for CancelRun {
    type Output = ();
    const NAME: &str = "arena.cancel";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(Route::path_only(
        Post,
        "/api/arena/runs/{id}/cancel",
        "End a run, and keep its history",
    ));
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/arena/runs/{id}/cancel", |()| Notice::done(CANCELLED)));

    fn audit(&self) -> Audit {
        Audit::Change(self.id.to_string())
    }
}

/// Ends the runs of a group, and keeps their history.
#[derive(Deserialize, JsonSchema)]
pub struct CancelGroup {
    /// The group.
    pub id: GroupId,
}

impl Action for CancelGroup {
    type Output = ();
    const NAME: &str = "arena.cancel_group";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(Route::path_only(
        Post,
        "/api/arena/groups/{id}/cancel",
        "End a group's runs, and keep their history",
    ));
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/arena/groups/{id}/cancel", |()| Notice::done(CANCELLED)));

    fn audit(&self) -> Audit {
        Audit::Change(self.id.to_string())
    }

    fn audit_name(&self) -> String {
        CancelRun::NAME.to_owned()
    }
}

const CANCELLED: &str = "It is cancelled. Its history is kept.";

/// Removes a single run with all its history.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteRun {
    /// The run.
    pub id: RunId,
}

impl Action for DeleteRun {
    type Output = ();
    const NAME: &str = "arena.delete";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/arena/runs/{id}", "Delete a single run with its history"));
    const FORM: Option<Form<Self>> = Some(
        Form::new("/forms/arena/runs/{id}/delete", |()| Notice::done(DELETED)).then_go_to("/arena"),
    );

    fn audit(&self) -> Audit {
        Audit::Change(self.id.to_string())
    }
}

/// Removes a group with all its history.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteGroup {
    /// The group.
    pub id: GroupId,
}

impl Action for DeleteGroup {
    type Output = ();
    const NAME: &str = "arena.delete_group";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/arena/groups/{id}", "Delete a group with its history"));
    const FORM: Option<Form<Self>> = Some(
        Form::new("/forms/arena/groups/{id}/delete", |()| Notice::done(DELETED))
            .then_go_to("/arena"),
    );

    fn audit(&self) -> Audit {
        Audit::Change(self.id.to_string())
    }

    fn audit_name(&self) -> String {
        DeleteRun::NAME.to_owned()
    }
}

const DELETED: &str = "It is deleted, with its history.";

/// Builds a mirror of a run's room in Minecraft, which follows the run until its end or an undo.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MirrorRun {
    /// The run.
    pub id: RunId,
    /// The north-west corner of its floor. It reaches 8 blocks east and south, and 2 up.
    pub pos: BlockPos,
    /// By default, the overworld.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for MirrorRun {
    type Output = Mirror;
    const NAME: &str = "arena.mirror";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/arena/runs/{id}/mirror", "Mirror a run's room into Minecraft")
            .json(),
    );
    const FORM: Option<Form<Self>> =
        Some(Form::with_reader("/forms/arena/runs/{id}/mirror", Self::from_form, |_| {
            Notice::done("The room is mirrored in the game.")
        }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("{} at {} in {}", self.id, self.pos, self.dimension))
    }

    fn outcome(mirror: &Mirror) -> (Outcome, String) {
        (Outcome::Done, format!("Edit {}", mirror.edit_id))
    }
}

impl MirrorRun {
    fn from_form(mut fields: Fields) -> Result<Self> {
        Ok(Self {
            id: fields.take("id").parse()?,
            pos: fields.take_parsed("pos")?,
            dimension: fields.take_optional("dimension")?.unwrap_or_else(DimensionId::overworld),
        })
    }
}

/// Lists the requests to resume a run that wait for an answer.
#[derive(Deserialize, JsonSchema)]
pub struct ListResumeRequests {}

impl Action for ListResumeRequests {
    type Output = Vec<ResumeRequest>;
    const NAME: &str = "arena.requests";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/arena/requests", "The requests to resume a run").list("requests"),
    );
}

/// Gives a run to whoever asked to resume it. The result says who has which run now.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApproveResume {
    /// The request.
    pub id: ResumeId,
    /// Cut off the run's controller even if that is alive.
    #[serde(default)]
    pub take_over: bool,
}

impl Action for ApproveResume {
    type Output = String;
    const NAME: &str = "arena.approve";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/arena/requests/{id}/approve", "Give a run to whoever asked"));
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/arena/requests/{id}/approve", Notice::done).then_go_to("/arena"));

    fn audit(&self) -> Audit {
        Audit::Change(format!("{}{}", self.id, if self.take_over { ", taking over" } else { "" }))
    }

    fn outcome(decision: &String) -> (Outcome, String) {
        (Outcome::Done, decision.clone())
    }
}

/// Refuses a request to resume a run. The result says who does not get which run.
#[derive(Deserialize, JsonSchema)]
pub struct DenyResume {
    /// The request.
    pub id: ResumeId,
}

impl Action for DenyResume {
    type Output = String;
    const NAME: &str = "arena.deny";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::path_only(Post, "/api/arena/requests/{id}/deny", "Refuse a request"));
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/arena/requests/{id}/deny", Notice::done).then_go_to("/arena"));

    fn audit(&self) -> Audit {
        Audit::Change(self.id.to_string())
    }

    fn outcome(decision: &String) -> (Outcome, String) {
        (Outcome::Done, decision.clone())
    }
}
