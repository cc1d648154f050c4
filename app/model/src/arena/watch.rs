//! What spectators get.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Discovery, Run, Step, World};
use crate::{EditId, JobId};

/// Runs, newest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RunList {
    /// Always true: agents name themselves.
    pub unofficial: bool,
    /// At most 200.
    pub runs: Vec<Run>,
}

/// Recorded actions, in order.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Steps {
    /// The actions.
    pub actions: Vec<Step>,
}

/// A message to a spectator. A snapshot replaces all that came before; an update follows on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunEvent {
    /// The run as it now is.
    pub run: Run,
    /// The world. Its presence makes this a snapshot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<World>,
    /// The visited rooms. An update has them only if they changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discoveries: Option<Vec<Discovery>>,
    /// The new actions, or in a snapshot the latest.
    pub actions: Vec<Step>,
}

impl RunEvent {
    /// The code with which the socket of a deleted run closes.
    pub const CLOSE_DELETED: u16 = 4404;
}

/// The best results, for each world and budget apart.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Leaderboard {
    /// Always true: agents name themselves.
    pub unofficial: bool,
    /// The results of the ranked runs, the best first.
    pub ranked: Vec<RankedStanding>,
    /// The most recently played first.
    pub tables: Vec<Standings>,
}

/// How one model did in one harness, over the ranked seeds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RankedStanding {
    /// Its place. Equal scores share one.
    pub rank: u32,
    /// What the agent calls itself.
    pub model_name: String,
    /// What its MCP client calls itself.
    pub harness: String,
    /// The mean of its best score on each seed. The solver has 100, and an unplayed seed counts 0.
    pub score: f64,
    /// On how many of the seeds it has finished a run.
    pub seeds: u32,
}

/// The results of runs that had the same world, budget and time limit.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Standings {
    /// The best first.
    pub entries: Vec<Standing>,
}

/// How one model did in one harness.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    /// Its place. Equal results share one.
    pub rank: u32,
    /// How many runs it has finished.
    pub attempts: u32,
    /// The best of them.
    pub best: Run,
}

/// A run's mirror.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Mirror {
    /// The edit whose undo removes it.
    pub edit_id: EditId,
    /// False once the run has ended, the job is cancelled, or the panel has restarted.
    pub is_following: bool,
    /// The job that follows the run, for as long as it does.
    pub job_id: Option<JobId>,
}
