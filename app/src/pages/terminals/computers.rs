use leptos::prelude::*;
use model::action::FormTarget;
use model::{Access, Computer, RevokeComputer, SetGrants};

use super::grant_fields::GrantFields;
use crate::components::{ActionForm, Badge, Card, ConfirmedForm, Foldout, Listing, Table, Tone};
use crate::context::page_context;

/// The paired computers, and what each may open.
#[component]
pub fn ComputersCard(computers: Vec<Computer>) -> AnyView {
    let Listing { items, search, pager } =
        Listing::new("computers", computers, |it| format!("{} #{}", it.label, it.computer_id));
    let rows = items.into_iter().map(computer_row).collect();
    view! {
        <Card title="Computers">
            {search}
            <Table headings=&["Computer", "Last seen", "Grants", "Access"] rows empty="There is no paired computer to show." />
            {pager}
        </Card>
    }
    .into_any()
}

fn computer_row(computer: Computer) -> Vec<AnyView> {
    let badges = grant_badges(&computer);
    let Computer { id, computer_id, label, turtle, last_seen, grants, .. } = computer;
    let warning = format!("{label} is disconnected, and needs a new code to come back.");
    let drive = turtle.then(|| view! { " " <a href=format!("/turtles/{id}")>"Drive"</a> });
    let name = view! {
        <b>{label}</b> " " <span class="muted">{format!("#{computer_id}")}</span> {drive}
    };
    let grants = view! {
        {badges}
        <Foldout label="Change">
            <ActionForm target={FormTarget::with::<SetGrants>(id)}>
                <GrantFields grants />
                <button type="submit" class="primary">"Save"</button>
            </ActionForm>
        </Foldout>
    };
    let target = FormTarget::with::<RevokeComputer>(id);
    vec![
        name.into_any(),
        last_seen.ago(page_context().now).into_any(),
        grants.into_any(),
        view! { <ConfirmedForm target label="Revoke" warning /> }.into_any(),
    ]
}

fn grant_badges(
    Computer { grants, probe: is_probe_connected, programs: takes_programs, .. }: &Computer,
) -> AnyView {
    let terminals = grants.iter().map(|(name, access)| {
        let tone = if access == Access::Type { Tone::Good } else { Tone::Plain };
        (tone, format!("{name}: {access}"))
    });
    let probe = grants.probe.then(|| match is_probe_connected {
        true => (Tone::Good, "probe".to_owned()),
        false => (Tone::Warning, "probe, not connected".to_owned()),
    });
    let programs = grants.programs.then(|| match takes_programs {
        true => (Tone::Good, "programs".to_owned()),
        false => (Tone::Warning, "programs, off or not allowed there".to_owned()),
    });
    let badges: Vec<_> = terminals
        .chain(programs)
        .chain(probe)
        .map(|(tone, text)| view! { <Badge tone text /> " " })
        .collect();
    if badges.is_empty() {
        return view! { <Badge tone=Tone::Plain text="nothing" /> }.into_any();
    }
    badges.into_any()
}
