//! What every page knows about its request.

use std::sync::Arc;

use leptos::prelude::{expect_context, provide_context};
use model::{DimensionId, Error, Notice, Permission, Role, Status, UnixTime};

use crate::components::HiddenFields;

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
    /// Writes a time as the panel's clock shows it.
    pub local_time: fn(UnixTime) -> String,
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
    }

    pub(crate) fn allows(&self, permission: Permission) -> bool {
        self.role.allows(permission)
    }

    pub(crate) fn hidden_fields(&self) -> HiddenFields {
        HiddenFields { csrf: self.form_token.clone(), back: self.location.clone() }
    }

    /// Why the game is not connected. A game that only fails to answer is left out, because the
    /// top of every page already says so.
    pub(crate) fn connection_problem(&self) -> Option<Error> {
        let link = &self.status.minecraft;
        link.problem.clone().filter(|_| link.unanswered_seconds.is_none())
    }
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
