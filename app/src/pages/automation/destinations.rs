//! Where alerts go, and what is wrong right now.

use std::collections::BTreeSet;

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    AddDestination, Alert, AlertKind, AlertOverview, AlertService, ChangeDestination, Destination,
    RemoveDestination, TestDestination, counted,
};

use crate::components::{
    ActionForm, Badge, Card, Checkbox, ConfirmedForm, Field, Foldout, Message, Select, Table, Tone,
};
use crate::context::page_context;

#[component]
pub fn AlertsCard(alerts: AlertOverview) -> AnyView {
    let incident = |Alert { at, title, text, .. }| {
        view! { <Message tone=Tone::Warning text=format!("{title}, as noticed {}. {text}", at.ago(page_context().now)) /> }
    };
    let rows = alerts.destinations.into_iter().map(row).collect();
    let services =
        AlertService::ALL.iter().map(|&it| (it.to_string(), service_name(it).to_owned())).collect();
    view! {
        <Card title="Alerts">
            {alerts.incidents.into_iter().map(incident).collect_view()}
            <Table headings=&["Destination", "Told of", "Delivery", "Actions"] rows empty="Alerts go nowhere yet. Add a destination to hear of a crash while you sleep." />
            <Foldout label="Add a destination">
                <ActionForm target={FormTarget::of::<AddDestination>()} class="long-form">
                    <div class="filters">
                        <Field name="name" label="Name" placeholder="Staff channel" max_length=64 required=true />
                        <Select name="service" label="Service" options=services />
                    </div>
                    <div class="filters"><Field name="url" label="Address" kind="url" placeholder="https://" required=true /></div>
                    <p class="muted">
                        "For Discord, copy a webhook's URL from the channel's Integrations. For ntfy, give https://ntfy.sh/TOPIC. \
                         The address is a secret, so it is not shown again."
                    </p>
                    <KindFields kinds=AlertKind::usual() />
                    <button type="submit" class="primary">"Save the destination"</button>
                </ActionForm>
            </Foldout>
        </Card>
    }
    .into_any()
}

fn service_name(service: AlertService) -> &'static str {
    match service {
        AlertService::Discord => "Discord",
        AlertService::Ntfy => "ntfy",
        AlertService::Webhook => "JSON webhook",
    }
}

fn row(
    Destination { id, name, service, kinds, waiting, delivered_at, problem }: Destination,
) -> Vec<AnyView> {
    let listed = kinds.iter().map(|kind| kind.as_str()).collect::<Vec<_>>().join(", ");
    let told_of = view! {
        {listed}
        <Foldout label="Change">
            <ActionForm target={FormTarget::with::<ChangeDestination>(id)} class="long-form">
                <KindFields kinds />
                <div class="filters"><Field name="url" label="New address" kind="url" placeholder="Leave empty to keep it" /></div>
                <button type="submit" class="primary">"Save"</button>
            </ActionForm>
        </Foldout>
    };
    let (tone, text) = match (&problem, delivered_at) {
        (Some(_), _) => (Tone::Bad, "failing".to_owned()),
        (None, Some(at)) => (Tone::Good, format!("delivered {}", at.ago(page_context().now))),
        (None, None) => (Tone::Plain, "not tried yet".to_owned()),
    };
    let waiting_note = (waiting > 0).then(|| format!(" Waiting: {}.", counted(waiting, "message")));
    let warning = format!("{name} gets no more alerts, and its address is forgotten.");
    vec![
        view! { <b data-key=id.to_string()>{name}</b> " " <span class="muted">{service_name(service)}</span> }.into_any(),
        told_of.into_any(),
        view! { <Badge tone text /> " " {problem} {waiting_note} }.into_any(),
        view! {
            <div class="row top">
                <ActionForm target={FormTarget::with::<TestDestination>(id)}><button type="submit">"Send a test"</button></ActionForm>
                <ConfirmedForm target={FormTarget::with::<RemoveDestination>(id)} label="Remove" warning />
            </div>
        }
        .into_any(),
    ]
}

#[component]
fn KindFields(kinds: BTreeSet<AlertKind>) -> AnyView {
    let field = |&kind: &AlertKind| {
        let label = match kind {
            AlertKind::Game => "The game crashes, goes down or hangs",
            AlertKind::Lag => "It lags for 2 minutes",
            AlertKind::Disk => "A disk is nearly full",
            AlertKind::Backup => "A backup fails",
            AlertKind::Schedule => "A schedule fails or is missed",
            AlertKind::Approval => "An agent waits for approval",
            AlertKind::Join => "Players join",
        };
        view! { <Checkbox name=kind.as_str() label checked=kinds.contains(&kind) /> }
    };
    view! { <div class="kinds">{AlertKind::ALL.iter().map(field).collect_view()}</div> }.into_any()
}
