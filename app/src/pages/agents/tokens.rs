//! The list of tokens, and the form that makes one.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{AgentRole, CreateToken, RevokeToken, SetTokenLimits, TokenInfo, TokenLimits};

use crate::components::{
    ActionForm, Badge, BoxFields, Card, Checkbox, ConfirmedForm, Field, Foldout, Listing, Select,
    Table, Tone, map_link,
};
use crate::context::page_context;

#[component]
pub fn TokensCard(tokens: Vec<TokenInfo>) -> AnyView {
    let Listing { items, search, pager } =
        Listing::new("tokens", tokens, |it| format!("{} {}", it.name, it.role));
    let rows = items.into_iter().map(token_row).collect();
    view! {
        <Card title="Tokens">
            {search}
            <Table headings=&["Name", "Role", "Last used", "Limits", "Access"] rows empty="There are none to show." />
            {pager}
        </Card>
    }
    .into_any()
}

fn token_row(
    TokenInfo { id, name, role, created_at, last_used_at, limits }: TokenInfo,
) -> Vec<AnyView> {
    let is_builder = role == AgentRole::Builder;
    let editing = match &limits.bounds {
        Some(bounds) if is_builder => view! { "Edits " {map_link(bounds.area(), &bounds.dimension)} {format!(" in {}.", bounds.dimension.title())} }.into_any(),
        None if is_builder => "Has no bounds, so it cannot edit.".into_any(),
        _ => "Does not edit.".into_any(),
    };
    let stepping = limits.may_step.then_some(" May step.");
    let telling = limits.may_tell.then_some(" May message players.");
    let programming = limits.may_program.then_some(" May run programs on computers.");
    let roles = role_options(&[AgentRole::Observer, AgentRole::Builder]);
    let change = role.has_limits().then(|| {
        view! {
            <Foldout label="Change">
                <ActionForm target={FormTarget::with::<SetTokenLimits>(id)} class="long-form">
                    <Select name="role" label="Role" options=roles chosen=role.as_str() />
                    <LimitFields limits />
                    <button type="submit" class="primary">"Save"</button>
                </ActionForm>
            </Foldout>
        }
    });
    let made = format!("made {}", created_at.ago(page_context().now));
    let warning = format!("{name} loses access at once.");
    let target = FormTarget::with::<RevokeToken>(id);
    vec![
        view! { <b>{name}</b> " " <span class="muted">{made}</span> }.into_any(),
        view! { <Badge tone=Tone::Plain text=role.as_str() /> }.into_any(),
        last_used_at.map_or("never".to_owned(), |at| at.ago(page_context().now)).into_any(),
        (editing, stepping, telling, programming, change).into_any(),
        view! { <ConfirmedForm target label="Revoke" warning /> }.into_any(),
    ]
}

fn role_options(roles: &[AgentRole]) -> Vec<(String, String)> {
    let option = |&role: &AgentRole| {
        let rights = match role {
            AgentRole::Observer => "reads the world and the log",
            AgentRole::Builder => "also edits inside a box",
            AgentRole::Contestant => "only plays in the arena",
            AgentRole::Metrics => "only reads /metrics, for Prometheus",
        };
        (role.to_string(), format!("{role}: {rights}"))
    };
    roles.iter().map(option).collect()
}

#[component]
pub fn CreateTokenCard() -> AnyView {
    let roles = role_options(AgentRole::ALL);
    view! {
        <Card title="New token">
            <ActionForm target={FormTarget::of::<CreateToken>()} class="long-form">
                <div class="filters">
                    <Field name="name" label="Name" placeholder="Claude on my laptop" max_length=64 required=true />
                    <Select name="role" label="Role" options=roles />
                </div>
                <LimitFields limits=TokenLimits::default() />
                <button type="submit" class="primary">"Make a token"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}

#[component]
fn LimitFields(limits: TokenLimits) -> AnyView {
    let [pos1, pos2, dimension] = limits.bounds.map_or_else(Default::default, |it| {
        [it.pos1.spaced(), it.pos2.spaced(), it.dimension.to_string()]
    });
    view! {
        <div class="filters bounds"><BoxFields pos1 pos2 dimension /></div>
        <Checkbox name="may_tell" checked=limits.may_tell label="May send a player short chat messages, marked as an agent's" />
        <Checkbox name="may_step" checked=limits.may_step label="May freeze the game for everyone, up to 70 s at a time, to sample exact ticks. After 5 s of that, CC:Tweaked's computers switch off and later boot again" />
        <Checkbox name="may_program" checked=limits.may_program label="May change files and run programs on the computers that allow it" />
    }
    .into_any()
}
