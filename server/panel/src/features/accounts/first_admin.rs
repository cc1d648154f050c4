//! The account that the first start makes, and that the command line can always get back into.

use model::{CreateAccount, Login, ResetAdminPassword, Result, Role};

use super::{AccountRow, Accounts, NewPassword, require_unique_name};
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

const DEFAULT_NAME: &str = "admin";

/// What a start found of the first admin.
pub struct FirstAdmin {
    /// The login, with its password if that has just been made.
    pub login: Login,
    /// A login was given that is not the stored one, and was not used.
    pub differs: bool,
}

pub(super) fn register(handlers: &mut Handlers<'_, Accounts>) {
    handlers.add(Accounts::reset_first_admin);
}

impl Accounts {
    /// Makes the first admin, unless there is one.
    pub async fn ensure_admin(&self, given: ResetAdminPassword) -> Result<FirstAdmin> {
        let Some(AccountRow { id, name, password_hash, .. }) = self.first_admin().await? else {
            return Ok(FirstAdmin { login: self.create_first_admin(given).await?, differs: false });
        };
        let name_fits = given.name.is_none_or(|given| given.as_str().eq_ignore_ascii_case(&name));
        let password_fits = match given.password {
            Some(given) => self.passwords.check(&name, &given, &password_hash).await?,
            None => true,
        };
        Ok(FirstAdmin {
            login: Login { id, name, password: None },
            differs: !(name_fits && password_fits),
        })
    }

    async fn reset_first_admin(&self, _: &Call, given: ResetAdminPassword) -> Result<Login> {
        let Some(AccountRow { id, name, .. }) = self.first_admin().await? else {
            return self.create_first_admin(given).await;
        };
        let name = given.name.map_or_else(|| name.parse(), Ok)?;
        let NewPassword { generated, hash } = self.new_password(given.password).await?;
        let update = sqlx::query("UPDATE accounts SET name = ?, password_hash = ? WHERE id = ?");
        let update = update.bind(name.as_str()).bind(hash).bind(id.0);
        require_unique_name(update.execute(&self.db).await, &name)?;
        Ok(Login { id, name: name.to_string(), password: generated })
    }

    async fn first_admin(&self) -> Result<Option<AccountRow>> {
        let row = sqlx::query_as("SELECT * FROM accounts WHERE role = 'admin' ORDER BY id LIMIT 1");
        row.fetch_optional(&self.db).await.or_internal("look up the first admin")
    }

    async fn create_first_admin(&self, given: ResetAdminPassword) -> Result<Login> {
        let name = given.name.map_or_else(|| DEFAULT_NAME.parse(), Ok)?;
        self.insert(CreateAccount { name, role: Role::Admin, password: given.password }).await
    }
}
