//! The people who sign in.

mod first_admin;
mod hashing;
mod passwords;

use std::sync::Arc;

use model::{
    Account, AccountId, AccountName, CreateAccount, Error, ErrorCode, ListAccounts, Login,
    RemoveAccount, Result, Role, SetPassword, SetRole, UnixTime,
};
use sqlx::FromRow;
use sqlx_sqlite::SqlitePool;
use tokio::sync::Notify;

pub use self::first_admin::FirstAdmin;
use self::passwords::Passwords;
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::secret;

const MAX_ACCOUNTS: i64 = 200;
const MAX_PASSWORD_BYTES: usize = 1024;

pub struct Accounts {
    db: SqlitePool,
    passwords: Passwords,
    rights_changed: Arc<Notify>,
}

#[derive(FromRow)]
struct AccountRow {
    #[sqlx(try_from = "i64")]
    id: AccountId,
    name: String,
    #[sqlx(try_from = "String")]
    role: Role,
    password_hash: String,
    created_at: i64,
}

/// A password that is about to be stored.
struct NewPassword {
    /// The password itself, if the panel has made it.
    generated: Option<String>,
    hash: String,
}

impl Accounts {
    pub fn new(db: SqlitePool, rights_changed: Arc<Notify>) -> Self {
        Self { db, passwords: Passwords::default(), rights_changed }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list);
        handlers.add(Self::create);
        handlers.add(Self::set_role);
        handlers.add(Self::set_password);
        handlers.add(Self::remove);
        first_admin::register(handlers);
    }

    pub async fn find(&self, name: &str) -> Result<Option<Actor>> {
        let row = sqlx::query_as("SELECT * FROM accounts WHERE name = ?").bind(name);
        let row = row.fetch_optional(&self.db).await.or_internal("look up an account")?;
        Ok(row.map(|AccountRow { id, name, role, password_hash, .. }| Actor::Account {
            id,
            name,
            role,
            password_hash,
        }))
    }

    pub async fn has_password(&self, account: &Actor, password: &str) -> Result<bool> {
        match account {
            Actor::Account { name, password_hash, .. } => {
                self.passwords.check(name, password, password_hash).await
            }
            _ => Ok(false),
        }
    }

    async fn list(&self, call: &Call, _: ListAccounts) -> Result<Vec<Account>> {
        let rows = sqlx::query_as::<_, AccountRow>("SELECT * FROM accounts ORDER BY id");
        let rows = rows.fetch_all(&self.db).await.or_internal("list the accounts")?;
        let visible = rows.into_iter().filter(|row| call.caller.require_owner(row.id).is_ok());
        let account = |AccountRow { id, name, role, created_at, .. }| Account {
            id,
            name,
            role,
            created_at: UnixTime(created_at),
        };
        Ok(visible.map(account).collect())
    }

    async fn create(&self, _: &Call, account: CreateAccount) -> Result<Login> {
        self.insert(account).await
    }

    async fn set_role(&self, _: &Call, SetRole { id, role }: SetRole) -> Result<String> {
        self.change(id, "UPDATE accounts SET role = ?2 WHERE id = ?1", role.as_str()).await
    }

    async fn set_password(
        &self,
        call: &Call,
        SetPassword { id, password }: SetPassword,
    ) -> Result<Login> {
        call.caller.require_owner(id)?;
        let NewPassword { generated, hash } = self.new_password(password).await?;
        let name =
            self.change(id, "UPDATE accounts SET password_hash = ?2 WHERE id = ?1", &hash).await?;
        Ok(Login { id, name, password: generated })
    }

    async fn remove(&self, _: &Call, RemoveAccount { id }: RemoveAccount) -> Result<String> {
        self.change(id, "DELETE FROM accounts WHERE id = ?1", "").await
    }

    /// Hashes the password that was `chosen`, or else a new one.
    async fn new_password(&self, chosen: Option<String>) -> Result<NewPassword> {
        let generated = chosen.is_none().then(secret::new_password);
        let password = chosen.or(generated.clone()).unwrap_or_default();
        if !(1..=MAX_PASSWORD_BYTES).contains(&password.len()) || secret::is_token(&password) {
            return Err(Error::invalid(format!(
                "A password takes 1 to {MAX_PASSWORD_BYTES} bytes, and must not be a token."
            )));
        }
        Ok(NewPassword { generated, hash: self.passwords.hash(password).await? })
    }

    async fn insert(&self, CreateAccount { name, role, password }: CreateAccount) -> Result<Login> {
        let NewPassword { generated, hash } = self.new_password(password).await?;
        let insert = sqlx::query(
            "INSERT INTO accounts (name, role, password_hash)
             SELECT ?, ?, ? WHERE (SELECT count(*) FROM accounts) < ?",
        );
        let insert = insert.bind(name.as_str()).bind(role.as_str()).bind(hash).bind(MAX_ACCOUNTS);
        let inserted = require_unique_name(insert.execute(&self.db).await, &name)?;
        if inserted.rows_affected() == 0 {
            return Err(ErrorCode::TooLarge
                .because(format!("There are {MAX_ACCOUNTS} accounts. Remove one first.")));
        }
        Ok(Login {
            id: AccountId(inserted.last_insert_rowid()),
            name: name.to_string(),
            password: generated,
        })
    }

    /// Runs `change` on the account `?1`, unless that leaves no admin. Gives the account's name.
    async fn change(&self, id: AccountId, change: &'static str, value: &str) -> Result<String> {
        let what = "change an account";
        let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await.or_internal(what)?;
        let name = sqlx::query_scalar("SELECT name FROM accounts WHERE id = ?").bind(id.0);
        let missing =
            || ErrorCode::NotFound.because(format!("There is no account with the id {id}."));
        let name: String =
            name.fetch_optional(&mut *transaction).await.or_internal(what)?.ok_or_else(missing)?;
        sqlx::query(change)
            .bind(id.0)
            .bind(value)
            .execute(&mut *transaction)
            .await
            .or_internal(what)?;
        let admins =
            sqlx::query_scalar::<_, i64>("SELECT count(*) FROM accounts WHERE role = 'admin'");
        if admins.fetch_one(&mut *transaction).await.or_internal(what)? == 0 {
            return Err(Error::invalid(format!(
                "{name} is the only admin. Make another one first."
            )));
        }
        transaction.commit().await.or_internal(what)?;
        self.rights_changed.notify_waiters();
        Ok(name)
    }
}

/// Tells a name that is taken from a fault of the database.
fn require_unique_name<T>(written: sqlx::Result<T>, name: &AccountName) -> Result<T> {
    match written {
        Err(sqlx::Error::Database(cause)) if cause.is_unique_violation() => {
            Err(Error::invalid(format!("There is already an account called {name}.")))
        }
        other => other.or_internal("store an account"),
    }
}
