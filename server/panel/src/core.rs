//! What every feature needs: actions and their registry, callers, the audit log, jobs and events.
//!
//! Invariant: nothing here knows of the game, or of any feature.

pub mod audit;
pub mod background;
pub mod call;
pub mod caller;
pub mod clock;
pub mod database;
pub mod disk;
pub mod error;
pub mod events;
pub mod jobs;
pub mod mojang;
pub mod preferences;
pub mod registry;
pub mod runner;
pub mod secret;
pub mod supervisor;
pub mod throttle;
pub mod webhooks;
