//! The people who sign in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Delete, Get, Post, Put};
use crate::action::{Action, Audit, Fields, Form, ReadFields, Route};
use crate::{
    Account, AccountId, AccountName, Error, Login, Notice, Outcome, Permission, Result, Role,
};

/// Lists the accounts: all of them for an admin, and their own for anyone else.
#[derive(Deserialize, JsonSchema)]
pub struct ListAccounts {}

impl Action for ListAccounts {
    type Output = Vec<Account>;
    const NAME: &str = "account.list";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/accounts", "The accounts that the caller may manage")
            .list("accounts"),
    );
}

/// Asks for a new account.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateAccount {
    /// What the person will sign in as.
    pub name: AccountName,
    /// What they may do.
    pub role: Role,
    /// Their password. Without one, the panel makes one.
    pub password: Option<String>,
}

impl Action for CreateAccount {
    type Output = Login;
    const NAME: &str = "account.create";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/accounts", "Add an account").json());
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/accounts", |login| Ok(Notice::Login(login))));

    fn audit(&self) -> Audit {
        Audit::Change(format!("{}, as {}", self.name, self.role))
    }
}

/// Gives an account another role, and closes its open sockets. The result is its name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetRole {
    /// The account.
    pub id: AccountId,
    /// Its new role.
    pub role: Role,
}

impl Action for SetRole {
    type Output = String;
    const NAME: &str = "account.role";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Put, "/api/accounts/{id}/role", "Change an account's role"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/accounts/{id}/role", |name| {
        Notice::done(format!("The new role of {name} is in force."))
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("account {}, to {}", self.id, self.role))
    }

    fn outcome(name: &String) -> (Outcome, String) {
        (Outcome::Done, name.clone())
    }
}

/// Gives an account another password. Anyone may do this to their own.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetPassword {
    /// The account.
    pub id: AccountId,
    /// The password. Without one, the panel makes one.
    pub password: Option<String>,
}

impl Action for SetPassword {
    type Output = Login;
    const NAME: &str = "account.password";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/accounts/{id}/password", "Change an account's password").json(),
    );
    const FORM: Option<Form<Self>> =
        Some(Form::with_reader("/forms/accounts/{id}/password", Self::from_form, |login| {
            Ok(Notice::Login(login))
        }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("account {}", self.id))
    }

    fn outcome(login: &Login) -> (Outcome, String) {
        (Outcome::Done, login.name.clone())
    }
}

impl SetPassword {
    fn from_form(mut fields: Fields) -> Result<Self> {
        let again = fields.take("password_again");
        if fields.take_flag("is_typed_twice") && fields.0.get("password") != Some(&again) {
            let differs = Error::invalid("The two passwords differ. Type the same one twice.");
            return Err(differs.in_field("password_again"));
        }
        fields.read()
    }
}

/// Removes an account, and closes its open sockets. The result is its name.
#[derive(Deserialize, JsonSchema)]
pub struct RemoveAccount {
    /// The account.
    pub id: AccountId,
}

impl Action for RemoveAccount {
    type Output = String;
    const NAME: &str = "account.remove";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/accounts/{id}", "Remove an account"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/accounts/{id}/remove", |name| {
        Notice::done(format!("{name} is removed."))
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("account {}", self.id))
    }

    fn outcome(name: &String) -> (Outcome, String) {
        (Outcome::Done, name.clone())
    }
}

/// Gives the first admin a new password, so that the command line can always get back in.
pub struct ResetAdminPassword {
    /// A new name as well.
    pub name: Option<AccountName>,
    /// The password. Without one, the panel makes one.
    pub password: Option<String>,
}

impl Action for ResetAdminPassword {
    type Output = Login;
    const NAME: &str = "account.reset_admin";
    const PERMISSION: Permission = Permission::Administer;

    fn audit(&self) -> Audit {
        Audit::Change("the first admin".into())
    }

    fn audit_name(&self) -> String {
        SetPassword::NAME.to_owned()
    }
}
