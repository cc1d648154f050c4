//! What every page knows about its request.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use jiff::tz::TimeZone;
use leptos::prelude::{expect_context, provide_context};
use model::{DimensionId, Notice, Permission, RefusedForm, Role, Status, UnixTime};

use crate::components::HiddenFields;
use crate::urls::with_query;

/// What every page needs to know about the request.
#[derive(Clone)]
pub struct PageContext {
    /// The name of the account that is signed in.
    pub user: String,
    /// That account's role.
    pub role: Role,
    /// The CSRF token that forms must send back.
    pub form_token: String,
    /// The page's path and query.
    pub location: String,
    /// The user's choice of colours.
    pub theme: Theme,
    /// The result of the form that led here.
    pub notice: Option<Notice>,
    /// What the panel is attached to.
    pub status: Status,
    /// The dimensions to offer, on the pages that have a field for one.
    pub dimensions: Vec<DimensionId>,
    /// The time, for saying how long ago things were.
    pub now: UnixTime,
    /// The user's time zone.
    pub zone: TimeZone,
    /// What waits for this user's approval, each with the page on which to answer it.
    pub approvals: Vec<(String, String)>,
    /// The path under which the style sheet and the scripts are served.
    pub assets: &'static str,
    /// The path of the panel's own binary.
    pub program: &'static str,
    /// Whether this build has the islands' wasm.
    pub has_islands: bool,
}

/// The context of the page that is being rendered. Islands take what they need as properties
/// instead, because they also run in the browser, where there is none.
pub fn page_context() -> Arc<PageContext> {
    expect_context()
}

impl PageContext {
    pub(crate) fn provide(self) {
        provide_context(Arc::new(self));
        provide_context(Arc::new(RefusalState::default()));
    }

    pub(crate) fn allows(&self, permission: Permission) -> bool {
        self.role.allows(permission)
    }

    pub(crate) fn hidden_fields(&self) -> HiddenFields {
        HiddenFields { csrf: self.form_token.clone(), back: self.location.clone() }
    }

    /// A time in the user's zone, as `strftime` writes it.
    pub(crate) fn format_time(&self, time: UnixTime, format: &str) -> String {
        format_in(&self.zone, time, format)
    }

    /// A date and a time in the user's zone, with that zone.
    pub(crate) fn local_time(&self, time: UnixTime) -> String {
        self.format_time(time, "%Y-%m-%d %H:%M:%S %Z")
    }

    /// The fields of the page's query string, but for the one that fetched its notice.
    pub(crate) fn query(&self) -> BTreeMap<String, String> {
        let query = self.location.split_once('?').map_or("", |(_, query)| query);
        let mut fields: BTreeMap<_, _> = serde_urlencoded::from_str(query).unwrap_or_default();
        fields.retain(|name: &String, value: &mut String| name != "notice" && !value.is_empty());
        fields
    }

    /// This page, with some fields of its query replaced. An empty one is left out.
    pub(crate) fn link_with(&self, changes: &[(&str, &str)]) -> String {
        let mut fields = self.query();
        fields.extend(changes.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
        fields.retain(|_, value| !value.is_empty());
        with_query(self.location.split('?').next().unwrap_or_default(), &fields)
    }

    /// The form that led here, if it was refused.
    pub(crate) fn refused_form(&self) -> Option<&RefusedForm> {
        match &self.notice {
            Some(Notice::Refused(form)) => Some(form),
            _ => None,
        }
    }
}

/// A time in `zone`, as `strftime` writes it.
pub(crate) fn format_in(zone: &TimeZone, time: UnixTime, format: &str) -> String {
    let time = jiff::Timestamp::from_second(time.0).unwrap_or_default();
    time.to_zoned_datetime(zone.clone()).strftime(format).to_string()
}

/// How far the rendering has come with a refused form. Views are built in the order of the page.
#[derive(Default)]
pub(crate) struct RefusalState {
    /// The fields that are being built are that form's.
    pub is_inside: AtomicBool,
    /// Its error has found its place.
    pub is_shown: AtomicBool,
}

pub(crate) fn refusal_state() -> Arc<RefusalState> {
    expect_context()
}

/// The colours of the dashboard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    /// Whatever the user's system prefers.
    #[default]
    Auto,
    /// Dark on light.
    Light,
    /// Light on dark.
    Dark,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 3] = [Self::Auto, Self::Light, Self::Dark];

    /// The theme's name in forms, cookies and CSS.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}
