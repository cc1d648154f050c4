//! The accounts, and the user's own password.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    Account, CreateAccount, Login, Notice, Permission, RemoveAccount, Role, SetPassword, SetRole,
};

use crate::components::{ActionForm, Card, ConfirmedForm, Layout, Snippet, Table};
use crate::context::page_context;

#[component]
pub fn SettingsPage(accounts: Vec<Account>) -> AnyView {
    let context = page_context();
    let login = match context.notice.clone() {
        Some(Notice::Login(login)) => Some(view! { <NewLoginCard login /> }),
        _ => None,
    };
    let administration = context.allows(Permission::Administer).then(|| {
        let rows = accounts.iter().map(account_row).collect();
        view! {
            <Card title="Accounts">
                <Table headings=&["Name", "Role", "Password", "Access"] rows />
            </Card>
            <CreateAccountCard />
        }
    });
    let own_account = accounts.into_iter().find(|account| account.name == context.user);
    view! {
        <Layout title="Settings" subtitle="Who may sign in to the dashboard.">
            {login}
            {administration}
            {own_account.map(|account| view! { <OwnPasswordCard account /> })}
        </Layout>
    }
    .into_any()
}

#[component]
fn NewLoginCard(login: Login) -> AnyView {
    let password = match login.password {
        Some(text) => view! {
            <p>"Pass this password on now: the panel keeps only its hash."</p>
            <Snippet text />
        }
        .into_any(),
        None => view! { <p>"The new password is in force."</p> }.into_any(),
    };
    view! { <Card title=format!("The login of {}", login.name)>{password}</Card> }.into_any()
}

fn account_row(account: &Account) -> Vec<AnyView> {
    let Account { id, ref name, role, .. } = *account;
    let role_label = format!("Role of {name}");
    // Whoever resets their own password is signed out before they can read the new one.
    let reset = if *name == page_context().user {
        view! { <span class="muted">"Change yours below."</span> }.into_any()
    } else {
        let warning = format!("{name} is signed out, and needs the new password.");
        let target = FormTarget::with::<SetPassword>(id);
        view! { <ConfirmedForm target label="Reset" warning /> }.into_any()
    };
    vec![
        view! { <b>{name.clone()}</b> }.into_any(),
        view! {
            <ActionForm target={FormTarget::with::<SetRole>(id)} class="row">
                <RoleSelect label=role_label chosen=role />
                <button type="submit">"Set"</button>
            </ActionForm>
        }
        .into_any(),
        reset,
        view! {
            <ConfirmedForm
                target={FormTarget::with::<RemoveAccount>(id)}
                label="Remove"
                warning=format!("{name} loses access at once.")
            />
        }
        .into_any(),
    ]
}

#[component]
fn RoleSelect(#[prop(into)] label: String, chosen: Role) -> AnyView {
    let option = |&role: &Role| view! { <option selected=role == chosen>{role.as_str()}</option> };
    view! {
        <select name="role" aria-label=label>{Role::ALL.iter().map(option).collect_view()}</select>
        " "
    }
    .into_any()
}

#[component]
fn CreateAccountCard() -> AnyView {
    view! {
        <Card title="New account">
            <p class="muted">
                "A viewer sees the status, the players and the items. A moderator also reads the \
                 console, and can kick, ban, pardon, whitelist and send messages. An admin can do \
                 everything, shells included."
            </p>
            <ActionForm target={FormTarget::of::<CreateAccount>()} class="row">
                <input
                    class="grow"
                    name="name"
                    aria-label="Name"
                    placeholder="Name"
                    maxlength="64"
                    autocomplete="off"
                    required
                />
                " "
                <RoleSelect label="Role of the new account" chosen=Role::Moderator />
                <button type="submit" class="primary">"Add"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}

#[component]
fn OwnPasswordCard(account: Account) -> AnyView {
    view! {
        <Card title="Your password">
            <p class="muted">"Your browser will then ask you to sign in again."</p>
            <ActionForm target={FormTarget::with::<SetPassword>(account.id)} class="row">
                // Password managers look for this field to tell whose password it is.
                <input hidden autocomplete="username" value=account.name />
                <input
                    class="grow"
                    type="password"
                    name="password"
                    aria-label="New password"
                    placeholder="A new password"
                    autocomplete="new-password"
                    minlength="8"
                    required
                />
                " "
                <button type="submit">"Change password"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}
