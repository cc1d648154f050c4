//! What the panel does while the admin is away: alerts, schedules and metrics.

mod destinations;
mod plan_fields;
mod schedules;

use leptos::prelude::*;
use model::action::{FormTarget, route_path};
use model::{AgentRole, AlertOverview, CreateToken, GetMetrics, Notice, Schedule};

use self::destinations::AlertsCard;
use self::schedules::SchedulesCard;
use crate::components::{ActionForm, Card, Hidden, Layout, NewTokenCard};
use crate::context::page_context;

#[component]
pub fn AutomationPage(schedules: Vec<Schedule>, alerts: AlertOverview, url: String) -> AnyView {
    let new_token = match page_context().notice.clone() {
        Some(Notice::Token(token)) => Some(view! { <NewTokenCard token url /> }),
        _ => None,
    };
    let metrics = route_path::<GetMetrics, 0>([]);
    view! {
        <Layout title="Automation" subtitle="What the panel watches and does while you are away.">
            {new_token}
            <AlertsCard alerts />
            <SchedulesCard schedules />
            <Card title="Prometheus">
                <p>
                    "The tick time, the players, the link, the jobs and the last backup are at "
                    <a href=metrics.clone()>{metrics.clone()}</a>
                    ". Give Prometheus a token that can read them and nothing else. The Agents page lists and revokes tokens."
                </p>
                <ActionForm target={FormTarget::of::<CreateToken>()}>
                    <Hidden name="name" value="Prometheus" />
                    <Hidden name="role" value=AgentRole::Metrics.as_str() />
                    <button type="submit">"Make a token for Prometheus"</button>
                </ActionForm>
            </Card>
        </Layout>
    }
    .into_any()
}
