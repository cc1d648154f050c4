//! The components that only the server renders. They may read the page's context.

mod alerts;
mod badge;
mod box_fields;
mod card;
mod client_configs;
mod fields;
mod form;
mod layout;
mod listing;
mod pictures;
mod problem;
mod sidebar;
mod slots;
mod snippet;
mod table;
mod undo_report;

pub use self::alerts::IslandsHelp;
pub use self::badge::{Badge, PlayerBadges};
pub use self::box_fields::{BoxFields, DimensionSelect};
pub use self::card::{Card, NoticeCard};
pub use self::client_configs::{ClientConfigs, NewTokenCard};
pub use self::fields::{Checkbox, Confirmation, Field, FormError, Hidden, Select};
pub use self::form::{ActionForm, ConfirmedForm, Foldout};
pub use self::layout::{Document, Frame, Layout};
pub use self::listing::{Listing, Pager, SearchBox};
pub use self::pictures::{face, swatch};
pub use self::problem::Problem;
pub use self::sidebar::SECTIONS;
pub use self::slots::{SlotGrid, SlotList};
pub use self::snippet::Snippet;
pub use self::table::Table;
