//! The list of tokens, and the form that makes one.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{AgentRole, CreateToken, RevokeToken, SetTokenLimits, TokenInfo, TokenLimits};

use crate::components::{ActionForm, Badge, BoxFields, Card, ConfirmedForm, Table, Tone};
use crate::context::page_context;

#[component]
pub fn TokensCard(tokens: Vec<TokenInfo>) -> AnyView {
    view! {
        <Card title="Tokens">
            <Table
                headings=&["Name", "Role", "Limits", "Access"]
                rows=tokens.into_iter().map(token_row).collect()
                empty="There are none yet."
            />
        </Card>
    }
    .into_any()
}

fn token_row(TokenInfo { id, name, role, created_at, limits }: TokenInfo) -> Vec<AnyView> {
    let is_builder = role == AgentRole::Builder;
    let editing = match &limits.bounds {
        Some(bounds) if is_builder => format!("Edits {bounds}."),
        None if is_builder => "Has no bounds, so it cannot edit.".to_owned(),
        _ => "Does not edit.".to_owned(),
    };
    let stepping = limits.may_step.then_some(" May step.");
    let change = (role != AgentRole::Contestant).then(|| {
        view! {
            <details>
                <summary>"Change"</summary>
                <ActionForm target={FormTarget::with::<SetTokenLimits>(id)} class="token-form">
                    <LimitFields limits has_bounds=is_builder />
                    <button type="submit" class="primary">"Save"</button>
                </ActionForm>
            </details>
        }
    });
    let made = format!("made {}", created_at.ago(page_context().now));
    let warning = format!("{name} loses access at once.");
    let target = FormTarget::with::<RevokeToken>(id);
    vec![
        view! { <b>{name}</b> " " <span class="muted">{made}</span> }.into_any(),
        view! { <Badge tone=Tone::Plain text=role.as_str() /> }.into_any(),
        (editing, stepping, change).into_any(),
        view! { <ConfirmedForm target label="Revoke" warning /> }.into_any(),
    ]
}

#[component]
pub fn CreateTokenCard() -> AnyView {
    let option = |&role: &AgentRole| {
        let rights = match role {
            AgentRole::Observer => "reads the world and the log",
            AgentRole::Builder => "also edits inside a box",
            AgentRole::Contestant => "only plays in the arena",
        };
        view! { <option value=role.as_str()>{format!("{role}: {rights}")}</option> }
    };
    let roles = AgentRole::ALL.iter().map(option).collect_view();
    view! {
        <Card title="New token">
            <ActionForm target={FormTarget::of::<CreateToken>()} class="token-form">
                <div class="filters">
                    <label>
                        "Name "
                        <input
                            name="name"
                            placeholder="Claude on my laptop"
                            maxlength="64"
                            required
                        />
                    </label>
                    " "
                    <label>"Role " <select name="role">{roles}</select></label>
                </div>
                <LimitFields limits=TokenLimits::default() has_bounds=true />
                <button type="submit" class="primary">"Make a token"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}

#[component]
fn LimitFields(limits: TokenLimits, has_bounds: bool) -> AnyView {
    let [pos1, pos2, dimension] = limits.bounds.map_or_else(Default::default, |it| {
        [it.pos1.spaced(), it.pos2.spaced(), it.dimension.to_string()]
    });
    let bounds = has_bounds
        .then(|| view! { <div class="filters bounds"><BoxFields pos1 pos2 dimension /></div> });
    view! {
        {bounds}
        <label class="check">
            <input type="checkbox" name="may_step" checked=limits.may_step />
            " May freeze the game for everyone, up to 70 s at a time, to sample exact ticks"
        </label>
    }
    .into_any()
}
