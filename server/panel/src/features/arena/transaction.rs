//! One change to the arena. It is stored, then sent to spectators, and then answered.

use std::sync::Arc;

use model::arena::{Discovery, EndReason, RunEvent, RunId, Step};
use model::{ErrorCode, Result, Topic};
use sqlx_sqlite::SqliteTransaction;
use tokio::sync::OwnedMutexGuard;

use super::{Arena, now_ms, rows};
use crate::core::error::OrInternal;

/// A transaction that also holds the arena's lock, so that spectators see changes in their order.
pub struct ArenaTransaction {
    pub arena: Arc<Arena>,
    pub db: SqliteTransaction<'static>,
    changes: Vec<RunChange>,
    _lock: OwnedMutexGuard<()>,
}

/// What spectators are sent about a run, besides its new state.
pub struct RunChange {
    run: RunId,
    pub steps: Vec<Step>,
    pub discoveries: Option<Vec<Discovery>>,
}

impl Arena {
    pub(super) async fn begin(self: &Arc<Self>) -> Result<ArenaTransaction> {
        let _place = self.queue.try_acquire().map_err(|_| {
            ErrorCode::Busy.because("The arena has too many calls waiting. Try again in a moment.")
        })?;
        let lock = self.lock.clone().lock_owned().await;
        // A transaction that begins with a read would fail, and not wait, if someone wrote meanwhile.
        let db = self
            .db
            .begin_with("BEGIN IMMEDIATE")
            .await
            .or_internal("begin a change to the arena")?;
        Ok(ArenaTransaction { arena: self.clone(), db, changes: Vec::new(), _lock: lock })
    }
}

impl ArenaTransaction {
    /// Notes that `run` has changed.
    pub fn mark_changed(&mut self, run: RunId) -> &mut RunChange {
        let index = self.changes.iter().position(|change| change.run == run).unwrap_or_else(|| {
            self.changes.push(RunChange { run, steps: Vec::new(), discoveries: None });
            self.changes.len() - 1
        });
        &mut self.changes[index]
    }

    /// Commits, tells the spectators, and gives `answer` back.
    ///
    /// A refusal is committed too, since it may have renewed a lease or met a deadline. A fault is
    /// rolled back, since it may have left something half done.
    pub async fn finish<T>(self, answer: Result<T>) -> Result<T> {
        if answer
            .as_ref()
            .is_err_and(|error| matches!(error.code, ErrorCode::Internal | ErrorCode::DiskFull))
        {
            return answer;
        }
        // This is a task of its own, so that the spectators are told even if the caller leaves.
        tokio::spawn(self.commit()).await.or_internal("finish a change to the arena")??;
        answer
    }

    async fn commit(self) -> Result<()> {
        let Self { arena, mut db, changes, _lock } = self;
        let spectators = &arena.spectators;
        let (mut events, has_changes) = (Vec::new(), !changes.is_empty());
        for RunChange { run, steps, discoveries } in changes {
            if spectators.is_watching(run) {
                let event = |run| RunEvent { run, world: None, discoveries, actions: steps };
                events.push((run, rows::find_run(&mut db, run).await?.map(event)));
            }
        }
        db.commit().await.or_internal("store a change to the arena")?;
        if has_changes {
            arena.events.changed(Topic::Arena);
        }
        events.into_iter().try_for_each(|(run, event)| spectators.send(run, event))
    }

    /// Ends `run`, and says whether it had not ended before. The last run of a group settles the group.
    pub async fn end(&mut self, run: RunId, reason: EndReason) -> Result<bool> {
        let ended = sqlx::query_scalar(
            "UPDATE arena_runs
             SET state = 'ended', end_reason = ?2, ended_ms = min(?3, coalesce(deadline_ms, ?3))
             WHERE id = ?1 AND state != 'ended' RETURNING group_id",
        );
        let ended = ended.bind(run.0).bind(reason.as_str()).bind(now_ms());
        let Some(group) = ended.fetch_optional(&mut *self.db).await.or_internal("end a run")?
        else {
            return Ok(false);
        };
        self.mark_changed(run);
        self.store_score(run).await?;
        self.settle(group).await.map(|()| true)
    }

    /// This is in the transaction that ends the last run, so it happens exactly once.
    async fn settle(&mut self, group: i64) -> Result<()> {
        let settled = sqlx::query_scalar(
            "UPDATE arena_groups SET settled_at = unixepoch() WHERE id = ?1 AND settled_at IS NULL
             AND NOT EXISTS (SELECT 1 FROM arena_runs WHERE group_id = ?1 AND state != 'ended')
             RETURNING mode = 'competition'",
        );
        if settled.bind(group).fetch_optional(&mut *self.db).await.or_internal("settle a group")?
            != Some(true)
        {
            return Ok(());
        }
        let ranked = sqlx::query_scalar(
            "UPDATE arena_runs SET rank = ranking.place FROM (
                 SELECT id AS run_id, rank() OVER (ORDER BY gems DESC, last_gem_action) AS place
                 FROM arena_runs WHERE group_id = ? AND started_ms IS NOT NULL
             ) AS ranking WHERE id = ranking.run_id RETURNING id",
        );
        for run in ranked.bind(group).fetch_all(&mut *self.db).await.or_internal("rank a group")? {
            self.mark_changed(RunId(run));
        }
        Ok(())
    }
}
