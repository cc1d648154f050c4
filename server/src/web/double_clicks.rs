//! Makes a double click do a form's action once.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;

/// A page that has shown a result sends another `back` field, so only an unseen repeat is the same.
const WINDOW: Duration = Duration::from_secs(3);
const MAX_REMEMBERED: usize = 64;

/// The page to go to, and the number of the notice that it shows.
type NextPage = (String, Option<u64>);

/// It is `None` if the work has panicked.
type Outcome = Shared<BoxFuture<'static, Option<NextPage>>>;

#[derive(Default)]
pub struct DoubleClicks(Mutex<VecDeque<(String, Instant, Outcome)>>);

impl DoubleClicks {
    /// Does `work`, unless work with the same key is under way or has just begun, and gives its result.
    ///
    /// The work goes on by itself, because the second click aborts the request of the first.
    pub fn once(
        &self,
        key: String,
        work: impl Future<Output = NextPage> + Send + 'static,
    ) -> Outcome {
        let mut recent = self.0.lock();
        recent.retain(|(_, began, outcome)| {
            began.elapsed() < WINDOW || outcome.clone().now_or_never().is_none()
        });
        if let Some((.., outcome)) = recent.iter().find(|(known, ..)| *known == key) {
            return outcome.clone();
        }
        let outcome = tokio::spawn(work).map(Result::ok).boxed().shared();
        recent.truncate(MAX_REMEMBERED - 1);
        recent.push_front((key, Instant::now(), outcome.clone()));
        outcome
    }
}
