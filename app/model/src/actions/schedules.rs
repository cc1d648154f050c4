//! Schedules.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::Method::{Delete, Get, Post, Put};
use crate::action::{Action, Audit, Fields, Form, Route, from_json};
use crate::{
    Error, Notice, Permission, Repeat, Result, Schedule, ScheduleId, SchedulePlan, ScheduledTask,
};

/// Lists the schedules.
#[derive(Deserialize, JsonSchema)]
pub struct ListSchedules {}

impl Action for ListSchedules {
    type Output = Vec<Schedule>;
    const NAME: &str = "schedule.list";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/schedules", "The schedules, with their next and their latest runs")
            .list("schedules"),
    );
}

/// Makes a schedule that has the caller's rights.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CreateSchedule(pub SchedulePlan);

impl Action for CreateSchedule {
    type Output = Schedule;
    const NAME: &str = "schedule.create";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/schedules", "Make a schedule").json());
    const FORM: Option<Form<Self>> = Some(Form::with_reader(
        "/forms/schedules",
        |fields| SchedulePlan::from_form(fields).map(Self),
        |_| Notice::done("The schedule is saved. The list shows its next three runs."),
    ));

    fn audit(&self) -> Audit {
        Audit::Change(self.0.for_audit())
    }
}

/// Replaces a schedule's plan. From then on it has the caller's rights.
pub struct ChangeSchedule {
    /// The schedule.
    pub id: ScheduleId,
    /// Its new plan.
    pub plan: SchedulePlan,
}

impl Action for ChangeSchedule {
    type Output = Schedule;
    const NAME: &str = "schedule.change";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::with_reader(
            Put,
            "/api/schedules/{id}",
            "Replace a schedule's plan",
            |mut request| {
                Ok(Self { id: request.fields.take_id()?, plan: from_json(request.body.into())? })
            },
        )
        .taking(SchedulePlan::json_schema)
        .json(),
    );
    const FORM: Option<Form<Self>> = Some(Form::with_reader(
        "/forms/schedules/{id}",
        |mut fields| Ok(Self { id: fields.take_id()?, plan: SchedulePlan::from_form(fields)? }),
        |_| Notice::done("The schedule is changed, and now has your rights."),
    ));

    fn audit(&self) -> Audit {
        Audit::Change(self.plan.for_audit())
    }
}

/// Pauses a schedule, which also calls off its countdown, or lets it run again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PauseSchedule {
    /// The schedule.
    pub id: ScheduleId,
    /// Whether it is paused from now on.
    pub paused: bool,
}

impl Action for PauseSchedule {
    type Output = bool;
    const NAME: &str = "schedule.pause";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(Route::new(
        Put,
        "/api/schedules/{id}/paused",
        "Pause a schedule, or let it run again",
    ));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/schedules/{id}/paused", |is_paused| {
        Notice::done(if is_paused { "The schedule is paused." } else { "The schedule runs again." })
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("schedule {}", self.id))
    }

    fn audit_name(&self) -> String {
        if self.paused { Self::NAME } else { "schedule.resume" }.to_owned()
    }
}

/// Deletes a schedule, with its history.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteSchedule {
    /// The schedule.
    pub id: ScheduleId,
}

impl Action for DeleteSchedule {
    type Output = ();
    const NAME: &str = "schedule.delete";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/schedules/{id}", "Delete a schedule"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/schedules/{id}/delete", |()| {
        Notice::done("The schedule is deleted.")
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("schedule {}", self.id))
    }
}

impl SchedulePlan {
    /// The value of the form's field `repeat` that stands for its field `cron`.
    pub const AS_CRON: &str = "cron";

    fn from_form(mut fields: Fields) -> Result<Self> {
        let name = fields.take_parsed("name")?;
        let task = match &*fields.take("kind") {
            "commands" => ScheduledTask::Commands {
                commands: fields.take("commands").lines().map(String::from).collect(),
            },
            "broadcast" => ScheduledTask::Broadcast { message: fields.take_parsed("message")? },
            "backup" => ScheduledTask::Backup,
            "restart" => {
                let seconds = fields.take("countdown_seconds").parse();
                let unreadable =
                    |_| Error::invalid("Choose a countdown.").in_field("countdown_seconds");
                ScheduledTask::Restart { countdown_seconds: seconds.map_err(unreadable)? }
            }
            _ => return Err(Error::invalid("Choose what the schedule does.").in_field("kind")),
        };
        let cron = match &*fields.take("repeat") {
            Self::AS_CRON => fields.take("cron"),
            choice => choice.parse::<Repeat>()?.cron(fields.take_parsed("time")?),
        };
        Ok(Self {
            name,
            cron,
            zone: fields.take("zone"),
            task,
            condition: fields.take_optional("condition")?.unwrap_or_default(),
            restarts_itself: fields.take_flag("restarts_itself"),
        })
    }

    fn for_audit(&self) -> String {
        let Self { name, cron, zone, task, condition, .. } = self;
        format!("{name} ({cron} in {zone}, condition: {condition}). {}", task.summary())
    }
}
