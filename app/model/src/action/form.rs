//! An action's form. Forms post and redirect, so they work without scripts.

use std::fmt::Display;

use serde::de::DeserializeOwned;

use super::{Action, Endpoint, Fields, ReadFields, count_parameters, fill_path};
use crate::{Notice, Result};

/// A script sends a form with this header. It is then told the next page, and not redirected.
pub const SCRIPT_HEADER: &str = "x-blockdeck-script";

/// The form that runs `A`. Its path's parameters arrive among the fields.
pub type Form<A> = Endpoint<A, FormInfo, Fields, Notice>;

/// What is known of a form without running it.
#[derive(Debug, Clone, Copy)]
pub struct FormInfo {
    /// Where it posts to.
    pub path: &'static str,
    /// The fields that go back to the page in its query, so that it can fill them in again.
    pub remembered: &'static [&'static str],
    /// The page to go to afterwards, for a form whose own page may be gone by then.
    pub next_page: Option<&'static str>,
}

impl<A: Action> Form<A> {
    /// A form whose fields are those of `A`. `notice` says what the next page shows of the result.
    pub const fn new(path: &'static str, notice: fn(A::Output) -> Result<Notice>) -> Self
    where
        A: DeserializeOwned,
    {
        Self::with_reader(path, |fields| fields.read(), notice)
    }

    /// A form whose fields are laid out otherwise, for `read` to make sense of.
    pub const fn with_reader(
        path: &'static str,
        read: fn(Fields) -> Result<A>,
        notice: fn(A::Output) -> Result<Notice>,
    ) -> Self {
        Self { info: FormInfo { path, remembered: &[], next_page: None }, read, write: notice }
    }

    /// Sets [`FormInfo::remembered`].
    pub const fn remembering(mut self, fields: &'static [&'static str]) -> Self {
        self.info.remembered = fields;
        self
    }

    /// Sets [`FormInfo::next_page`].
    pub const fn then_go_to(mut self, page: &'static str) -> Self {
        self.info.next_page = Some(page);
        self
    }
}

/// Where a form posts to. Naming an action that has no such form is an error at compile time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FormTarget(String);

impl FormTarget {
    /// The path of the form that sets the dashboard's colours. That is a cookie, and no action.
    pub const THEME_PATH: &str = "/forms/theme";

    /// The form of `A`.
    pub fn of<A: Action>() -> Self {
        Self(const { form_path::<A>(0) }.to_owned())
    }

    /// The form of `A`, for the record or the verb that its path names.
    pub fn with<A: Action>(parameter: impl Display) -> Self {
        Self(fill_path(const { form_path::<A>(1) }, &[&parameter]))
    }

    /// The form that sets the dashboard's colours.
    pub fn theme() -> Self {
        Self(Self::THEME_PATH.to_owned())
    }

    /// What tells a form from the others of its page. `variant` may be empty.
    pub fn key(&self, variant: &str) -> String {
        form_key(&self.0, variant)
    }

    /// The value of the form's `action` attribute.
    pub fn into_path(self) -> String {
        self.0
    }
}

/// The [key](FormTarget::key) of the form that posts to `path`.
pub fn form_key(path: &str, variant: &str) -> String {
    format!("{path}#{variant}")
}

const fn form_path<A: Action>(parameters: usize) -> &'static str {
    let path = A::FORM.expect("this action has no form").info.path;
    assert!(count_parameters(path) == parameters, "this form's path has other parameters");
    path
}
