//! One change to the arena: stored, then shown, then answered.

use model::arena::{Discovery, EndReason, RunEvent, RunId, Step};
use model::{ErrorCode, Result};
use sqlx::{Sqlite, Transaction};
use tokio::sync::OwnedMutexGuard;

use super::{now_ms, rows};
use crate::{OrInternal, Panel};

/// A transaction, and sole leave to change the arena until spectators have been told.
pub struct Turn {
    pub panel: Panel,
    pub db: Transaction<'static, Sqlite>,
    news: Vec<News>,
    _sole: OwnedMutexGuard<()>,
}

/// What spectators have to hear of a run, beside its new state.
pub struct News {
    run: RunId,
    pub steps: Vec<Step>,
    pub discoveries: Option<Vec<Discovery>>,
}

impl Turn {
    pub async fn take(panel: &Panel) -> Result<Self> {
        let _place = panel.arena.queue.try_acquire().map_err(|_| {
            ErrorCode::Busy.because("The arena has too many calls waiting. Try again in a moment.")
        })?;
        let sole = panel.arena.turn.clone().lock_owned().await;
        // Begun by reading, it would fail rather than wait if another part wrote meanwhile.
        let db = panel.db.begin_with("BEGIN IMMEDIATE").await.or_internal()?;
        Ok(Self { panel: panel.clone(), db, news: Vec::new(), _sole: sole })
    }

    /// Notes that `run` has changed.
    pub fn announce(&mut self, run: RunId) -> &mut News {
        let index = self.news.iter().position(|news| news.run == run).unwrap_or_else(|| {
            self.news.push(News { run, steps: Vec::new(), discoveries: None });
            self.news.len() - 1
        });
        &mut self.news[index]
    }

    /// Stores the turn's changes, shows them, and gives `answer` back.
    ///
    /// A refusal keeps them too, since it may have renewed a lease or met a deadline. Only a fault,
    /// which may have left something half done, does not.
    pub async fn conclude<T>(self, answer: Result<T>) -> Result<T> {
        if answer.as_ref().is_err_and(|error| error.code == ErrorCode::Internal) {
            return answer;
        }
        // A task of its own, or a caller who leaves could come between the storing and the showing.
        tokio::spawn(self.store_and_show()).await.or_internal()??;
        answer
    }

    async fn store_and_show(self) -> Result<()> {
        let Self { panel, mut db, news, _sole } = self;
        let audience = &panel.arena.audience;
        let mut events = Vec::new();
        for News { run, steps, discoveries } in news {
            if audience.is_watching(run) {
                let event = |run| RunEvent { run, world: None, discoveries, actions: steps };
                events.push((run, rows::find_run(&mut db, run).await?.map(event)));
            }
        }
        db.commit().await.or_internal()?;
        events.into_iter().try_for_each(|(run, event)| audience.show(run, event))
    }

    /// Ends `run`, and says whether it was yet to end. The last of a group settles that.
    pub async fn end(&mut self, run: RunId, reason: EndReason) -> Result<bool> {
        let ended = sqlx::query_scalar(
            "UPDATE arena_runs
             SET state = 'ended', end_reason = ?2, ended_ms = min(?3, coalesce(deadline_ms, ?3))
             WHERE id = ?1 AND state != 'ended' RETURNING group_id",
        );
        let ended = ended.bind(run.0).bind(reason.as_str()).bind(now_ms());
        let Some(group) = ended.fetch_optional(&mut *self.db).await.or_internal()? else {
            return Ok(false);
        };
        self.announce(run);
        self.settle(group).await.map(|()| true)
    }

    /// Being in the transaction of the last run's end, this happens exactly once.
    async fn settle(&mut self, group: i64) -> Result<()> {
        let settled = sqlx::query_scalar(
            "UPDATE arena_groups SET settled_at = unixepoch() WHERE id = ?1 AND settled_at IS NULL
             AND NOT EXISTS (SELECT 1 FROM arena_runs WHERE group_id = ?1 AND state != 'ended')
             RETURNING mode = 'competition'",
        );
        if settled.bind(group).fetch_optional(&mut *self.db).await.or_internal()? != Some(true) {
            return Ok(());
        }
        let ranked = sqlx::query_scalar(
            "UPDATE arena_runs SET rank = ranking.place FROM (
                 SELECT id AS run_id, rank() OVER (ORDER BY gems DESC, last_gem_action) AS place
                 FROM arena_runs WHERE group_id = ? AND started_ms IS NOT NULL
             ) AS ranking WHERE id = ranking.run_id RETURNING id",
        );
        for run in ranked.bind(group).fetch_all(&mut *self.db).await.or_internal()? {
            self.announce(RunId(run));
        }
        Ok(())
    }
}
