use leptos::prelude::*;
use serde::{Deserialize, Serialize};

/// The fields that every posted form carries.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HiddenFields {
    /// Proves that the form came from a page of the panel.
    pub csrf: String,
    /// The page to return to.
    pub back: String,
}

impl HiddenFields {
    pub fn inputs(self) -> impl IntoView {
        view! {
            <input type="hidden" name="csrf" value=self.csrf />
            <input type="hidden" name="back" value=self.back />
        }
    }
}
