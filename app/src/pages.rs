//! The pages. Each takes what it shows, and gives a whole HTML document.

mod agents;
pub mod arena;
mod audit;
mod clients;
mod console;
mod items;
mod layout;
mod overview;
mod parts;
mod players;
mod settings;
mod terminals;
mod world;

use model::{
    AgentRole, EditReport, IssuedToken, Login, Reply, Result, Role, Status, TokenId, TurtleReport,
    UnixTime,
};

pub use self::agents::agents;
pub use self::audit::{AuditQuery, audit};
pub use self::console::{console, console_frame};
pub use self::items::items;
pub use self::layout::error;
pub use self::overview::overview;
pub use self::players::{players, profile};
pub use self::settings::settings;
pub use self::terminals::{GameAddress, terminal, terminals, turtle};
pub use self::world::{WorldQuery, world};

/// What every page needs to know about the visit.
#[derive(Clone)]
pub struct Visit {
    /// The account's name.
    pub user: String,
    /// Its role.
    pub role: Role,
    /// What forms must send back.
    pub form_token: String,
    /// The page's path and query.
    pub location: String,
    /// The visitor's choice of colours.
    pub theme: Theme,
    /// What came of the form that led here.
    pub notice: Option<Notice>,
    /// What the panel is attached to.
    pub status: Status,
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

/// The colours of the dashboard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    /// Whatever the visitor's system prefers.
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

/// What came of a form. It is shown once.
#[derive(Clone)]
pub enum Notice {
    /// The game's reply, or an error of any form.
    Answer(Result<Reply>),
    /// The panel has done as asked.
    Done(String),
    /// A new pairing code.
    PairingCode(String),
    /// A login that has just been set.
    Login(Login),
    /// A new token.
    Token(IssuedToken<TokenId>, AgentRole),
    /// What an undo has done.
    Undone(EditReport),
    /// The result is a page of its own, at this path.
    Elsewhere(String),
    /// A turtle's report.
    Turtle(TurtleReport),
}
