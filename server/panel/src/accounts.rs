//! The people who sign in.

use std::borrow::Cow;

use model::{
    Account, AccountId, AccountName, CreateAccount, Error, ErrorCode, Login, NewPassword, NewRole,
    Outcome, Permission, Result, Role, UnixTime,
};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::auth::secret;
use crate::caller::Actor;
use crate::{Action, OrInternal, Panel};

const MAX_ACCOUNTS: i64 = 200;
const MAX_PASSWORD_BYTES: usize = 1024;

pub(crate) async fn find(db: &SqlitePool, name: &str) -> Result<Option<Actor>> {
    let row = sqlx::query_as("SELECT id, name, role, password_hash FROM accounts WHERE name = ?");
    let row: Option<(i64, String, String, String)> =
        row.bind(name).fetch_optional(db).await.or_internal()?;
    row.map(|(id, name, role, password_hash)| {
        Ok(Actor::Account { id: AccountId(id), name, role: role.parse()?, password_hash })
    })
    .transpose()
}

impl Panel {
    /// The hash of the password that was `chosen`, or else a new password and its hash.
    pub(crate) async fn new_password(
        &self,
        chosen: Option<String>,
    ) -> Result<(Option<String>, String)> {
        let made = chosen.is_none().then(secret::new_password);
        let password = chosen.or(made.clone()).unwrap_or_default();
        if !(1..=MAX_PASSWORD_BYTES).contains(&password.len()) || secret::is_token(&password) {
            return Err(Error::invalid(format!(
                "A password takes 1 to {MAX_PASSWORD_BYTES} bytes, and must not be a token."
            )));
        }
        Ok((made, self.auth.passwords.hash(password).await?))
    }

    pub(crate) async fn create_account(&self, new: CreateAccount) -> Result<Login> {
        let (password, hash) = self.new_password(new.password).await?;
        let insert = sqlx::query_scalar(
            "INSERT INTO accounts (name, role, password_hash)
             SELECT ?, ?, ? WHERE (SELECT count(*) FROM accounts) < ? RETURNING id",
        );
        let insert =
            insert.bind(new.name.as_str()).bind(new.role.as_str()).bind(hash).bind(MAX_ACCOUNTS);
        // All rows, since the change is only committed, or fails to be, after the last.
        let Some(id) = named_uniquely(insert.fetch_all(&self.db).await, &new.name)?.pop() else {
            return Err(ErrorCode::TooLarge
                .because(format!("There are {MAX_ACCOUNTS} accounts. Remove one first.")));
        };
        Ok(Login { id: AccountId(id), name: new.name.to_string(), password })
    }

    async fn account_name(&self, AccountId(id): AccountId) -> Result<String> {
        let name = sqlx::query_scalar("SELECT name FROM accounts WHERE id = ?").bind(id);
        let missing =
            || ErrorCode::NotFound.because(format!("There is no account with the id {id}."));
        name.fetch_optional(&self.db).await.or_internal()?.ok_or_else(missing)
    }

    /// Runs `change` on the account `?1`, and undoes it if that leaves no admin.
    async fn change_account(
        &self,
        id: AccountId,
        change: &'static str,
        value: &str,
    ) -> Result<String> {
        let name = self.account_name(id).await?;
        let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await.or_internal()?;
        sqlx::query(change)
            .bind(id.0)
            .bind(value)
            .execute(&mut *transaction)
            .await
            .or_internal()?;
        let admins = sqlx::query_scalar("SELECT count(*) FROM accounts WHERE role = ?")
            .bind(Role::Admin.as_str());
        if admins.fetch_one(&mut *transaction).await.or_internal().map(|count: i64| count == 0)? {
            return Err(Error::invalid(format!(
                "{name} is the only admin. Make another one first."
            )));
        }
        transaction.commit().await.or_internal()?;
        self.auth.rights_changed.notify_waiters();
        Ok(name)
    }
}

/// Tells a name that is taken from a fault of the database.
pub(crate) fn named_uniquely<T>(written: sqlx::Result<T>, name: &AccountName) -> Result<T> {
    match written {
        Err(sqlx::Error::Database(cause)) if cause.is_unique_violation() => {
            Err(Error::invalid(format!("There is already an account called {name}.")))
        }
        other => other.or_internal(),
    }
}

impl Action for CreateAccount {
    type Output = Login;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("account.create".into(), format!("{}, as {}", self.name, self.role)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Login> {
        panel.create_account(self).await
    }
}

/// Lists the accounts: all of them for an admin, and their own for anyone else.
pub struct ListAccounts;

impl Action for ListAccounts {
    type Output = Vec<Account>;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Self::Output> {
        type Row = (i64, String, String, i64);
        let rows = sqlx::query_as("SELECT id, name, role, created_at FROM accounts ORDER BY id");
        let rows: Vec<Row> = rows.fetch_all(&panel.db).await.or_internal()?;
        let account = |(id, name, role, created_at): Row| {
            Ok(Account {
                id: AccountId(id),
                name,
                role: role.parse()?,
                created_at: UnixTime(created_at),
            })
        };
        let visible =
            rows.into_iter().filter(|(id, ..)| caller.require_owner(AccountId(*id)).is_ok());
        visible.map(account).collect()
    }
}

/// Gives an account another role. Its open sockets close at once. Gives back its name.
pub struct SetRole(pub AccountId, pub NewRole);

impl Action for SetRole {
    type Output = String;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("account.role".into(), format!("account {}, to {}", self.0.0, self.1.role)))
    }

    fn outcome(name: &String) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, name.as_str().into())
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<String> {
        panel
            .change_account(
                self.0,
                "UPDATE accounts SET role = ?2 WHERE id = ?1",
                self.1.role.as_str(),
            )
            .await
    }
}

/// Gives an account another password. Anyone may do this to their own.
pub struct SetPassword(pub AccountId, pub NewPassword);

impl Action for SetPassword {
    type Output = Login;

    fn permission(&self) -> Permission {
        Permission::View
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("account.password".into(), format!("account {}", self.0.0)))
    }

    fn outcome(login: &Login) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, login.name.as_str().into())
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Login> {
        let Self(id, NewPassword { password }) = self;
        caller.require_owner(id)?;
        let (password, hash) = panel.new_password(password).await?;
        let name = panel
            .change_account(id, "UPDATE accounts SET password_hash = ?2 WHERE id = ?1", &hash)
            .await?;
        Ok(Login { id, name, password })
    }
}

/// Removes an account. Its open sockets close at once. Gives back its name.
pub struct RemoveAccount(pub AccountId);

impl Action for RemoveAccount {
    type Output = String;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("account.remove".into(), format!("account {}", self.0.0)))
    }

    fn outcome(name: &String) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, name.as_str().into())
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<String> {
        panel.change_account(self.0, "DELETE FROM accounts WHERE id = ?1", "").await
    }
}
