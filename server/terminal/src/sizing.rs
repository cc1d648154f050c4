//! Chooses each terminal's size from the sizes of its clients.
//!
//! The panel sets every size itself, because tmux would let a watcher or a pocket computer shrink
//! the terminal for everyone.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use model::screen::Size;
use model::{Result, TerminalName};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::tmux::Tmux;

/// How much a client's size counts. The highest priority decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Priority {
    /// The client may only watch, so its size is ignored.
    Watcher,
    /// The client may type, but has not typed yet.
    Idle,
    /// The client has typed, or it may type and is a main screen.
    Active,
}

/// Picks the widest screen of the highest priority. Comparing areas would let a narrow pocket
/// computer win over a turtle.
fn chosen_size(requests: impl Iterator<Item = (Priority, Size)>) -> Option<Size> {
    let requests = requests.filter(|&(priority, _)| priority != Priority::Watcher);
    requests
        .max_by_key(|&(priority, size)| (priority, size.columns, size.rows))
        .map(|(_, size)| size)
}

/// One terminal, with the sizes that its clients request.
pub(crate) struct Terminal {
    pub tmux: Arc<Tmux>,
    pub name: TerminalName,
    /// The size that the terminal was last given.
    pub size: watch::Sender<Option<Size>>,
    requests: Mutex<HashMap<u64, (Priority, Size)>>,
    /// Held while tmux is resized, so that an older size cannot overwrite a newer one.
    resize_lock: tokio::sync::Mutex<()>,
}

impl Terminal {
    pub fn new(tmux: Arc<Tmux>, name: TerminalName) -> Arc<Self> {
        let (size, requests, resize_lock) = Default::default();
        Arc::new(Self { tmux, name, size, requests, resize_lock })
    }

    pub fn request_size(self: &Arc<Self>, priority: Priority, size: Size) -> SizeRequest {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        self.requests.lock().insert(id, (priority, size));
        SizeRequest { terminal: self.clone(), id }
    }

    /// Starts the terminal if it is not running, and returns its size. With only watchers, it keeps
    /// the size that it has, or starts at `first_size`.
    pub async fn open(&self, first_size: Size) -> Result<Size> {
        let _resizing = self.resize_lock.lock().await;
        let wanted = self.wanted_size();
        self.tmux.ensure_running(self.name, wanted.unwrap_or(first_size)).await?;
        let size = match wanted {
            Some(size) => size,
            None => self.tmux.size_of(self.name).await?,
        };
        self.apply(size).await.map(|()| size)
    }

    /// Resizes the terminal if its clients now call for another size.
    pub async fn update_size(&self) {
        let _resizing = self.resize_lock.lock().await;
        let Some(size) = self.wanted_size().filter(|&size| *self.size.borrow() != Some(size))
        else {
            return;
        };
        // A terminal that is not running cannot be resized. It gets its size from `open`.
        if let Err(error) = self.apply(size).await
            && self.tmux.running().await.is_ok_and(|running| running.contains(&self.name))
        {
            tracing::warn!("Cannot resize the terminal {}: {error}", self.name);
        }
    }

    fn wanted_size(&self) -> Option<Size> {
        chosen_size(self.requests.lock().values().copied())
    }

    async fn apply(&self, size: Size) -> Result<()> {
        self.tmux.resize(self.name, size).await?;
        self.size.send_if_modified(|known| known.replace(size) != Some(size));
        Ok(())
    }
}

/// One client's request for a size. Dropping it withdraws the request.
pub(crate) struct SizeRequest {
    pub terminal: Arc<Terminal>,
    id: u64,
}

impl SizeRequest {
    /// Changes the request, and waits until the terminal has been resized accordingly.
    pub async fn update(&self, priority: Priority, size: Size) {
        self.terminal.requests.lock().insert(self.id, (priority, size));
        self.terminal.update_size().await;
    }
}

impl Drop for SizeRequest {
    fn drop(&mut self) {
        self.terminal.requests.lock().remove(&self.id);
        if let Ok(runtime) = Handle::try_current() {
            let terminal = self.terminal.clone();
            runtime.spawn(async move { terminal.update_size().await });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Priority::*;
    use super::*;

    fn size(requests: &[(Priority, u16, u16)]) -> Option<(u16, u16)> {
        let requests =
            requests.iter().map(|&(priority, columns, rows)| (priority, Size { columns, rows }));
        chosen_size(requests).map(|size| (size.columns, size.rows))
    }

    #[test]
    fn a_pocket_computer_never_shrinks_an_active_clients_screen() {
        assert_eq!(size(&[(Active, 39, 12), (Active, 26, 19)]), Some((39, 12)));
    }

    #[test]
    fn someone_who_only_looks_leaves_the_size_alone() {
        assert_eq!(size(&[(Watcher, 26, 19), (Active, 51, 18), (Idle, 160, 50)]), Some((51, 18)));
        assert_eq!(size(&[(Idle, 51, 18), (Watcher, 160, 50)]), Some((51, 18)));
        assert_eq!(size(&[(Watcher, 2, 1)]), None);
    }
}
