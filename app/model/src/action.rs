//! How an action is declared.
//!
//! The declaration is the only description of an action. Its JSON route, its form, its MCP tool, its
//! OpenAPI entry and its access rule are all read from it.

mod explanation;
mod fields;
mod form;
mod route;
mod tool;

pub use self::fields::*;
pub use self::form::*;
pub use self::route::*;
pub use self::tool::*;
use crate::{Outcome, Permission, Result};

/// Something that a caller can ask of the panel. The value holds the arguments.
pub trait Action: Sized + Send + 'static {
    /// The result of a success.
    type Output: Send + 'static;

    /// Its name in the log and the audit log, and the name of its tool.
    const NAME: &'static str;

    /// The least that a caller needs.
    const PERMISSION: Permission;

    /// Its route in the JSON API.
    const ROUTE: Option<Route<Self>> = None;

    /// The form with which a page runs it.
    const FORM: Option<Form<Self>> = None;

    /// Its MCP tool.
    const TOOL: Option<Tool<Self>> = None;

    /// What these particular arguments need, where that can be more than [`Self::PERMISSION`].
    fn permission(&self) -> Permission {
        Self::PERMISSION
    }

    /// How the audit log records it. The detail must never hold a secret.
    fn audit(&self) -> Audit {
        Audit::None
    }

    /// Its name in the audit log, where that depends on the arguments.
    fn audit_name(&self) -> String {
        Self::NAME.to_owned()
    }

    /// What the audit log says of a result. This must never hold a secret.
    fn outcome(_output: &Self::Output) -> (Outcome, String) {
        (Outcome::Done, String::new())
    }
}

/// How the audit log records an action. The text says what the action was applied to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Audit {
    /// It is not recorded.
    None,
    /// It changes nothing. Such entries are kept for a shorter time.
    Read(String),
    /// It changes something, and does not run unless it has been recorded.
    Change(String),
    /// It stops damage, so it also runs when it cannot be recorded, as on a full disk.
    Urgent(String),
}

/// One way to reach an action: its description, and its translation from and to that transport.
pub struct Endpoint<A: Action, Info, Request, Response> {
    /// What is known of it without running it.
    pub info: Info,
    /// Makes the action from a request.
    pub read: fn(Request) -> Result<A>,
    /// Makes a response from the action's result.
    pub write: fn(A::Output) -> Result<Response>,
}

/// A part of a path, such as `{id}`.
fn is_parameter(segment: &str) -> bool {
    segment.starts_with('{')
}

/// The names of the parameters in a path such as `/api/tokens/{id}`.
pub fn path_parameters(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|it| is_parameter(it)).map(|it| it.trim_matches(['{', '*', '}']))
}

/// `path` with these values in place of its parameters, in order.
pub fn fill_path(path: &str, values: &[&dyn std::fmt::Display]) -> String {
    let mut values = values.iter();
    let fill = |segment: &str| match is_parameter(segment).then(|| values.next()).flatten() {
        Some(value) => path_segment(&value.to_string()),
        None => segment.to_owned(),
    };
    path.split('/').map(fill).collect::<Vec<_>>().join("/")
}

/// `text`, encoded for a path. The colon of an id is left readable.
pub fn path_segment(text: &str) -> String {
    let encoded: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
    encoded.replace('+', "%20").replace("%3A", ":")
}

const fn count_parameters(path: &str) -> usize {
    let (mut rest, mut count) = (path.as_bytes(), 0);
    while let [first, others @ ..] = rest {
        count += (*first == b'{') as usize;
        rest = others;
    }
    count
}
