//! The components that only the server renders. They may read the page's context.

mod box_fields;
mod card;
mod client_configs;
mod form;
mod help;
mod layout;
mod problem;
mod sidebar;
mod slots;
mod snippet;
mod table;

pub use self::box_fields::{BoxFields, DimensionSelect};
pub use self::card::Card;
pub use self::client_configs::{ClientConfigs, NewTokenCard};
pub use self::form::{ActionForm, ConfirmedForm};
pub use self::help::{ConnectionHelp, IslandsHelp};
pub use self::layout::{Document, Layout};
pub use self::problem::Problem;
pub use self::slots::{SlotGrid, SlotList};
pub use self::snippet::Snippet;
pub use self::table::Table;
