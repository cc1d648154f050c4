//! The account that the first start makes, and that the command line can always get back into.

use model::{AccountId, AccountName, CreateAccount, Login, Permission, Result, Role};

use crate::accounts::named_uniquely;
use crate::action::Permit;
use crate::{Action, OrInternal, Panel};

const DEFAULT_NAME: &str = "admin";

/// What a start found of the first admin.
pub struct FirstAdmin {
    /// The login, with its password if that has just been made.
    pub login: Login,
    /// A login was given that is not the stored one, and was not used.
    pub differs: bool,
}

/// Gives the first admin a new password.
pub struct ResetAdminPassword {
    /// A new name as well.
    pub name: Option<AccountName>,
    /// The password. Without one, the panel makes one.
    pub password: Option<String>,
}

impl Panel {
    /// Makes the first admin, unless there is one.
    pub async fn ensure_admin(&self, given: ResetAdminPassword) -> Result<FirstAdmin> {
        let Some((id, name, hash)) = self.first_admin().await? else {
            return Ok(FirstAdmin { login: self.create_first_admin(given).await?, differs: false });
        };
        let name_fits = given.name.is_none_or(|given| given.as_str().eq_ignore_ascii_case(&name));
        let password_fits = match given.password {
            Some(given) => self.auth.passwords.check(&given, &hash).await?,
            None => true,
        };
        let login = Login { id: AccountId(id), name, password: None };
        Ok(FirstAdmin { login, differs: !(name_fits && password_fits) })
    }

    async fn first_admin(&self) -> Result<Option<(i64, String, String)>> {
        sqlx::query_as(
            "SELECT id, name, password_hash FROM accounts WHERE role = ? ORDER BY id LIMIT 1",
        )
        .bind(Role::Admin.as_str())
        .fetch_optional(&self.db)
        .await
        .or_internal()
    }

    async fn create_first_admin(&self, given: ResetAdminPassword) -> Result<Login> {
        let name = given.name.map_or_else(|| DEFAULT_NAME.parse(), Ok)?;
        self.create_account(CreateAccount { name, role: Role::Admin, password: given.password })
            .await
    }
}

impl Action for ResetAdminPassword {
    type Output = Login;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("account.password".into(), "the first admin".into()))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Login> {
        let Some((id, name, _)) = panel.first_admin().await? else {
            return panel.create_first_admin(self).await;
        };
        let name = self.name.map_or_else(|| name.parse(), Ok)?;
        let (password, hash) = panel.new_password(self.password).await?;
        let update = sqlx::query("UPDATE accounts SET name = ?, password_hash = ? WHERE id = ?");
        named_uniquely(
            update.bind(name.as_str()).bind(hash).bind(id).execute(&panel.db).await,
            &name,
        )?;
        Ok(Login { id: AccountId(id), name: name.to_string(), password })
    }
}
