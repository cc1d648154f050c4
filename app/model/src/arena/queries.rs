//! What spectators ask of the arena. None of it changes anything.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Group, GroupId, Leaderboard, Mirror, Picture, Run, RunId, RunList, Steps};
use crate::Permission;
use crate::action::Method::Get;
use crate::action::{Action, Route};

/// Asks for the newest runs.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListRuns {
    /// Only runs older than this one.
    pub before: Option<RunId>,
}

impl ListRuns {
    /// The most runs in one list.
    pub const PAGE_SIZE: u32 = 200;
}

impl Action for ListRuns {
    type Output = RunList;
    const NAME: &str = "arena.runs";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/arena/runs", "The newest runs").json());
}

/// Reads one run.
#[derive(Deserialize, JsonSchema)]
pub struct GetRun {
    /// The run.
    pub id: RunId,
}

impl Action for GetRun {
    type Output = Run;
    const NAME: &str = "arena.run";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/arena/runs/{id}", "One run").json());
}

/// Reads a group with its runs.
#[derive(Deserialize, JsonSchema)]
pub struct GetGroup {
    /// The group.
    pub id: GroupId,
}

impl Action for GetGroup {
    type Output = Group;
    const NAME: &str = "arena.group";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/arena/groups/{id}", "A group, with its ranking once it is settled")
            .json(),
    );
}

/// Reads a stretch of a run's actions.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetSteps {
    /// The run.
    pub id: RunId,
    /// The stretch begins after the action with this number.
    #[serde(default)]
    pub after: u32,
    /// Its length: by default and at most 1,000.
    pub limit: Option<u32>,
}

impl GetSteps {
    /// The longest stretch, and the most that a browser holds.
    pub const MAX_STEPS: u32 = 1000;
}

impl Action for GetSteps {
    type Output = Steps;
    const NAME: &str = "arena.steps";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/arena/runs/{id}/actions", "A stretch of a run's actions").json(),
    );
}

/// Draws a run's room as text.
pub struct DrawRoom {
    /// The run.
    pub id: RunId,
    /// The room is drawn as it was after this many actions.
    pub actions: u32,
}

impl Action for DrawRoom {
    type Output = Picture;
    const NAME: &str = "arena.draw";
    const PERMISSION: Permission = Permission::View;
}

/// Ranks each model and harness by its best run that was played to the end.
#[derive(Deserialize, JsonSchema)]
pub struct GetLeaderboard {}

impl Action for GetLeaderboard {
    type Output = Leaderboard;
    const NAME: &str = "arena.leaderboard";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/arena/leaderboard", "The best results for each world and budget")
            .json(),
    );
}

/// Finds a run's mirror, if one stands in the world.
pub struct FindMirror {
    /// The run.
    pub id: RunId,
}

impl Action for FindMirror {
    type Output = Option<Mirror>;
    const NAME: &str = "arena.find_mirror";
    const PERMISSION: Permission = Permission::Administer;
}
