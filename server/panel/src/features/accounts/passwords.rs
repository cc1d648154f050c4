use std::collections::VecDeque;
use std::sync::Arc;

use model::Result;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::hashing;
use crate::core::error::blocking;
use crate::core::throttle::{Guesses, LogThrottle};

/// How many right passwords are remembered, and apart from them, how many wrong ones.
const REMEMBERED: usize = 256;

type Fingerprint = [u8; 32];

/// Checks passwords with Argon2, once each.
///
/// Basic Auth repeats the password on every request, so results are remembered. A right one keeps
/// its owner in while guesses are throttled. A wrong one keeps a forgotten tab, which retries for
/// ever, from using up the guesses.
pub struct Passwords {
    key: [u8; 32],
    right: Mutex<VecDeque<Fingerprint>>,
    wrong: Mutex<VecDeque<Fingerprint>>,
    guesses: Guesses,
    guess_log: LogThrottle,
    /// Argon2 takes 19 MiB, so only one runs at a time.
    lock: Arc<tokio::sync::Mutex<()>>,
}

impl Default for Passwords {
    fn default() -> Self {
        Self {
            key: rand::random(),
            right: Mutex::default(),
            wrong: Mutex::default(),
            guesses: Guesses::default(),
            guess_log: LogThrottle::new(),
            lock: Arc::default(),
        }
    }
}

impl Passwords {
    pub async fn hash(&self, password: String) -> Result<String> {
        let _lock = self.lock.lock().await;
        blocking(move || hashing::hash(&password)).await?
    }

    pub async fn check(&self, account: &str, password: &str, hash: &str) -> Result<bool> {
        // With the hash in it, a fingerprint is worthless once the password has been changed.
        let fingerprint = Sha256::new().chain_update(self.key).chain_update(hash);
        let fingerprint = fingerprint.chain_update(password).finalize().into();
        if let Some(is_right) = self.recall(&fingerprint) {
            return Ok(is_right);
        }
        let lock = self.lock.clone().lock_owned().await;
        // A browser's first requests come together, and the first of them has now been checked.
        if let Some(is_right) = self.recall(&fingerprint) {
            return Ok(is_right);
        }
        self.guesses.take().inspect_err(|_| {
            if self.guess_log.is_due() {
                tracing::warn!("There has been a run of wrong passwords, the latest for the account {account}. New logins are slowed down until it ends.");
            }
        })?;
        let (password, hash) = (password.to_owned(), hash.to_owned());
        // The lock moves to that thread, so that it is held to the end even if the caller hangs up.
        let (is_right, _lock) = blocking(move || (hashing::verify(&password, &hash), lock)).await?;
        let is_right = is_right?;

        if is_right {
            self.guesses.refund();
        }
        let mut memory = if is_right { self.right.lock() } else { self.wrong.lock() };
        memory.truncate(REMEMBERED - 1);
        memory.push_front(fingerprint);
        Ok(is_right)
    }

    fn recall(&self, fingerprint: &Fingerprint) -> Option<bool> {
        if self.right.lock().contains(fingerprint) {
            return Some(true);
        }
        self.wrong.lock().contains(fingerprint).then_some(false)
    }
}
