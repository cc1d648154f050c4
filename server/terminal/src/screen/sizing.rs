//! Whose screen a shared terminal takes its size from.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use model::Access;
use model::screen::Size;

/// How strong a viewer's claim on the size is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Watcher,
    /// May type, and so far has only looked.
    Visitor,
    /// Has typed, or is the main screen of someone who may.
    Typist,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat(u64);

impl Seat {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The viewers of one terminal.
#[derive(Debug, Default)]
pub(super) struct Audience {
    seats: BTreeMap<Seat, (Claim, Size)>,
}

impl Audience {
    pub fn set(&mut self, seat: Seat, claim: Claim, size: Size) {
        self.seats.insert(seat, (claim, size));
    }

    pub fn leave(&mut self, seat: Seat) {
        self.seats.remove(&seat);
    }

    /// How the shared client should attach: at the largest size among the strongest claims.
    pub fn wish(&self) -> Option<(Access, Size)> {
        let &(claim, size) =
            self.seats.values().max_by_key(|(claim, size)| (*claim, size.area()))?;
        Some((if claim == Claim::Watcher { Access::Watch } else { Access::Type }, size))
    }
}

#[cfg(test)]
mod tests {
    use super::Claim::*;
    use super::*;

    fn columns(viewers: &[(Claim, u16)]) -> Option<u16> {
        let mut audience = Audience::default();
        for &(claim, columns) in viewers {
            audience.set(Seat::unique(), claim, Size { columns, rows: 20 });
        }
        audience.wish().map(|(_, size)| size.columns)
    }

    #[test]
    fn a_pocket_computer_never_shrinks_a_typists_screen() {
        assert_eq!(columns(&[(Typist, 100), (Typist, 26)]), Some(100));
    }

    #[test]
    fn someone_who_only_looks_leaves_a_typists_screen_alone() {
        assert_eq!(columns(&[(Watcher, 26), (Typist, 51), (Visitor, 160)]), Some(51));
        assert_eq!(columns(&[(Visitor, 51), (Watcher, 160)]), Some(51));
    }
}
