use leptos::prelude::*;
use model::{Account, Login, Permission, Role};

use super::parts::{card, snippet, table};
use super::{Notice, Visit};

/// The accounts that the visitor may manage: all of them, or only their own.
pub fn settings(visit: &Visit, accounts: &[Account]) -> String {
    visit.page("Settings", "Who may sign in to the dashboard.", || {
        let login = match &visit.notice {
            Some(Notice::Login(login)) => Some(new_login(login)),
            _ => None,
        };
        let people = visit.may(Permission::Administer).then(|| {
            let rows = accounts.iter().map(|account| row(visit, account)).collect();
            (
                card("Accounts", table(&["Name", "Role", "Password", "Access"], rows, "")),
                card("New account", invitation(visit)),
            )
        });
        let own = accounts.iter().find(|account| account.name == visit.user).map(|account| {
            let fields = view! {
                // Password managers look for this.
                <input hidden autocomplete="username" value=account.name.clone() />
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
            };
            let form = visit.form(
                &format!("accounts/{}/password", account.id.0),
                "row",
                fields.into_any(),
            );
            card(
                "Your password",
                view! {
                    <p class="muted">"Your browser will then ask you to sign in again."</p>
                    {form}
                },
            )
        });
        (login, people, own).into_any()
    })
}

fn new_login(login: &Login) -> AnyView {
    let password = match &login.password {
        Some(password) => view! {
            <p>"Pass this password on now: the panel keeps only its hash."</p>
            {snippet(password)}
        }
        .into_any(),
        None => view! { <p>"The new password is in force."</p> }.into_any(),
    };
    card(format!("The login of {}", login.name), password)
}

fn role_choice(label: String, chosen: Role) -> AnyView {
    let option = |&role: &Role| view! { <option selected=role == chosen>{role.as_str()}</option> };
    view! {
        <select name="role" aria-label=label>
            {Role::ALL.iter().map(option).collect_view()}
        </select>
        " "
    }
    .into_any()
}

fn row(visit: &Visit, account: &Account) -> Vec<AnyView> {
    let Account { id, name, role, .. } = account;
    let action = |verb: &str| format!("accounts/{}/{verb}", id.0);
    let role = view! {
        {role_choice(format!("Role of {name}"), *role)}
        <button type="submit">"Set"</button>
    };
    // Whoever resets their own password is signed out before they can read the new one.
    let reset = (*name != visit.user).then(|| {
        visit.confirmed(
            &action("password"),
            "Reset",
            format!("{name} is signed out, and needs the new password."),
        )
    });
    vec![
        view! { <b>{name.clone()}</b> }.into_any(),
        visit.form(&action("role"), "row", role.into_any()),
        reset.unwrap_or_else(|| view! { <span class="muted">"Yours; see below"</span> }.into_any()),
        visit.confirmed(&action("remove"), "Remove", format!("{name} loses access at once.")),
    ]
}

fn invitation(visit: &Visit) -> AnyView {
    let fields = view! {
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
        {role_choice("Role of the new account".into(), Role::Moderator)}
        <button type="submit" class="primary">
            "Add"
        </button>
    };
    view! {
        <p class="muted">
            "A viewer sees the status, the players and the items. A moderator also reads the console, and "
            "can kick, ban, pardon, whitelist and send messages. An admin can do everything, shells included."
        </p>
        {visit.form("accounts", "row", fields.into_any())}
    }
    .into_any()
}
