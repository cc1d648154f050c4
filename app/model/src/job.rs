//! Long work that goes on after the request that started it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::word_enum;
use crate::{Error, ErrorBody, ErrorCode, JobId, UnixTime};

word_enum!(
    /// How far a job has come.
    JobState, "a state of a job" {
        /// It is under way.
        Running = "running",
        /// It has finished its work.
        Done = "done",
        /// It ended with an error, or the panel stopped meanwhile.
        Failed = "failed",
        /// Someone cancelled it.
        Cancelled = "cancelled",
    }
);

/// A job, running or ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    /// What the routes under `/api/jobs` take.
    pub id: JobId,
    /// What kind of work it is, such as `arena.mirror`.
    pub kind: String,
    /// How far it has come.
    pub state: JobState,
    /// The share of its work that is done, from 0 to 1.
    pub progress: f64,
    /// What it gave once it is done, or `{"error"}` if it failed.
    pub result: Option<Value>,
    /// Who started it.
    pub actor: String,
    /// When it was started.
    pub started_at: UnixTime,
}

impl Job {
    /// Why it has failed, if it has.
    pub fn error(&self) -> Option<Error> {
        let result = self.result.as_ref().filter(|_| self.state == JobState::Failed)?;
        Some(ErrorBody::deserialize(result).ok()?.error)
    }

    /// Whether it failed only because the panel stopped.
    pub fn was_cut_short(&self) -> bool {
        self.error()
            .is_some_and(|it| matches!(it.code, ErrorCode::OutcomeUnknown | ErrorCode::Busy))
    }
}
