use std::collections::VecDeque;
use std::sync::Arc;

use model::Result;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::hashing;
use super::throttle::Guesses;
use crate::blocking;

/// How many right passwords are remembered, and apart from them, how many wrong ones.
const REMEMBERED: usize = 256;

type Fingerprint = [u8; 32];

/// Checks passwords with Argon2, once each.
///
/// Basic Auth repeats the password on every request, so verdicts are remembered. A right one keeps
/// its owner in while guesses are throttled. A wrong one keeps a forgotten tab, which retries for
/// ever, from using up the guesses.
pub(crate) struct Passwords {
    key: [u8; 32],
    right: Mutex<VecDeque<Fingerprint>>,
    wrong: Mutex<VecDeque<Fingerprint>>,
    guesses: Guesses,
    /// Argon2 takes 19 MiB, so only one runs at a time.
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl Default for Passwords {
    fn default() -> Self {
        Self {
            key: rand::random(),
            right: Mutex::default(),
            wrong: Mutex::default(),
            guesses: Guesses::default(),
            turn: Arc::default(),
        }
    }
}

impl Passwords {
    pub async fn hash(&self, password: String) -> Result<String> {
        let _turn = self.turn.lock().await;
        blocking(move || hashing::hash(&password)).await?
    }

    pub async fn check(&self, password: &str, hash: &str) -> Result<bool> {
        // With the hash in it, a fingerprint is worthless once the password has been changed.
        let fingerprint = Sha256::new().chain_update(self.key).chain_update(hash);
        let fingerprint = fingerprint.chain_update(password).finalize().into();
        if let Some(verdict) = self.recall(&fingerprint) {
            return Ok(verdict);
        }
        let turn = self.turn.clone().lock_owned().await;
        // A browser's first requests come together, and the first of them has now been checked.
        if let Some(verdict) = self.recall(&fingerprint) {
            return Ok(verdict);
        }
        self.guesses.take()?;
        let (password, hash) = (password.to_owned(), hash.to_owned());
        // The turn goes along, so that it is held to the end even if the caller hangs up.
        let (is_right, _turn) = blocking(move || (hashing::verify(&password, &hash), turn)).await?;
        let is_right = is_right?;

        if is_right {
            self.guesses.give_back();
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
