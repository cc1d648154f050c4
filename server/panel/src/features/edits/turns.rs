//! Decides whose edit runs. Edits take turns, but an admin's undo does not wait for an agent's.

use std::sync::{Arc, Weak};
use std::time::Duration;

use model::{BlockBox, DimensionId, ErrorCode, Result};
use tokio::sync::{Mutex, MutexGuard, OwnedMutexGuard};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// Clients give up on a call at about a minute.
const MAX_WAIT: Duration = Duration::from_secs(45);

/// How far to the side an edit usually has effects. Sand falls, so heights do not keep two apart.
const REACH: i32 = 2;

#[derive(Default)]
pub(super) struct Turns {
    queue: Mutex<()>,
    /// Held by an admin's undo. No turn in the queue begins meanwhile.
    admins_undo: Mutex<()>,
    current: parking_lot::Mutex<Weak<Current>>,
}

/// The turn from the queue that is under way.
struct Current {
    dimension: DimensionId,
    area: BlockBox,
    is_an_agents: bool,
    interrupted: CancellationToken,
    running: Arc<Mutex<()>>,
}

/// The right to change blocks, for as long as it lives.
pub(super) struct Turn<'a> {
    current: Option<(Arc<Current>, OwnedMutexGuard<()>)>,
    _lock: MutexGuard<'a, ()>,
}

impl Turn<'_> {
    /// Is cancelled when an admin undoes blocks in the same place.
    pub fn interrupted(&self) -> CancellationToken {
        self.current.as_ref().map(|(it, _)| it.interrupted.clone()).unwrap_or_default()
    }

    pub fn is_an_admins_undo(&self) -> bool {
        self.current.is_none()
    }
}

async fn within_patience<T>(wait: impl Future<Output = T>) -> Result<T> {
    let busy = "Other edits are still under way, so this one has not begun. Try again soon.";
    timeout(MAX_WAIT, wait).await.map_err(|_| ErrorCode::Busy.because(busy))
}

impl Turns {
    /// Waits until the edits before this one have ended.
    pub async fn take(
        &self,
        dimension: DimensionId,
        area: BlockBox,
        is_an_agents: bool,
    ) -> Result<Turn<'_>> {
        within_patience(async {
            let lock = self.queue.lock().await;
            let (interrupted, running) = (CancellationToken::new(), Arc::new(Mutex::new(())));
            let guard = running.clone().lock_owned().await;
            let current = Arc::new(Current { dimension, area, is_an_agents, interrupted, running });
            let _no_undo = self.admins_undo.lock().await;
            *self.current.lock() = Arc::downgrade(&current);
            Turn { current: Some((current, guard)), _lock: lock }
        })
        .await
    }

    /// Waits only for other undos of admins. Call [`make_way`](Self::make_way) next.
    pub async fn take_for_admins_undo(&self) -> Result<Turn<'_>> {
        Ok(Turn { current: None, _lock: within_patience(self.admins_undo.lock()).await? })
    }

    /// Waits until no edit is under way near `area`, and cuts one of an agent short. Gives whether
    /// there was one.
    pub async fn make_way(&self, dimension: &DimensionId, area: BlockBox) -> Result<bool> {
        let is_near =
            |it: &Arc<Current>| it.dimension == *dimension && are_near(it.area, area, REACH);
        let Some(current) = self.current.lock().upgrade().filter(is_near) else { return Ok(false) };
        if current.is_an_agents {
            current.interrupted.cancel();
        }
        drop(within_patience(current.running.lock()).await?);
        *self.current.lock() = Weak::new();
        Ok(true)
    }

    /// Resolves once no edit is under way. None can begin while the result lives.
    pub async fn wait_until_idle(&self) -> [MutexGuard<'_, ()>; 2] {
        [self.queue.lock().await, self.admins_undo.lock().await]
    }
}

/// Whether two boxes share a column once each has grown by `reach`.
pub(super) fn are_near(a: BlockBox, b: BlockBox, reach: i32) -> bool {
    a.grown([reach; 3]).shares_column_with(b.grown([reach; 3]))
}
