//! Runs.

#[derive(Default)]
pub(crate) struct Arena {}

impl crate::Panel {
    /// Keeps the arena's deadlines for as long as the panel serves.
    pub async fn keep_arena(self) {}
}
