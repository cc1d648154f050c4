//! Who is at a terminal, and so how large it is.
//!
//! The panel sets every size itself. Left to tmux, a watcher or a pocket computer would.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use model::screen::Size;
use model::{Result, TerminalName};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::tmux::Tmux;

/// How strong a claim on the size is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Claim {
    /// None at all.
    Watcher,
    /// May type, and so far has only looked.
    Visitor,
    /// Has typed, or is the main screen of someone who may.
    Typist,
}

/// The widest screen among the strongest claims. By area, a pocket computer would beat a turtle.
fn wished_size(claims: impl Iterator<Item = (Claim, Size)>) -> Option<Size> {
    let claims = claims.filter(|&(claim, _)| claim != Claim::Watcher);
    claims.max_by_key(|&(claim, size)| (claim, size.columns, size.rows)).map(|(_, size)| size)
}

pub(crate) struct Room {
    pub tmux: Arc<Tmux>,
    pub name: TerminalName,
    /// The size that the terminal was last given.
    pub size: watch::Sender<Option<Size>>,
    claims: Mutex<HashMap<u64, (Claim, Size)>>,
    /// Held while tmux is told a size, so that the last one told is the last one wished.
    turn: tokio::sync::Mutex<()>,
}

impl Room {
    pub fn new(tmux: Arc<Tmux>, name: TerminalName) -> Arc<Self> {
        let (size, claims, turn) = Default::default();
        Arc::new(Self { tmux, name, size, claims, turn })
    }

    pub fn enter(self: &Arc<Self>, claim: Claim, size: Size) -> Seat {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        self.claims.lock().insert(id, (claim, size));
        Seat { room: self.clone(), id }
    }

    /// Makes sure that the terminal runs, and gives its size. With only watchers, it keeps the size
    /// that it has, or starts at `first_size`.
    pub async fn open(&self, first_size: Size) -> Result<Size> {
        let _turn = self.turn.lock().await;
        let wish = self.wish();
        self.tmux.ensure_running(self.name, wish.unwrap_or(first_size)).await?;
        let size = match wish {
            Some(size) => size,
            None => self.tmux.size_of(self.name).await?,
        };
        self.apply(size).await.map(|()| size)
    }

    /// Gives the terminal the size that is now wished, if that is a new one.
    pub async fn fit(&self) {
        let _turn = self.turn.lock().await;
        let Some(size) = self.wish().filter(|&wish| *self.size.borrow() != Some(wish)) else {
            return;
        };
        // It fails while the terminal is not running, and `open` then sees to it.
        _ = self.apply(size).await;
    }

    fn wish(&self) -> Option<Size> {
        wished_size(self.claims.lock().values().copied())
    }

    async fn apply(&self, size: Size) -> Result<()> {
        self.tmux.resize(self.name, size).await?;
        self.size.send_if_modified(|known| known.replace(size) != Some(size));
        Ok(())
    }
}

/// One client's claim, for as long as it is there.
pub(crate) struct Seat {
    pub room: Arc<Room>,
    id: u64,
}

impl Seat {
    /// Resolves once the terminal has the size that follows from this claim.
    pub async fn claim(&self, claim: Claim, size: Size) {
        self.room.claims.lock().insert(self.id, (claim, size));
        self.room.fit().await;
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.room.claims.lock().remove(&self.id);
        if let Ok(runtime) = Handle::try_current() {
            let room = self.room.clone();
            runtime.spawn(async move { room.fit().await });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Claim::*;
    use super::*;

    fn size(claims: &[(Claim, u16, u16)]) -> Option<(u16, u16)> {
        let claims = claims.iter().map(|&(claim, columns, rows)| (claim, Size { columns, rows }));
        wished_size(claims).map(|size| (size.columns, size.rows))
    }

    #[test]
    fn a_pocket_computer_never_shrinks_a_typists_screen() {
        assert_eq!(size(&[(Typist, 39, 12), (Typist, 26, 19)]), Some((39, 12)));
    }

    #[test]
    fn someone_who_only_looks_leaves_the_size_alone() {
        assert_eq!(
            size(&[(Watcher, 26, 19), (Typist, 51, 18), (Visitor, 160, 50)]),
            Some((51, 18))
        );
        assert_eq!(size(&[(Visitor, 51, 18), (Watcher, 160, 50)]), Some((51, 18)));
        assert_eq!(size(&[(Watcher, 2, 1)]), None);
    }
}
