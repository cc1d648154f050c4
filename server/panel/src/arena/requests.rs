//! The requests to resume a run. Like leases, they do not outlive the process.

use std::time::Duration;

use model::arena::{ResumeId, RunId};
use model::{ErrorCode, Label, Result, UnixTime};
use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;

use super::Controller;
use super::lease::Claim;

const LIFETIME: Duration = Duration::from_secs(10 * 60);

/// Twice the largest group, whose agents may share a token.
const MAX_PER_CALLER: usize = 16;

#[derive(Clone)]
pub struct Request {
    pub id: ResumeId,
    pub run: RunId,
    pub caller: String,
    pub harness: Label,
    pub asked_at: UnixTime,
    /// Who finds it again by asking again.
    pub asker: Claim,
    /// Who gets the lease.
    pub heir: (Controller, Claim),
    /// `None` while it is pending.
    pub is_approved: Option<bool>,
}

#[derive(Default)]
pub struct Requests(Mutex<Vec<(Instant, Request)>>);

impl Requests {
    fn unexpired(&self) -> MutexGuard<'_, Vec<(Instant, Request)>> {
        let mut requests = self.0.lock();
        requests.retain(|(since, _)| since.elapsed() < LIFETIME);
        requests
    }

    pub fn add(&self, request: Request) -> Result<()> {
        let mut requests = self.unexpired();
        if requests.iter().filter(|(_, it)| it.caller == request.caller).count() >= MAX_PER_CALLER {
            return Err(ErrorCode::Busy.because(format!(
                "This token has {MAX_PER_CALLER} requests open. Wait until an admin has answered."
            )));
        }
        requests.push((Instant::now(), request));
        Ok(())
    }

    /// The request of `asker` for `run`. One that has its answer is given only this once.
    pub fn collect(&self, asker: &Claim, run: RunId) -> Option<Request> {
        let mut requests = self.unexpired();
        let index = requests.iter().position(|(_, it)| it.asker == *asker && it.run == run)?;
        Some(match requests[index].1.is_approved {
            None => requests[index].1.clone(),
            Some(_) => requests.remove(index).1,
        })
    }

    /// Drops whatever would give `heir` a run, so that it never gets two.
    pub fn withdraw(&self, heir: &Claim) {
        self.unexpired().retain(|(_, it)| it.heir.1 != *heir);
    }

    pub fn pending(&self) -> Vec<Request> {
        let requests = self.unexpired();
        requests.iter().map(|(_, it)| it).filter(|it| it.is_approved.is_none()).cloned().collect()
    }

    pub fn is_pending_for(&self, asker: &Claim) -> bool {
        self.unexpired().iter().any(|(_, it)| it.asker == *asker && it.is_approved.is_none())
    }

    pub fn get_pending(&self, id: ResumeId) -> Result<Request> {
        self.pending().into_iter().find(|it| it.id == id).ok_or_else(|| {
            ErrorCode::NotFound.because(
                "That request has been answered, or has expired. The agent can call resume again.",
            )
        })
    }

    /// Notes the answer, which then has a lifetime of its own to be collected in.
    pub fn answer(&self, id: ResumeId, is_approved: bool) {
        if let Some((since, request)) = self.unexpired().iter_mut().find(|(_, it)| it.id == id) {
            (*since, request.is_approved) = (Instant::now(), Some(is_approved));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Caller;

    fn request(number: i64) -> Request {
        let adapter = Controller::Adapter(number.to_string());
        let claim = adapter.claim(&Caller::operator());
        Request {
            id: ResumeId(number),
            run: RunId(1),
            caller: "agent".into(),
            harness: "test".parse().unwrap(),
            asked_at: UnixTime(0),
            asker: claim.clone(),
            heir: (adapter, claim),
            is_approved: None,
        }
    }

    #[tokio::test(start_paused = true)]
    async fn requests_are_bounded_and_expire() {
        let requests = Requests::default();
        (0..16).try_for_each(|number| requests.add(request(number))).unwrap();
        assert_eq!(requests.add(request(16)).unwrap_err().code, ErrorCode::Busy);
        assert!(requests.is_pending_for(&request(0).asker));

        tokio::time::advance(LIFETIME).await;
        assert!(!requests.is_pending_for(&request(0).asker));
        assert!(requests.get_pending(ResumeId(0)).is_err());
        assert_eq!(requests.add(request(16)), Ok(()));
    }
}
