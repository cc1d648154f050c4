//! What counts as trouble, for everything but the game's being up.

use model::arena::ResumeRequest;
use model::{
    AlertKind, CommandRequest, DiskSpace, Job, JobState, ScheduleRunState, shortened, size_in_bytes,
};

use super::Drafts;
use super::incidents::Sight;
use crate::features::schedules::LastRun;

/// A tick has 50 ms. Between these two, the game is neither lagging nor well.
const LAGGING_TICK_MS: f64 = 60.0;
const HEALTHY_TICK_MS: f64 = 50.0;
const LAG_SECONDS: i64 = 120;

/// In bytes and in percent, of which the smaller counts. Backups stop at 1 GB, so this leaves time to act.
const LOW_DISK: (u64, u64) = (3_000_000_000, 20);
const ROOMY_DISK: (u64, u64) = (4_000_000_000, 25);

/// The hourly backups are tried again within this time, and a passing fault needs no message.
const HOURLY_PROBLEM_SECONDS: i64 = 5 * 60;

/// An admin who is at the dashboard answers sooner, and needs no message.
const APPROVAL_SECONDS: i64 = 10;

fn good(title: impl Into<String>, after: i64) -> Sight {
    Sight::Good { title: title.into(), after }
}

impl Drafts {
    pub(super) fn lag(&self, tick_ms: Option<f64>) -> Sight {
        match tick_ms {
            Some(ms @ LAGGING_TICK_MS..) => {
                let text = format!(
                    "A tick takes {ms:.0} ms, so the game runs {:.0} ticks a second in place of 20.",
                    1000.0 / ms
                );
                Sight::Bad {
                    alert: self.alert(
                        AlertKind::Lag,
                        "The game has been lagging for 2 minutes",
                        text,
                        "/",
                    ),
                    after: LAG_SECONDS,
                }
            }
            Some(..HEALTHY_TICK_MS) => good("The game has stopped lagging", LAG_SECONDS),
            _ => Sight::Unclear,
        }
    }

    /// `disks` has what is on each disk, and its room if that is known.
    pub(super) fn disks(&self, disks: &[(&str, Option<DiskSpace>)]) -> Sight {
        // A disk that is smaller than the limit must not always count as low.
        let is_below = |disk: &DiskSpace, (bytes, percent): (u64, u64)| {
            disk.free < bytes.min(disk.total / 100 * percent)
        };
        let below = |limit| {
            disks
                .iter()
                .find_map(|(name, disk)| Some((name, disk.filter(|it| is_below(it, limit))?)))
        };
        match (below(LOW_DISK), below(ROOMY_DISK)) {
            (Some((name, disk)), _) => {
                let text = format!("The disk with {name} has {} free.", size_in_bytes(disk.free));
                Sight::Bad {
                    alert: self.alert(AlertKind::Disk, "A disk is nearly full", text, "/backups"),
                    after: 0,
                }
            }
            (None, Some(_)) => Sight::Unclear,
            (None, None) => good("The disks have room again", 60),
        }
    }

    /// `hourly_problem` is what keeps the hourly backups from being made, if anything does.
    pub(super) fn backup(&self, last: Option<Job>, hourly_problem: Option<String>) -> Sight {
        let bad = |text, after| Sight::Bad {
            alert: self.alert(AlertKind::Backup, "A backup has failed", text, "/backups"),
            after,
        };
        // One that was cut short says nothing of the next one.
        let last = last.filter(|job| !job.was_cut_short());
        match (last.as_ref().and_then(Job::error), hourly_problem) {
            (Some(error), _) => bad(error.message, 0),
            (None, Some(problem)) => bad(problem, HOURLY_PROBLEM_SECONDS),
            _ if last.is_some_and(|job| job.state == JobState::Done) => {
                good("A backup has succeeded again", 0)
            }
            _ => Sight::Unclear,
        }
    }

    pub(super) fn schedule(&self, LastRun { name, state, detail, has_job, .. }: &LastRun) -> Sight {
        let title = match state {
            ScheduleRunState::Done => return good(format!("The schedule {name} has run again"), 0),
            ScheduleRunState::Missed => format!("The schedule {name} was missed"),
            _ if *has_job => return Sight::Unclear,
            _ => format!("The schedule {name} has failed"),
        };
        Sight::Bad {
            alert: self.alert(AlertKind::Schedule, title, detail, "/automation"),
            after: 0,
        }
    }

    pub(super) fn approvals(
        &self,
        commands: &[CommandRequest],
        resumes: &[ResumeRequest],
    ) -> Sight {
        let (text, page) = match (commands, resumes) {
            ([first, ..], _) => {
                let reason = if first.reason.is_empty() {
                    String::new()
                } else {
                    format!("\nIts reason: {}", first.reason)
                };
                (
                    format!(
                        "{} asks to run: {}{reason}",
                        first.actor,
                        shortened(&first.command, 300)
                    ),
                    "/agents".to_owned(),
                )
            }
            ([], [first, ..]) => (
                format!("{} asks to resume {}.", first.caller, first.run.run_id),
                format!("/arena/requests/{}", first.request_id),
            ),
            ([], []) => return good("Nothing waits for approval any more", 0),
        };
        Sight::Bad {
            alert: self.alert(AlertKind::Approval, "An agent waits for your approval", text, &page),
            after: APPROVAL_SECONDS,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(free_mb: u64, total_mb: u64) -> String {
        let disk = DiskSpace { free: free_mb * 1_000_000, total: total_mb * 1_000_000 };
        match Drafts::default().disks(&[("the world", None), ("the backups", Some(disk))]) {
            Sight::Bad { alert, .. } => alert.text,
            Sight::Good { .. } => "good".to_owned(),
            Sight::Unclear => "unclear".to_owned(),
        }
    }

    #[test]
    fn a_low_disk_needs_a_margin_to_count_as_roomy_again() {
        let seen = [2900, 3100, 4100].map(|free| judged(free, 100_000));
        assert_eq!(seen, ["The disk with the backups has 2.9 GB free.", "unclear", "good"]);
    }

    #[test]
    fn hourly_backups_that_cannot_even_begin_count_as_failed() {
        let sight = Drafts::default().backup(None, Some("The world is gone.".into()));
        assert!(matches!(sight, Sight::Bad { alert, .. } if alert.text == "The world is gone."));
    }

    #[test]
    fn a_small_disk_goes_by_its_share() {
        assert_eq!([450, 1000].map(|free| judged(free, 2000)), ["unclear", "good"]);
    }
}
