//! Turns credentials into a [`Caller`].

mod hashing;
mod passwords;
pub(crate) mod secret;
mod throttle;

use std::collections::HashMap;
use std::time::Duration;

use model::{Door, ErrorCode, Result};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::timeout;

use self::passwords::Passwords;
use self::throttle::{Guesses, Throttle};
use crate::caller::Actor;
use crate::{Caller, Panel, accounts, computers, tokens};

/// How soon an open socket notices a change that the command line made to the database.
const RECHECK_INTERVAL: Duration = Duration::from_secs(2);

/// What a request offers as proof of who sent it.
pub enum Credentials {
    /// A name with a password, or any name with a token or a pairing code.
    Basic {
        /// The account's name.
        user: String,
        /// The secret.
        password: String,
    },
    /// A token alone.
    Bearer(String),
    /// A pairing code alone.
    PairingCode(String),
}

#[derive(Default)]
pub(crate) struct Auth {
    pub passwords: Passwords,
    code_guesses: Guesses,
    rations: Mutex<HashMap<String, Throttle<200>>>,
    /// Wakes open sockets, to check that their callers are still welcome.
    pub rights_changed: Notify,
}

impl Auth {
    /// Takes leave for `caller` to add one more entry to the audit log.
    pub fn ration(&self, caller: &Caller) -> Result<()> {
        self.rations.lock().entry(caller.to_string()).or_default().take()
    }
}

impl Panel {
    /// Finds out whose `credentials` these are.
    pub async fn authenticate(&self, credentials: Credentials) -> Result<Caller> {
        let (actor, refusal) = match &credentials {
            Credentials::Bearer(token) => (self.token_holder(token).await?, WRONG_TOKEN),
            Credentials::PairingCode(code) => (self.code_holder(code).await?, WRONG_CODE),
            Credentials::Basic { password, .. } if secret::is_token(password) => {
                (self.token_holder(password).await?, WRONG_TOKEN)
            }
            Credentials::Basic { user, password } => match accounts::find(&self.db, user).await? {
                Some(account) => {
                    (self.account_or_code_holder(account, password).await?, WRONG_LOGIN)
                }
                None if secret::pairing_code(password).is_some() => {
                    (self.code_holder(password).await?, WRONG_CODE)
                }
                None => (None, WRONG_LOGIN),
            },
        };
        let actor = actor.ok_or_else(|| ErrorCode::Unauthorized.because(refusal))?;
        Ok(Caller { actor, door: Door::Api })
    }

    /// Resolves once the caller is revoked, or has other rights or another password than they had.
    pub async fn rights_changed(&self, caller: &Caller) {
        loop {
            // Before the look-up, so that no change falls between the two.
            let woken = self.auth.rights_changed.notified();
            let current = match &caller.actor {
                Actor::Account { name, .. } => accounts::find(&self.db, name).await,
                Actor::Computer { id, .. } => computers::find(&self.db, *id).await,
                // Nobody else can hold a socket open.
                _ => return,
            };
            if current.is_ok_and(|current| current.as_ref() != Some(&caller.actor)) {
                return;
            }
            _ = timeout(RECHECK_INTERVAL, woken).await;
        }
    }

    /// Tokens are too long to guess, so wrong ones are not throttled.
    pub(crate) async fn token_holder(&self, token: &str) -> Result<Option<Actor>> {
        if token.starts_with(secret::COMPUTER_PREFIX) {
            computers::find_by_token(&self.db, token).await
        } else {
            tokens::find_by_secret(&self.db, token).await
        }
    }

    async fn code_holder(&self, typed: &str) -> Result<Option<Actor>> {
        let Some(code) = secret::pairing_code(typed) else { return Ok(None) };
        // A right code always passes, or any player could stop all pairing by guessing.
        if computers::is_live_code(&self.db, &code).await? {
            return Ok(Some(Actor::PairingCode { code }));
        }
        self.auth.code_guesses.take().map(|()| None)
    }

    async fn account_or_code_holder(
        &self,
        account: Actor,
        password: &str,
    ) -> Result<Option<Actor>> {
        if let Actor::Account { password_hash, .. } = &account
            && self.auth.passwords.check(password, password_hash).await?
        {
            return Ok(Some(account));
        }
        self.code_holder(password).await
    }
}

const WRONG_LOGIN: &str =
    "The name or the password is wrong. `blockdeck password` gives the admin a new one.";
const WRONG_TOKEN: &str = "That token is not known. It may have been revoked; ask for a new one.";
const WRONG_CODE: &str =
    "That pairing code is wrong, used or over 10 minutes old. Make one on the Terminals page.";
