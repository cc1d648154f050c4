//! Where alerts are sent, and the figures that Prometheus reads.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::Method::{Delete, Get, Post, Put};
use crate::action::{Action, ApiResponse, Audit, Fields, Form, Route};
use crate::{
    AlertKind, AlertOverview, AlertService, Destination, DestinationId, Label, Notice, Permission,
    Result,
};

/// Asks where alerts go, and what is wrong right now.
#[derive(Deserialize, JsonSchema)]
pub struct GetAlerts {}

impl Action for GetAlerts {
    type Output = AlertOverview;
    const NAME: &str = "alert.list";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/alerts", "Where alerts go, and the open incidents").json());
}

/// Adds a place to which alerts are sent.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddDestination {
    /// What to call it.
    pub name: Label,
    /// What is there.
    pub service: AlertService,
    /// Its address. It is never given out again.
    pub url: String,
    /// What to tell it of. The default is everything but joins.
    #[serde(default = "AlertKind::usual")]
    pub kinds: BTreeSet<AlertKind>,
}

impl Action for AddDestination {
    type Output = Destination;
    const NAME: &str = "alert.add";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/alerts", "Add a destination for alerts").json());
    const FORM: Option<Form<Self>> =
        Some(Form::with_reader("/forms/alerts", Self::from_form, |_| {
            Notice::done("The destination is saved. Press \"Send a test\" to try it.")
        }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("{} ({}): {}", self.name, self.service, listed(&self.kinds)))
    }
}

impl AddDestination {
    fn from_form(mut fields: Fields) -> Result<Self> {
        let (name, service) = (fields.take_parsed("name")?, fields.take_parsed("service")?);
        Ok(Self { name, service, url: fields.take("url"), kinds: ticked_kinds(fields) })
    }
}

/// Changes what a destination is told of, or its address.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangeDestination {
    /// The destination.
    pub id: DestinationId,
    /// Its new address, to which the waiting messages then go.
    pub url: Option<String>,
    /// What to tell it of from now on.
    pub kinds: BTreeSet<AlertKind>,
}

impl Action for ChangeDestination {
    type Output = ();
    const NAME: &str = "alert.change";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Put, "/api/alerts/{id}", "Change a destination's kinds or address"));
    const FORM: Option<Form<Self>> = Some(Form::with_reader(
        "/forms/alerts/{id}",
        |mut fields| {
            Ok(Self {
                id: fields.take_id()?,
                url: fields.0.remove("url"),
                kinds: ticked_kinds(fields),
            })
        },
        |()| Notice::done("The destination is changed."),
    ));

    fn audit(&self) -> Audit {
        let address = if self.url.is_some() { ", at a new address" } else { "" };
        Audit::Change(format!("destination {}{address}: {}", self.id, listed(&self.kinds)))
    }
}

/// Sends a test message, and waits until the service has taken it.
#[derive(Deserialize, JsonSchema)]
pub struct TestDestination {
    /// The destination.
    pub id: DestinationId,
}

impl Action for TestDestination {
    type Output = ();
    const NAME: &str = "alert.test";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::path_only(Post, "/api/alerts/{id}/test", "Send a destination a test message"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/alerts/{id}/test", |()| {
        Notice::done("The service has taken the test message.")
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("destination {}", self.id))
    }
}

/// Removes a destination, with the messages that wait for it.
#[derive(Deserialize, JsonSchema)]
pub struct RemoveDestination {
    /// The destination.
    pub id: DestinationId,
}

impl Action for RemoveDestination {
    type Output = ();
    const NAME: &str = "alert.remove";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/alerts/{id}", "Remove a destination"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/alerts/{id}/remove", |()| {
        Notice::done("The destination is removed.")
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("destination {}", self.id))
    }
}

/// Asks for the figures that Prometheus reads.
#[derive(Deserialize, JsonSchema)]
pub struct GetMetrics {}

impl Action for GetMetrics {
    type Output = String;
    const NAME: &str = "metrics";
    const PERMISSION: Permission = Permission::ReadMetrics;
    const ROUTE: Option<Route<Self>> = Some(
        Route::<Self>::new(Get, "/metrics", "Figures for Prometheus")
            .media("text/plain; version=0.0.4; charset=utf-8", |text| {
                Ok(ApiResponse::new(text.into_bytes()))
            }),
    );
}

fn ticked_kinds(mut fields: Fields) -> BTreeSet<AlertKind> {
    AlertKind::ALL.iter().copied().filter(|kind| fields.take_flag(kind.as_str())).collect()
}

fn listed(kinds: &BTreeSet<AlertKind>) -> String {
    kinds.iter().map(|kind| kind.as_str()).collect::<Vec<_>>().join(", ")
}
