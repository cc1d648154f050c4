//! Long work that blocks. It runs at a low priority, since the game shares the machine.

use std::sync::Arc;

use model::Result;
use tokio::runtime::Handle;
use tokio::sync::{Mutex, oneshot};

use super::call::Call;
use super::error::OrInternal;

/// The system then gives it a tenth of the time that it gives the game.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

/// Does one piece of work at a time, in the order of asking, so that it takes one core at most.
#[derive(Default)]
pub struct Worker(Arc<Mutex<()>>);

impl Worker {
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (turn, span) = (self.0.clone().lock_owned().await, tracing::Span::current());
        let (sender, result) = oneshot::channel();
        // A thread of its own, because a priority cannot be raised again.
        let thread = std::thread::Builder::new().name("background".into()).spawn(move || {
            lower_priority();
            _ = sender.send(span.in_scope(work));
            drop(turn);
        });
        thread.or_internal("start a thread")?;
        result.await.or_internal("finish some work")
    }
}

/// Only Linux gives each thread a priority of its own.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    if let Err(cause) = rustix::process::setpriority_process(None, NICENESS) {
        tracing::debug!("Background work keeps the panel's priority: {cause}");
    }
}

/// [`Call::check_cancelled`], for a thread that blocks.
pub fn cancel_check(call: &Call) -> impl Fn() -> Result<()> + Send + 'static {
    let (call, runtime) = (call.clone(), Handle::current());
    move || runtime.block_on(call.check_cancelled())
}
