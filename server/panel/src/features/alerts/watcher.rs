//! Looks at everything that can go wrong, and queues the messages that follow from it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use model::action::Action;
use model::arena::ListResumeRequests;
use model::{Alert, CountRequests, CreateBackup, DiskSpace, GetAgentActivity, Result};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::destinations::DestinationRow;
use super::game_checks::{CrashFinder, GameView};
use super::incidents::Sight;
use super::joins::{self, Joins};
use super::{Alerts, Drafts, State};
use crate::core::caller::Caller;
use crate::core::clock::now;
use crate::core::disk;
use crate::core::error::blocking;
use crate::core::jobs::Jobs;
use crate::core::runner::Runner;
use crate::features::backups::HOURLY_BACKUPS;
use crate::features::history::History;
use crate::features::schedules::{LastRun, Schedules};
use crate::game::GameServer;

const ROUND_INTERVAL: Duration = Duration::from_secs(2);

const GAME: &str = "game";
const SCHEDULE_PREFIX: &str = "schedule ";

pub struct Watcher {
    pub game: Arc<GameServer>,
    pub jobs: Jobs,
    pub history: Arc<History>,
    pub schedules: Arc<Schedules>,
    pub data_dir: PathBuf,
    pub memory: Mutex<(CrashFinder, Joins)>,
}

impl Watcher {
    /// One round of the loop. A check that fails is reported, and does not keep the others from their alerts.
    pub(super) async fn look(&self, alerts: &Alerts, runner: &Runner) -> Result<()> {
        sleep(ROUND_INTERVAL).await;
        let (drafts, mut outcome) = (&alerts.drafts, Ok(()));
        let (crashes, joins) = &mut *self.memory.lock().await;
        or_note(&mut outcome, crashes.look(&self.game, now()).await);
        let vitals = self.history.vitals().await;
        let last_backup = self.jobs.latest(&Caller::panel(), [CreateBackup::NAME; 2]).await;
        let hourly_problem = alerts.events.warning(HOURLY_BACKUPS);
        let mut sights = Vec::new();
        // A lagging game also freezes now and then, which must not start its two minutes again.
        if self.game.link().unanswered_seconds.is_none() {
            sights.push(("lag".to_owned(), drafts.lag(vitals.tick_ms)));
        }
        for (subject, sight) in [
            ("disk", self.disks(drafts, vitals.disk).await),
            ("backup", last_backup.map(|job| drafts.backup(job, hourly_problem))),
            ("approval", approvals(drafts, runner).await),
        ] {
            sights.extend(or_note(&mut outcome, sight).map(|sight| (subject.to_owned(), sight)));
        }
        let runs = or_note(&mut outcome, self.schedules.last_runs().await);
        // Taken first, since a scheduled stop is stored before it takes the link down.
        let link = self.game.link();
        let stopped_at = or_note(&mut outcome, self.schedules.last_stop().await).flatten();
        let destinations = alerts.destinations().await?;

        let (state, now) = (&mut *alerts.state.lock().await, now());
        if let Some(runs) = runs {
            // A schedule that has been paused or deleted is the admin's doing, and needs no message.
            let is_current = |subject: &String| runs.iter().any(|run| subject_of(run) == *subject);
            state
                .incidents
                .open
                .retain(|subject, _| !subject.starts_with(SCHEDULE_PREFIX) || is_current(subject));
            // While the game is down, every schedule fails for that one reason.
            if !state.incidents.open.contains_key(GAME) {
                sights.extend(runs.iter().map(|run| (subject_of(run), drafts.schedule(run))));
            }
        }
        let told = state.incidents.open.get(GAME).map(|it| it.alert.title.as_str());
        let (game, crash_news) =
            state.game.judge(drafts, GameView { link, crashes, stopped_at, told, now });
        sights.push((GAME.to_owned(), game));
        let joined = self.game.last_online().ok().and_then(|online| {
            let names = joins.note(online.players.into_iter().map(|(name, _)| name), now);
            joins::news(drafts, &names, online.count)
        });
        state.take_in(sights, &Vec::from_iter(crash_news.into_iter().chain(joined)), &destinations);
        alerts.store(state).await.and(outcome)
    }

    async fn disks(&self, drafts: &Drafts, world: Option<DiskSpace>) -> Result<Sight> {
        let folders = [self.game.backups.dir().to_owned(), self.data_dir.clone()];
        let [backups, data] = blocking(move || folders.map(|it| disk::space_for(&it))).await?;
        Ok(drafts.disks(&[
            ("the world", world),
            ("the backups", backups),
            ("the panel's data", data),
        ]))
    }
}

impl State {
    /// Opens and ends incidents, and queues their messages and the `news` for whoever wants them.
    fn take_in(
        &mut self,
        sights: Vec<(String, Sight)>,
        news: &[Alert],
        destinations: &[DestinationRow],
    ) {
        let observe =
            |(subject, sight): (String, Sight)| self.incidents.observe(&subject, sight, now());
        let endings: Vec<_> = sights.into_iter().filter_map(observe).collect();
        self.outboxes.retain(|id, _| destinations.iter().any(|it| it.id == *id));
        for DestinationRow { id, kinds, .. } in destinations {
            let wants = |alert: &Alert| kinds.contains(&alert.kind);
            let ended =
                endings.iter().filter(|(_, told)| told.contains(id)).map(|(alert, _)| alert);
            let open = self.incidents.open.values_mut();
            let untold = open
                .filter_map(|it| (wants(&it.alert) && it.told.insert(*id)).then_some(&it.alert));
            for alert in ended.chain(untold).chain(news.iter().filter(|alert| wants(alert))) {
                self.outboxes.entry(*id).or_default().push(alert.clone());
            }
        }
    }
}

/// The value of `result`, or else `None`, with its error in `outcome`.
fn or_note<T>(outcome: &mut Result<()>, result: Result<T>) -> Option<T> {
    result.map_err(|error| *outcome = Err(error)).ok()
}

fn subject_of(run: &LastRun) -> String {
    format!("{SCHEDULE_PREFIX}{}", run.id)
}

async fn approvals(drafts: &Drafts, runner: &Runner) -> Result<Sight> {
    let panel = Caller::panel();
    let commands = match runner.run(&panel, CountRequests).await? {
        0 => Vec::new(),
        _ => runner.run(&panel, GetAgentActivity {}).await?.requests,
    };
    Ok(drafts.approvals(&commands, &runner.run(&panel, ListResumeRequests {}).await?))
}
