//! Whether the game is up, and why not.

use std::time::SystemTime;

use minecraft::CrashReports;
use model::{
    Alert, AlertKind, AlertState, CrashSummary, ErrorCode, LinkStatus, Result, UnixTime, shortened,
};
use serde::{Deserialize, Serialize};

use super::Drafts;
use super::incidents::Sight;
use crate::core::clock::time_zone;
use crate::core::error::OrInternal;
use crate::features::schedules::RESTART_SECONDS;
use crate::game::GameServer;

/// A link that drops and returns within this time is no outage.
const DOWN_SECONDS: i64 = 20;

/// The game's watchdog ends a hang after 60 s, and its crash report then says more than "it hangs".
const HUNG_SECONDS: i64 = 70;

const BACK_SECONDS: i64 = 5;

/// The game saves its worlds between writing a crash report and closing its RCON port.
const CRASH_TO_EXIT_SECONDS: i64 = 5 * 60;

/// A game that has written a report and is silent for less than this may only be busy.
const CRASHED_SILENCE_SECONDS: u64 = 30;

/// A mod that catches crashes can write a report every few seconds.
const CRASH_NEWS_INTERVAL_SECONDS: i64 = 3600;

const CRASHED: &str = "The game has crashed";

/// What outlasts a restart of the panel.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    /// A panel that has never reached its game is being set up, and nothing has gone down.
    came_up_at: Option<UnixTime>,
    /// A game that is only silent still counts as up.
    is_up: bool,
    /// The time and the name of the newest crash report that needs no alert. It is empty if there
    /// were none, and `None` before the first look.
    last_crash: Option<String>,
    crash_news_at: UnixTime,
}

/// Finds the newest crash report.
#[derive(Default)]
pub struct CrashFinder {
    /// When the folder had last changed, at the last look and when it was last read.
    changed: Option<SystemTime>,
    read: Option<Option<SystemTime>>,
    newest: Option<(CrashSummary, UnixTime)>,
}

impl CrashFinder {
    /// Reads the newest report once the folder has held still for a round, so that the report is whole.
    pub async fn look(&mut self, game: &GameServer, now: UnixTime) -> Result<()> {
        let Ok(dir) = game.dir().map(|dir| dir.crash_reports_dir()) else { return Ok(()) };
        let reports = CrashReports { dir: dir.clone(), zone: time_zone(), is_redacted: true };
        let changed =
            game.read_files(move |_| Ok(dir.metadata().and_then(|it| it.modified()).ok())).await?;
        if std::mem::replace(&mut self.changed, changed) != changed || self.read == Some(changed) {
            return Ok(());
        }
        self.read = Some(changed);
        let list = game
            .read_files(move |_| reports.list(0, 1).or_internal("read the crash reports"))
            .await?;
        self.newest = list.reports.into_iter().next().map(|report| (report, now));
        Ok(())
    }
}

/// What the panel sees of the game in one round.
pub struct GameView<'a> {
    pub link: LinkStatus,
    pub crashes: &'a CrashFinder,
    /// When a schedule last told it to stop.
    pub stopped_at: Option<UnixTime>,
    /// The title of the incident that is open for it.
    pub told: Option<&'a str>,
    pub now: UnixTime,
}

impl Known {
    /// Says how the game is, and perhaps gives news of a crash report that begins no incident.
    pub(super) fn judge(&mut self, drafts: &Drafts, view: GameView<'_>) -> (Sight, Option<Alert>) {
        let GameView { link, crashes, stopped_at, told, now } = view;
        let key = crashes
            .newest
            .as_ref()
            .map(|(it, _)| format!("{} {}", it.time, it.name))
            .unwrap_or_default();
        if crashes.read.is_some() {
            self.last_crash.get_or_insert_with(|| key.clone());
        }
        let crash = crashes
            .newest
            .as_ref()
            .filter(|_| self.last_crash.as_ref().is_some_and(|last| *last < key));
        let is_up = link.connected || self.is_up && link.unanswered_seconds.is_some();
        if !std::mem::replace(&mut self.is_up, is_up) && is_up {
            self.came_up_at = Some(now);
        }

        let Some(problem) = link.problem else {
            let survived = crash
                .filter(|(_, seen)| now.0 - seen.0 >= CRASH_TO_EXIT_SECONDS)
                .and_then(|(report, _)| {
                    self.last_crash = Some(key);
                    let title = "The game has written a crash report, and is running";
                    self.crash_news(drafts, title, report, now)
                });
            return (
                Sight::Good { title: "The game is back".to_owned(), after: BACK_SECONDS },
                survived,
            );
        };
        let bad = |title, text, page: &str, after| Sight::Bad {
            alert: drafts.alert(AlertKind::Game, title, text, page),
            after,
        };
        let since_stop =
            stopped_at.filter(|&at| self.came_up_at < Some(at) && at <= now).map(|at| now.0 - at.0);
        let is_gone = link.unanswered_seconds.is_none_or(|it| it >= CRASHED_SILENCE_SECONDS);
        if let Some((report, _)) = crash.filter(|_| is_gone) {
            self.last_crash = Some(key);
            // Whoever has been told of a hang still wants to know its cause.
            let news = told
                .filter(|&title| title != CRASHED)
                .and_then(|_| self.crash_news(drafts, CRASHED, report, now));
            return (bad(CRASHED, cause(report), "/console/crashes", 0), news);
        }
        let sight = match since_stop {
            _ if self.came_up_at.is_none() => Sight::Unclear,
            Some(..RESTART_SECONDS) => Sight::Unclear,
            _ if link.unanswered_seconds.is_some() => {
                bad("The game hangs", problem.message, "/console", HUNG_SECONDS)
            }
            _ if problem.code != ErrorCode::RconUnreachable => {
                bad("The panel cannot reach the game", problem.message, "/", DOWN_SECONDS)
            }
            Some(_) => {
                let text =
                    "A schedule has stopped it. Check what should start it again.".to_owned();
                bad(
                    "The game has not come back from its restart",
                    text,
                    "/automation",
                    DOWN_SECONDS,
                )
            }
            None => {
                let no_report =
                    if crashes.read.is_some() { "It has left no crash report. " } else { "" };
                bad("The game is down", format!("{no_report}{problem}"), "/", DOWN_SECONDS)
            }
        };
        (sight, None)
    }

    fn crash_news(
        &mut self,
        drafts: &Drafts,
        title: &str,
        report: &CrashSummary,
        now: UnixTime,
    ) -> Option<Alert> {
        if (0..CRASH_NEWS_INTERVAL_SECONDS).contains(&(now.0 - self.crash_news_at.0)) {
            return None;
        }
        self.crash_news_at = now;
        Some(Alert {
            state: AlertState::Info,
            ..drafts.alert(AlertKind::Game, title, cause(report), "/console/crashes")
        })
    }
}

fn cause(report: &CrashSummary) -> String {
    let place = report.pos.map(|pos| format!(" at {}", pos.spaced())).unwrap_or_default();
    let lines = [
        report.description.clone(),
        report.exception.clone(),
        report.root_cause.as_ref().map(|it| format!("Caused by: {it}")),
        report.ticking.as_ref().map(|it| format!("While ticking: {it}{place}")),
        report.likely_mod.as_ref().map(|it| format!("Likely mod, as a guess: {it}")),
        report.problem.clone(),
        Some(format!("Report: {}", report.name)),
    ];
    lines.into_iter().flatten().map(|line| shortened(&line, 250)).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const STOP: i64 = 1000;

    /// The title of the trouble at each time, when the link then has that problem. A schedule has stopped the game at `STOP`.
    fn troubles<const N: usize>(rounds: [(i64, Option<ErrorCode>); N]) -> [String; N] {
        let (mut known, crashes) = (Known::default(), CrashFinder::default());
        rounds.map(|(now, code)| {
            let (problem, unanswered_seconds) = (
                code.map(|it| it.because("")),
                (code == Some(ErrorCode::GameNotAnswering)).then_some(9),
            );
            let link = LinkStatus {
                connected: code.is_none(),
                address: None,
                problem,
                unanswered_seconds,
            };
            let view = GameView {
                link,
                crashes: &crashes,
                stopped_at: Some(UnixTime(STOP)),
                told: None,
                now: UnixTime(now),
            };
            match known.judge(&Drafts::default(), view).0 {
                Sight::Bad { alert, .. } => alert.title,
                _ => String::new(),
            }
        })
    }

    const DOWN: Option<ErrorCode> = Some(ErrorCode::RconUnreachable);

    #[test]
    fn a_game_that_has_never_been_up_is_not_down() {
        assert_eq!(troubles([(1, DOWN), (2, None), (3, DOWN)]), ["", "", "The game is down"]);
    }

    #[test]
    fn a_hang_and_a_wrong_password_are_not_called_down() {
        let seen = troubles([
            (1, None),
            (2, Some(ErrorCode::GameNotAnswering)),
            (3, Some(ErrorCode::RconPassword)),
        ]);
        assert_eq!(seen, ["", "The game hangs", "The panel cannot reach the game"]);
    }

    #[test]
    fn a_scheduled_restart_is_only_trouble_if_it_takes_too_long() {
        let seen = troubles([(1, None), (STOP + 5, DOWN), (STOP + 601, DOWN)]);
        assert_eq!(seen, ["", "", "The game has not come back from its restart"]);
    }

    #[test]
    fn a_game_that_answers_once_more_after_a_silent_stop_is_still_restarting() {
        let silent = Some(ErrorCode::GameNotAnswering);
        let seen = troubles([(1, None), (STOP + 4, silent), (STOP + 6, None), (STOP + 9, DOWN)]);
        assert_eq!(seen, [""; 4]);
    }

    #[test]
    fn once_the_game_is_back_from_a_restart_it_can_go_down_again() {
        let seen = troubles([(1, None), (STOP + 5, DOWN), (STOP + 60, None), (STOP + 90, DOWN)]);
        assert_eq!(seen, ["", "", "", "The game is down"]);
    }
}
