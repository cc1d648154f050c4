//! Carries the result of a form across the redirect that follows it.
//!
//! The redirect keeps a reload from doing the action again. The result stays here, and not in the
//! URL, because it can hold a secret, and because a link must not be able to forge a reply.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use model::Notice;
use parking_lot::{Mutex, MutexGuard};

/// Each is fetched a moment after it is stored, so only abandoned ones ever drop out.
const MAX_WAITING: usize = 64;

/// One that has been shown is kept for this long, in case that was the first page of a double click.
const KEPT_AFTER_SHOWING: Duration = Duration::from_secs(5);

struct Waiting {
    id: u64,
    user: String,
    notice: Notice,
    shown_at: Option<Instant>,
}

#[derive(Default)]
pub struct Notices(Mutex<VecDeque<Waiting>>);

impl Notices {
    /// Keeps a notice for `user`, and gives the number to fetch it by.
    pub fn put(&self, user: &str, notice: Notice) -> u64 {
        let (mut waiting, id) = (self.unexpired(), rand::random());
        waiting.truncate(MAX_WAITING - 1);
        waiting.push_front(Waiting { id, user: user.to_owned(), notice, shown_at: None });
        id
    }

    /// Gives a notice, unless it has been shown.
    pub fn take(&self, user: &str, id: u64) -> Option<Notice> {
        let mut waiting = self.unexpired();
        let found = waiting
            .iter_mut()
            .find(|it| it.id == id && it.user == user && it.shown_at.is_none())?;
        found.shown_at = Some(Instant::now());
        Some(found.notice.clone())
    }

    pub fn show_again(&self, id: u64) {
        self.unexpired().iter_mut().filter(|it| it.id == id).for_each(|it| it.shown_at = None);
    }

    fn unexpired(&self) -> MutexGuard<'_, VecDeque<Waiting>> {
        let mut waiting = self.0.lock();
        waiting.retain(|it| it.shown_at.is_none_or(|at| at.elapsed() < KEPT_AFTER_SHOWING));
        waiting
    }
}
