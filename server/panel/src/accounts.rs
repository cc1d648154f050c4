//! The people who sign in.

use model::{Error, Permission, Result, Role, quoted};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::auth::secret;
use crate::caller::Actor;
use crate::{Action, OrInternal, Panel};

const DEFAULT_ADMIN: &str = "admin";
const MAX_NAME_CHARS: usize = 64;
const MAX_PASSWORD_BYTES: usize = 1024;

pub(crate) async fn find(db: &SqlitePool, name: &str) -> Result<Option<Actor>> {
    let row: Option<(i64, String, String, String)> =
        sqlx::query_as("SELECT id, name, role, password_hash FROM accounts WHERE name = ?")
            .bind(name)
            .fetch_optional(db)
            .await
            .or_internal()?;
    row.map(|(id, name, role, password_hash)| {
        Ok(Actor::Account { id, name, role: role.parse()?, password_hash })
    })
    .transpose()
}

/// What a start found of the first admin.
pub enum FirstAdmin {
    /// The account is there, and takes the password that was given, if one was.
    Ready {
        /// Its name.
        name: String,
    },
    /// The account has just been made, with a password that nobody knows yet.
    Generated {
        /// Its name.
        name: String,
        /// The password. This is the only time that it can be shown.
        password: String,
    },
    /// The login that was given is not the one that is stored, and was not used.
    Mismatch {
        /// The name that is stored.
        name: String,
    },
}

impl Panel {
    /// Makes the first admin, unless there is one.
    pub async fn ensure_admin(&self, login: ResetAdminPassword) -> Result<FirstAdmin> {
        let Some((name, hash)) = self.first_admin().await? else {
            let was_given = login.password.is_some();
            let (name, password) = self.set_admin_login(login).await?;
            return Ok(if was_given {
                FirstAdmin::Ready { name }
            } else {
                FirstAdmin::Generated { name, password }
            });
        };
        let name_fits = login.name.is_none_or(|given| given.eq_ignore_ascii_case(&name));
        let password_fits = match login.password {
            Some(given) => self.auth.passwords.check(&given, &hash).await?,
            None => true,
        };
        Ok(if name_fits && password_fits {
            FirstAdmin::Ready { name }
        } else {
            FirstAdmin::Mismatch { name }
        })
    }

    async fn first_admin(&self) -> Result<Option<(String, String)>> {
        sqlx::query_as(
            "SELECT name, password_hash FROM accounts WHERE role = ? ORDER BY id LIMIT 1",
        )
        .bind(Role::Admin.as_str())
        .fetch_optional(&self.db)
        .await
        .or_internal()
    }

    async fn set_admin_login(&self, login: ResetAdminPassword) -> Result<(String, String)> {
        let stored = self.first_admin().await?.map(|(name, _)| name);
        let name = login.name.or(stored.clone()).unwrap_or_else(|| DEFAULT_ADMIN.to_owned());
        let password = login.password.unwrap_or_else(secret::new_password);
        check_login(&name, &password)?;
        let hash = self.auth.passwords.hash(password.clone()).await?;
        let query = match stored {
            Some(stored) => {
                sqlx::query("UPDATE accounts SET name = ?2, password_hash = ?3 WHERE name = ?1")
                    .bind(stored)
            }
            None => {
                sqlx::query("INSERT INTO accounts (role, name, password_hash) VALUES (?, ?, ?)")
                    .bind(Role::Admin.as_str())
            }
        };
        query.bind(&name).bind(hash).execute(&self.db).await.or_internal()?;
        Ok((name, password))
    }
}

fn check_login(name: &str, password: &str) -> Result<()> {
    // Basic Auth ends the name at its first colon.
    let is_plain = !name.contains(|c: char| c == ':' || c.is_whitespace() || c.is_control());
    if !is_plain || !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        return Err(Error::invalid(format!(
            "{} cannot name an account. Use 1 to {MAX_NAME_CHARS} characters, with no colon or \
             space.",
            quoted(name)
        )));
    }
    if !(1..=MAX_PASSWORD_BYTES).contains(&password.len()) || secret::is_token(password) {
        return Err(Error::invalid(format!(
            "A password takes 1 to {MAX_PASSWORD_BYTES} bytes, and must not be a token."
        )));
    }
    Ok(())
}

/// Gives the first admin a new password. Gives back the name and the password.
pub struct ResetAdminPassword {
    /// A new name as well.
    pub name: Option<String>,
    /// The password. Without one, the panel makes one.
    pub password: Option<String>,
}

impl Action for ResetAdminPassword {
    type Output = (String, String);

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("account.password".into(), "the first admin".into()))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        panel.set_admin_login(self).await.inspect(|_| panel.auth.rights_changed.notify_waiters())
    }
}
