//! Turns credentials into a [`Caller`].

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use model::{ErrorCode, Result, Transport};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::core::call::CallerLookup;
use crate::core::caller::{Actor, Caller};
use crate::core::secret;
use crate::core::throttle::{Guesses, LogThrottle};
use crate::features::accounts::Accounts;
use crate::features::computers::Computers;
use crate::features::tokens::Tokens;

/// How soon an open socket notices a change that the command line made to the database.
const RECHECK_INTERVAL: Duration = Duration::from_secs(2);

const WRONG_LOGIN: &str =
    "The name or the password is wrong. `blockdeck password` gives the admin a new one.";
const WRONG_TOKEN: &str = "That token is not known. It may have been revoked; ask for a new one.";
const WRONG_CODE: &str =
    "That pairing code is wrong, used or over 10 minutes old. Make one on the Terminals page.";

/// The name under which the Lua client sends its secret.
const COMPUTER_USER: &str = "computer";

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

pub struct SignIn {
    accounts: Arc<Accounts>,
    tokens: Arc<Tokens>,
    computers: Arc<Computers>,
    /// Wakes open sockets, to check that their callers still have their rights.
    rights_changed: Arc<Notify>,
    code_guesses: Guesses,
    code_log: LogThrottle,
}

impl SignIn {
    pub fn new(
        accounts: Arc<Accounts>,
        tokens: Arc<Tokens>,
        computers: Arc<Computers>,
        rights_changed: Arc<Notify>,
    ) -> Self {
        Self {
            accounts,
            tokens,
            computers,
            rights_changed,
            code_guesses: Guesses::default(),
            code_log: LogThrottle::new(),
        }
    }

    pub async fn authenticate(&self, credentials: Credentials) -> Result<Caller> {
        let (actor, refusal) = match &credentials {
            Credentials::Bearer(token) => (self.token_holder(token).await?, WRONG_TOKEN),
            Credentials::PairingCode(code) => return self.authenticate_code(code).await,
            Credentials::Basic { password, .. } if secret::is_token(password) => {
                (self.token_holder(password).await?, WRONG_TOKEN)
            }
            Credentials::Basic { user, password } => match self.accounts.find(user).await? {
                Some(account) if self.accounts.has_password(&account, password).await? => {
                    (Some(account), WRONG_LOGIN)
                }
                Some(_) => (self.code_holder(password).await?, WRONG_LOGIN),
                None if user == COMPUTER_USER || secret::pairing_code(password).is_some() => {
                    return self.authenticate_code(password).await;
                }
                None => (None, WRONG_LOGIN),
            },
        };
        let actor = actor.ok_or_else(|| ErrorCode::Unauthorized.because(refusal))?;
        Ok(Caller { actor, transport: Transport::Api })
    }

    async fn authenticate_code(&self, typed: &str) -> Result<Caller> {
        let refusal = match secret::without_gaps(typed).chars().count() {
            secret::CODE_LENGTH => WRONG_CODE.to_owned(),
            length => format!(
                "A pairing code has {} characters, and this one has {length}. Check it against the Terminals page.",
                secret::CODE_LENGTH
            ),
        };
        let actor = self.code_holder(typed).await?;
        let actor = actor.ok_or_else(|| ErrorCode::Unauthorized.because(refusal))?;
        Ok(Caller { actor, transport: Transport::Api })
    }

    pub async fn rights_changed(&self, caller: &Caller) {
        loop {
            // Made before the look-up, so that no change falls between the two.
            let woken = self.rights_changed.notified();
            if self
                .current(&caller.actor)
                .await
                .is_ok_and(|current| current.as_ref() != Some(&caller.actor))
            {
                return;
            }
            _ = timeout(RECHECK_INTERVAL, woken).await;
        }
    }

    /// Tokens are too long to guess, so wrong ones are not throttled.
    async fn token_holder(&self, token: &str) -> Result<Option<Actor>> {
        if token.starts_with(secret::COMPUTER_PREFIX) {
            self.computers.find_by_token(token).await
        } else {
            self.tokens.find_by_secret(token).await
        }
    }

    async fn code_holder(&self, typed: &str) -> Result<Option<Actor>> {
        let Some(code) = secret::pairing_code(typed) else { return Ok(None) };
        // A right code always passes, or any player could stop all pairing by guessing.
        if self.computers.is_live_code(&code).await? {
            return Ok(Some(Actor::PairingCode { code }));
        }
        self.code_guesses.take().map(|()| None).inspect_err(|_| {
            if self.code_log.is_due() {
                tracing::warn!(
                    "There has been a run of wrong pairing codes. Someone may be guessing."
                );
            }
        })
    }
}

impl CallerLookup for SignIn {
    fn current<'a>(&'a self, actor: &'a Actor) -> BoxFuture<'a, Result<Option<Actor>>> {
        Box::pin(async move {
            match actor {
                Actor::Account { name, .. } => self.accounts.find(name).await,
                Actor::Agent { id, .. } => self.tokens.find(*id).await,
                Actor::Computer { id, .. } => self.computers.find(*id).await,
                Actor::PairingCode { .. } | Actor::Operator | Actor::Panel => {
                    Ok(Some(actor.clone()))
                }
            }
        })
    }
}
