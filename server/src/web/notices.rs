//! Carries the result of a form across the redirect that follows it.
//!
//! The redirect keeps a reload from doing the action again. The result stays here, and not in the
//! URL, because it can hold a secret, and because a link must not be able to forge a reply.

use std::collections::VecDeque;

use model::Notice;
use parking_lot::Mutex;

/// Each is fetched a moment after it is stored, so only abandoned ones ever drop out.
const MAX_WAITING: usize = 64;

#[derive(Default)]
pub struct Notices(Mutex<VecDeque<(u64, String, Notice)>>);

impl Notices {
    /// Keeps a notice for `user`, and gives the number to fetch it by.
    pub fn put(&self, user: &str, notice: Notice) -> u64 {
        let (mut waiting, id) = (self.0.lock(), rand::random());
        waiting.truncate(MAX_WAITING - 1);
        waiting.push_front((id, user.to_owned(), notice));
        id
    }

    pub fn take(&self, user: &str, id: u64) -> Option<Notice> {
        let mut waiting = self.0.lock();
        let place =
            waiting.iter().position(|(its_id, its_user, _)| *its_id == id && its_user == user)?;
        waiting.remove(place).map(|(.., notice)| notice)
    }
}
