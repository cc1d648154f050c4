//! What the tests share.

pub mod agent;
pub mod blocks;
pub mod chromium;
pub mod clock;
pub mod craftos;
pub mod game;
pub mod house;
pub mod http;
pub mod panel;
pub mod services;
pub mod socket;
pub mod survival;
pub mod workloads;
pub mod world;

use std::fmt::Debug;
use std::path::PathBuf;
use std::time::Duration;

use tokio::time::{Instant, sleep};

/// Only a test that is going to fail waits this long.
pub const DEADLINE: Duration = Duration::from_secs(40);

/// Looks again and again until what it sees is right, and gives that.
pub async fn eventually<T: Debug>(
    mut look: impl AsyncFnMut() -> T,
    is_right: impl Fn(&T) -> bool,
) -> T {
    let deadline = Instant::now() + DEADLINE;
    loop {
        let seen = look().await;
        if is_right(&seen) {
            return seen;
        }
        assert!(Instant::now() < deadline, "gave up waiting; last seen: {seen:#?}");
        sleep(Duration::from_millis(20)).await;
    }
}

/// A file or folder of the real game data.
pub fn real_data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("BLOCKDECK_REAL_DATA").unwrap()).join(path)
}

#[track_caller]
pub fn assert_contains(text: impl AsRef<str>, wanted: &str) {
    assert!(text.as_ref().contains(wanted), "no {wanted:?} in:\n{}", text.as_ref());
}

/// A JSON object with some fields added or replaced.
pub fn with(mut object: serde_json::Value, fields: serde_json::Value) -> serde_json::Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}
