//! Tells open pages that something has changed, and keeps the warnings that the status shows.

use std::collections::BTreeMap;

use model::Topic;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Events(watch::Sender<State>);

/// A reader that falls behind costs nothing, since only counts are kept.
#[derive(Clone, Default)]
pub struct State {
    /// How often each topic has changed.
    pub changes: BTreeMap<Topic, u64>,
    /// By the name of whatever raised each.
    warnings: BTreeMap<&'static str, String>,
}

impl Events {
    pub fn changed(&self, topic: Topic) {
        self.0.send_modify(|state| *state.changes.entry(topic).or_default() += 1);
    }

    pub fn subscribe(&self) -> watch::Receiver<State> {
        self.0.subscribe()
    }

    /// Shows `text` in the status until the same `source` clears it. Only its start is logged.
    pub fn warn(&self, source: &'static str, text: String) {
        self.0.send_modify(|state| {
            if !state.warnings.contains_key(source) {
                tracing::warn!("{text}");
            }
            state.warnings.insert(source, text);
        });
    }

    pub fn clear_warning(&self, source: &'static str) {
        if self.0.send_if_modified(|state| state.warnings.remove(source).is_some()) {
            tracing::info!("The panel can {source} again.");
        }
    }

    pub fn warning(&self, source: &str) -> Option<String> {
        self.0.borrow().warnings.get(source).cloned()
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> = self.0.borrow().warnings.values().cloned().collect();
        // A full disk makes several sources say the same.
        warnings.sort();
        warnings.dedup();
        warnings
    }
}
