//! The accounts, and the user's own password.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    Account, CreateAccount, Login, Notice, Permission, RemoveAccount, Role, SetPassword, SetRole,
    SetSkins,
};

use crate::components::{
    ActionForm, Card, ConfirmedForm, Field, Hidden, Layout, Listing, NoticeCard, Select, Snippet,
    Table,
};
use crate::context::page_context;

#[component]
pub fn SettingsPage(accounts: Vec<Account>, has_skins: Option<bool>) -> AnyView {
    let context = page_context();
    let login = match context.notice.clone() {
        Some(Notice::Login(login)) => Some(view! { <NewLoginCard login /> }),
        _ => None,
    };
    let own_account = accounts.iter().find(|account| account.name == context.user).cloned();
    let administration = context.allows(Permission::Administer).then(|| {
        let Listing { items, search, pager } = Listing::new("accounts", accounts, |it| format!("{} {}", it.name, it.role));
        let rows = items.iter().map(account_row).collect();
        view! {
            <Card title="Accounts">
                {search}
                <Table headings=&["Name", "Role", "Password", "Access"] rows empty="No account matches." />
                {pager}
            </Card>
            <CreateAccountCard />
        }
    });
    view! {
            <Layout title="Settings" subtitle="Who may sign in to the dashboard, and how it looks.">
                {login}
                {administration}
                {own_account.map(|account| view! { <OwnPasswordCard account /> })}
    {has_skins.map(|is_on| view! { <SkinsCard is_on /> })}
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
    view! { <NoticeCard title=format!("The login of {}", login.name)>{password}</NoticeCard> }
        .into_any()
}

fn account_row(account: &Account) -> Vec<AnyView> {
    let Account { id, ref name, role, .. } = *account;
    let (is_own, role_target) = (*name == page_context().user, FormTarget::with::<SetRole>(id));
    let (role, reset) = if is_own {
        let warning =
            "You stop being an admin at once, and only another admin can make you one again.";
        let role = view! {
            <ConfirmedForm target=role_target label="Step down" warning>
                <RoleSelect roles=&Role::ALL[1..] chosen=Role::Moderator />
            </ConfirmedForm>
        };
        // Whoever resets their own password is signed out before they can read the new one.
        (role.into_any(), view! { <span class="muted">"Change yours below."</span> }.into_any())
    } else {
        let role = view! {
            <ActionForm target=role_target class="row">
                <RoleSelect roles=Role::ALL chosen=role />
                <button type="submit">"Set"</button>
            </ActionForm>
        };
        let (target, warning) = (
            FormTarget::with::<SetPassword>(id),
            format!("{name} is signed out, and needs the new password."),
        );
        (role.into_any(), view! { <ConfirmedForm target label="Reset" warning /> }.into_any())
    };
    let warning = if is_own {
        "You lose access at once.".to_owned()
    } else {
        format!("{name} loses access at once.")
    };
    vec![
        view! { <b>{name.clone()}</b> " " <span class="muted">{is_own.then_some("you, an admin")}</span> }.into_any(),
        role,
        reset,
        view! { <ConfirmedForm target={FormTarget::with::<RemoveAccount>(id)} label="Remove" warning /> }.into_any(),
    ]
}

#[component]
fn RoleSelect(roles: &'static [Role], chosen: Role) -> AnyView {
    let options = roles.iter().map(|role| (role.to_string(), role.to_string())).collect();
    view! { <Select name="role" label="Role" compact=true options chosen=chosen.as_str() /> }
        .into_any()
}

#[component]
fn CreateAccountCard() -> AnyView {
    let rights = |&role: &Role| {
        let text = match role {
            Role::Admin => "Can do everything, shells included.",
            Role::Moderator => {
                "Sees what a viewer does, reads the console, and can kick, ban, pardon, whitelist and send messages."
            }
            Role::Viewer => {
                "Changes nothing, but sees where every player is, what they carry, and every block and chest. That finds bases and diamonds."
            }
            Role::Guest => {
                "Sees the status, who is online, the items and the arena, and no position, inventory or block."
            }
        };
        view! { <dt><b>{role.as_str()}</b></dt> <dd class="muted">{text}</dd> }
    };
    view! {
        <Card title="New account">
            <dl class="facts short roles">{Role::ALL.iter().map(rights).collect_view()}</dl>
            <ActionForm target={FormTarget::of::<CreateAccount>()} class="row">
                <Field name="name" label="Name" compact=true max_length=64 required=true />
                <RoleSelect roles=Role::ALL chosen=Role::Moderator />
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
            <ActionForm target={FormTarget::with::<SetPassword>(account.id)} class="filters">
                // Password managers look for this field to tell whose password it is.
                <input hidden autocomplete="username" value=account.name />
                <Hidden name="is_typed_twice" value="true" />
                <Field name="password" label="New password" kind="password" required=true />
                <Field name="password_again" label="The same again" kind="password" required=true />
                <button type="submit">"Change password"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}

#[component]
fn SkinsCard(is_on: bool) -> AnyView {
    let (state, label) = match is_on {
        true => (
            "Faces come from players' skins, which the panel fetches from Mojang.",
            "Stop using skins",
        ),
        false => (
            "Faces are generated. For real ones, the panel sends players' UUIDs to Mojang.",
            "Use skins",
        ),
    };
    view! {
        <Card title="Faces">
            <ActionForm target={FormTarget::of::<SetSkins>()} variant=label class="row">
                <span class="grow wide muted">{state}</span> " "
                <button type="submit" name="enabled" value=(!is_on).to_string()>{label}</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}
