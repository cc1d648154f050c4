//! The requests to resume a run. Like leases, they do not outlive the process.

use std::time::Duration;

use model::arena::{ResumeId, RunId};
use model::{ErrorCode, Label, Result, UnixTime};
use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;

use super::Controller;
use super::lease::ControllerKey;

const LIFETIME: Duration = Duration::from_secs(10 * 60);

/// This is twice the largest group, whose agents may share a token.
const MAX_PER_CALLER: usize = 16;

#[derive(Clone)]
pub struct PendingResume {
    pub id: ResumeId,
    pub run: RunId,
    pub caller: String,
    pub harness: Label,
    pub asked_at: UnixTime,
    /// Who finds it again by asking again.
    pub requester: ControllerKey,
    /// Who gets the lease.
    pub successor: (Controller, ControllerKey),
    /// `None` while it is pending.
    pub is_approved: Option<bool>,
}

#[derive(Default)]
pub struct ResumeRequests(Mutex<Vec<(Instant, PendingResume)>>);

impl ResumeRequests {
    fn unexpired(&self) -> MutexGuard<'_, Vec<(Instant, PendingResume)>> {
        let mut requests = self.0.lock();
        requests.retain(|(since, _)| since.elapsed() < LIFETIME);
        requests
    }

    pub fn add(&self, request: PendingResume) -> Result<()> {
        let mut requests = self.unexpired();
        if requests.iter().filter(|(_, it)| it.caller == request.caller).count() >= MAX_PER_CALLER {
            return Err(ErrorCode::Busy.because(format!(
                "This token has {MAX_PER_CALLER} requests open. Wait until an admin has answered."
            )));
        }
        requests.push((Instant::now(), request));
        Ok(())
    }

    /// The request of `requester` for `run`. One that has its answer is given only this once.
    pub fn collect(&self, requester: &ControllerKey, run: RunId) -> Option<PendingResume> {
        let mut requests = self.unexpired();
        let index =
            requests.iter().position(|(_, it)| it.requester == *requester && it.run == run)?;
        Some(match requests[index].1.is_approved {
            None => requests[index].1.clone(),
            Some(_) => requests.remove(index).1,
        })
    }

    /// Drops whatever would give `successor` a run, so that it never gets two.
    pub fn withdraw(&self, successor: &ControllerKey) {
        self.unexpired().retain(|(_, it)| it.successor.1 != *successor);
    }

    pub fn pending(&self) -> Vec<PendingResume> {
        let requests = self.unexpired();
        requests.iter().map(|(_, it)| it).filter(|it| it.is_approved.is_none()).cloned().collect()
    }

    pub fn is_pending_for(&self, requester: &ControllerKey) -> bool {
        self.unexpired()
            .iter()
            .any(|(_, it)| it.requester == *requester && it.is_approved.is_none())
    }

    pub fn get_pending(&self, id: ResumeId) -> Result<PendingResume> {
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
    use crate::core::caller::Caller;

    fn request(number: i64) -> PendingResume {
        let adapter = Controller::Adapter(number.to_string());
        let key = adapter.key(&Caller::operator());
        PendingResume {
            id: ResumeId(number),
            run: RunId(1),
            caller: "agent".into(),
            harness: "test".parse().unwrap(),
            asked_at: UnixTime(0),
            requester: key.clone(),
            successor: (adapter, key),
            is_approved: None,
        }
    }

    #[tokio::test(start_paused = true)]
    async fn requests_are_bounded_and_expire() {
        let requests = ResumeRequests::default();
        (0..16).try_for_each(|number| requests.add(request(number))).unwrap();
        assert_eq!(requests.add(request(16)).unwrap_err().code, ErrorCode::Busy);
        assert!(requests.is_pending_for(&request(0).requester));

        tokio::time::advance(LIFETIME).await;
        assert!(!requests.is_pending_for(&request(0).requester));
        assert!(requests.get_pending(ResumeId(0)).is_err());
        assert_eq!(requests.add(request(16)), Ok(()));
    }
}
