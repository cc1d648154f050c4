//! Cancels and deletes runs.

use std::fmt;
use std::sync::Arc;

use model::arena::{
    CancelGroup, CancelRun, DeleteGroup, DeleteRun, EndReason, GroupId, Run, RunId,
};
use model::{ErrorCode, Result};

use super::{Arena, ArenaTransaction, rows};
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::cancel_run);
    handlers.add(Arena::cancel_group);
    handlers.add(Arena::delete_run);
    handlers.add(Arena::delete_group);
}

impl Arena {
    async fn cancel_run(self: &Arc<Self>, _: &Call, CancelRun { id }: CancelRun) -> Result<()> {
        self.cancel(Target::Run(id)).await
    }

    async fn cancel_group(
        self: &Arc<Self>,
        _: &Call,
        CancelGroup { id }: CancelGroup,
    ) -> Result<()> {
        self.cancel(Target::Group(id)).await
    }

    async fn delete_run(self: &Arc<Self>, _: &Call, DeleteRun { id }: DeleteRun) -> Result<()> {
        self.delete(Target::Run(id)).await
    }

    async fn delete_group(
        self: &Arc<Self>,
        _: &Call,
        DeleteGroup { id }: DeleteGroup,
    ) -> Result<()> {
        self.delete(Target::Group(id)).await
    }
}

/// One run, or all of a group.
#[derive(Debug, Clone, Copy)]
enum Target {
    Run(RunId),
    Group(GroupId),
}

impl Target {
    async fn runs(self, change: &mut ArenaTransaction) -> Result<Vec<Run>> {
        match self {
            Self::Run(id) => Ok(vec![rows::get_run(&mut change.db, id).await?]),
            Self::Group(id) => rows::get_group(&mut change.db, id).await,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(id) => id.fmt(f),
            Self::Group(id) => id.fmt(f),
        }
    }
}

impl Arena {
    async fn cancel(self: &Arc<Self>, target: Target) -> Result<()> {
        let (mut change, mut has_ended_any) = (self.begin().await?, false);
        for run in target.runs(&mut change).await? {
            has_ended_any |= change.end(run.run_id, EndReason::Cancelled).await?;
        }
        if !has_ended_any {
            return Err(ErrorCode::Conflict.because(format!("{} has already ended.", target)));
        }
        change.finish(Ok(())).await
    }

    async fn delete(self: &Arc<Self>, target: Target) -> Result<()> {
        let mut change = self.begin().await?;
        for run in target.runs(&mut change).await? {
            if let (Target::Run(id), Some(group)) = (target, run.group_id) {
                return Err(ErrorCode::Conflict.because(format!(
                    "{id} is part of the result of {group}. Delete that as a whole."
                )));
            }
            let delete = sqlx::query(
                "DELETE FROM arena_groups
                 WHERE id = (SELECT group_id FROM arena_runs WHERE id = ?)",
            );
            delete.bind(run.run_id.0).execute(&mut *change.db).await.or_internal("delete a run")?;
            change.mark_changed(run.run_id);
        }
        change.finish(Ok(())).await
    }
}
