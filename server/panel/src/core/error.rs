//! Failures that are not the caller's fault.

use std::any::Any;
use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, Location};

use futures_util::FutureExt;
use model::{Error, ErrorCode, Result};

use super::throttle::LogThrottle;

/// SQLite's codes for a full disk, and for failed writes, which is all that it says of a quota.
const SQLITE_FULL: &str = "13";
const SQLITE_WRITE_FAILURES: [&str; 3] = ["778", "1546", "4874"];

/// Turns a failure into an error that is fit for a caller to read.
pub trait OrInternal<T> {
    /// Logs the cause, and points the caller at that entry. `what` completes "Cannot …".
    fn or_internal(self, what: &str) -> Result<T>;
}

impl<T, E: Display + 'static> OrInternal<T> for Result<T, E> {
    #[track_caller]
    fn or_internal(self, what: &str) -> Result<T> {
        match self {
            Ok(value) => Ok(value),
            Err(cause) if is_disk_full(&cause) => Err(disk_full(what, &cause)),
            Err(cause) => Err(internal(what, &cause)),
        }
    }
}

/// Logs why the panel cannot do `what`, and gives the error for the caller.
#[track_caller]
pub fn internal(what: &str, cause: &dyn Display) -> Error {
    let (incident, place) = (format!("{:08x}", rand::random::<u32>()), Location::caller());
    tracing::error!("Incident {incident}: cannot {what}: {cause} (at {place})");
    ErrorCode::Internal.because(format!(
        "The panel could not {what}. Its log has the cause, under incident {incident}."
    ))
}

fn is_disk_full(cause: &dyn Any) -> bool {
    let is_full = |cause: &io::Error| {
        matches!(
            cause.kind(),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge
        )
    };
    match cause.downcast_ref() {
        Some(sqlx::Error::Database(cause)) => cause
            .code()
            .is_some_and(|code| code == SQLITE_FULL || SQLITE_WRITE_FAILURES.contains(&&*code)),
        Some(sqlx::Error::Io(cause)) => is_full(cause),
        _ => cause.downcast_ref().is_some_and(is_full),
    }
}

fn disk_full(what: &str, cause: &dyn Display) -> Error {
    static LOG: LogThrottle = LogThrottle::new();
    if LOG.is_due() {
        tracing::error!("The data folder's disk is full, so the panel cannot {what}: {cause}");
    }
    ErrorCode::DiskFull.because(
        "The disk is full, so the panel cannot write to its data folder. Free some space there, \
         and try again; no restart is needed. If there is space, check for a quota or a failing disk.",
    )
}

/// Runs work that blocks, such as reading a file, on a thread where it holds up nobody else.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.or_internal("finish some work")
}

/// Runs `work`, and turns a panic in it into a logged error.
pub async fn catch_panic<T>(what: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(internal(what, &format_args!("it panicked: {}", text.unwrap_or("no message"))))
    })
}
