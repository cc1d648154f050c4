use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::checked_string;
use crate::{AccountId, Error, Result, Role, UnixTime, quoted};

checked_string!(
    /// What a person signs in as. Letter case does not matter.
    AccountName,
    check_account_name
);

const MAX_NAME_CHARS: usize = 64;

fn check_account_name(text: &str) -> Result<String> {
    let name = text.trim();
    // Basic Auth ends the name at its first colon.
    let is_plain = !name.contains(|c: char| c == ':' || c.is_whitespace() || c.is_control());
    if !is_plain || !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        return Err(Error::invalid(format!(
            "{} cannot name an account. Use 1 to {MAX_NAME_CHARS} characters, with no colon or \
             space.",
            quoted(text)
        )));
    }
    Ok(name.to_owned())
}

/// A person who may sign in.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    /// What the routes under `/api/accounts` take.
    pub id: AccountId,
    /// What they sign in as.
    pub name: String,
    /// What they may do.
    pub role: Role,
    /// When the account was made.
    pub created_at: UnixTime,
}

/// An account's login, just after it was set.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Login {
    /// The account.
    pub id: AccountId,
    /// Its name.
    pub name: String,
    /// The password, if the panel made it. This is the only time that it can be shown.
    pub password: Option<String>,
}
