//! One run of a schedule. Each step is an action of the schedule's owner, checked and audited as any is.

use std::time::Duration;

use minecraft::reply;
use model::{
    CreateBackup, ErrorCode, GetJob, JobState, Outcome, Permission, Reply, Result, RunCommand,
    ScheduleCondition, ScheduledTask, ServerAction, ServerVerb, UnixTime, is_stop, length_of_time,
};
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{RESTART_SECONDS, ScheduleRow, Schedules};
use crate::core::caller::Caller;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::runner::Runner;

/// Players are warned when so many seconds are left, and at the start.
const WARNINGS: [u64; 8] = [1800, 900, 600, 300, 60, 30, 10, 5];

/// How long a restart or a backup waits for another backup to end.
const MAX_WAIT_FOR_BACKUP: Duration = Duration::from_secs(2 * 3600);

/// How long a run waits for a game that is busy saving, or that the panel is still connecting to.
const MAX_WAIT_FOR_GAME: Duration = Duration::from_secs(30);

const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// A visit counts for a little after its end, and those that a restart has ended are not new play.
const SECONDS_TO_LEAVE: i64 = 60;

const CALLED_OFF: &str = "An admin paused, changed or deleted the schedule meanwhile.";
const RESTARTING: &str = "The server was restarting.";

pub enum Ending {
    Done(String),
    Skipped(&'static str),
}

pub struct Run<'a> {
    pub schedules: &'a Schedules,
    pub runner: &'a Runner,
    pub row: ScheduleRow,
    pub due_at: i64,
}

impl Run<'_> {
    pub async fn carry_out(&self) -> Result<Ending> {
        let (task, began) = (&self.row.plan.task, now());
        // Two schedules can be due in the same minute, and a restart would spoil the other's backup.
        if task.stops_server() {
            sleep(CHECK_INTERVAL).await;
            self.wait_for_backups().await;
        }
        if *task != ScheduledTask::Backup
            && let Err(error) = self.wait_for_game().await
        {
            let stop = self.schedules.last_stop().await?;
            let is_restarting = stop.is_some_and(|at| now().0 - at.0 < RESTART_SECONDS);
            return is_restarting.then_some(Ending::Skipped(RESTARTING)).ok_or(error);
        }
        if let Some(why) = self.reason_to_skip().await? {
            return Ok(Ending::Skipped(why));
        }
        let ending = match task {
            ScheduledTask::Commands { commands } => self.run_commands(commands).await?,
            ScheduledTask::Broadcast { message } => {
                self.say(message.as_str()).await.map(|()| Ending::Done(String::new()))?
            }
            ScheduledTask::Backup => self.back_up().await?,
            ScheduledTask::Restart { countdown_seconds } => {
                self.restart((*countdown_seconds).into()).await?
            }
        };
        if let Ending::Done(_) = ending {
            let idle_since = if task.stops_server() { now().0 + SECONDS_TO_LEAVE } else { began.0 };
            let update =
                sqlx::query("UPDATE schedules SET idle_since = ? WHERE id = ?").bind(idle_since);
            // The work is done, so a failure here is only logged.
            _ = update
                .bind(self.row.id.0)
                .execute(&self.schedules.db)
                .await
                .or_internal("note a schedule's last run");
        }
        Ok(ending)
    }

    /// The owner, with the rights that they have at this moment.
    async fn owner(&self) -> Result<Caller> {
        let account = match &self.row.owner {
            Some(name) => self.schedules.accounts.find(name).await?,
            None => None,
        };
        account.map(Caller::scheduled).ok_or_else(|| {
            ErrorCode::Forbidden.because("The account that made this schedule is gone. Save the schedule again to give it your rights.")
        })
    }

    async fn is_called_off(&self) -> Result<bool> {
        let current = self.schedules.rows(Some(self.row.id)).await?.pop();
        Ok(current.is_none_or(|it| it.next_at.is_none() || it.plan != self.row.plan))
    }

    /// No backup begins while the result is kept.
    async fn wait_for_backups(&self) -> Option<MutexGuard<'_, ()>> {
        timeout(MAX_WAIT_FOR_BACKUP, self.schedules.backups.wait_until_idle()).await.ok()
    }

    async fn wait_for_game(&self) -> Result<()> {
        let (game, deadline) = (&self.schedules.game, Instant::now() + MAX_WAIT_FOR_GAME);
        game.wait_for_link().await;
        while game.link().unanswered_seconds.is_some() && Instant::now() < deadline {
            sleep(CHECK_INTERVAL).await;
        }
        game.require_link()
    }

    async fn reason_to_skip(&self) -> Result<Option<&'static str>> {
        if self.is_called_off().await? {
            return Ok(Some(CALLED_OFF));
        }
        let since = UnixTime(self.row.idle_since);
        Ok(match self.row.plan.condition {
            ScheduleCondition::Always => None,
            ScheduleCondition::Empty => (!self.is_empty().await?).then_some("Someone was online."),
            ScheduleCondition::Played => {
                let players = self.schedules.players.online_between(since, now()).await?;
                players.is_empty().then_some("Nobody has played since its last run.")
            }
        })
    }

    async fn is_empty(&self) -> Result<bool> {
        match self.schedules.game.query_online().await {
            Err(error) if error.code == ErrorCode::RconUnreachable => Ok(true),
            online => Ok(online?.count == 0),
        }
    }

    async fn say(&self, message: &str) -> Result<()> {
        let broadcast = ServerAction::new(ServerVerb::Broadcast, message)?;
        accepted("say", self.runner.run(&self.owner().await?, broadcast).await?).map(drop)
    }

    async fn run_commands(&self, commands: &[String]) -> Result<Ending> {
        let mut last_reply = String::new();
        for command in commands {
            let mut _no_backup = None;
            if is_stop(command) {
                _no_backup = self.wait_for_backups().await;
                self.wait_for_game().await?;
            }
            if self.is_called_off().await? {
                return Ok(Ending::Skipped(CALLED_OFF));
            }
            last_reply = self.run_command(command).await?;
        }
        Ok(Ending::Done(last_reply))
    }

    async fn run_command(&self, command: &str) -> Result<String> {
        let (owner, action) = (self.owner().await?, RunCommand { command: command.to_owned() });
        if !is_stop(command) {
            return accepted(command, self.runner.run(&owner, action).await?);
        }
        // This is stored first, so that the alerts do not take the stop for an outage.
        let note_stop = |at| {
            self.note(
                "UPDATE schedule_runs SET stopped_at = ? WHERE schedule_id = ? AND due_at = ?",
                at,
            )
        };
        note_stop(Some(now().0)).await?;
        let stopped = match self.runner.run(&owner, action).await {
            // The game can close the connection before it has answered.
            Err(error) if error.code == ErrorCode::OutcomeUnknown => {
                return Ok("The server was told to stop, and did not answer.".to_owned());
            }
            reply => reply.and_then(|reply| accepted(command, reply)),
        };
        if stopped.is_err() {
            note_stop(None).await?;
        }
        stopped
    }

    /// Sets one column of this run's row.
    async fn note(&self, update: &'static str, value: Option<i64>) -> Result<()> {
        let update = sqlx::query(update).bind(value).bind(self.row.id.0).bind(self.due_at);
        update
            .execute(&self.schedules.db)
            .await
            .or_internal("store a schedule's progress")
            .map(drop)
    }

    async fn restart(&self, countdown: u64) -> Result<Ending> {
        // Players must not be warned of a restart that will be refused.
        self.owner().await?.require(Permission::Administer)?;
        // A list that cannot be read may hide players.
        let countdown = if self.is_empty().await.unwrap_or(false) { 0 } else { countdown };
        let end = Instant::now() + Duration::from_secs(countdown);
        for left in (1..=countdown).rev() {
            if left == countdown || WARNINGS.contains(&left) {
                // A lag spike may cost a warning, and the audit log has that. The restart still matters.
                _ = self.say(&format!("The server restarts in {}.", length_of_time(left))).await;
            }
            sleep_until(end - Duration::from_secs(left - 1)).await;
            if self.is_called_off().await? {
                return self
                    .say("The restart is called off.")
                    .await
                    .map(|()| Ending::Skipped(CALLED_OFF));
            }
        }
        self.run_commands(&["stop".to_owned()]).await
    }

    async fn back_up(&self) -> Result<Ending> {
        let deadline = Instant::now() + MAX_WAIT_FOR_BACKUP;
        let request = CreateBackup { label: Some(self.row.plan.name.clone()), pinned: false };
        self.schedules.game.wait_for_link().await;
        let id = loop {
            self.wait_for_backups().await;
            if self.is_called_off().await? {
                return Ok(Ending::Skipped(CALLED_OFF));
            }
            match self.runner.run(&self.owner().await?, request.clone()).await {
                Err(error) if error.code == ErrorCode::Busy && Instant::now() < deadline => {
                    sleep(CHECK_INTERVAL).await
                }
                started => break started?,
            }
        };
        loop {
            let job = self.runner.run(&Caller::panel(), GetJob { id }).await?;
            match (job.error(), job.state) {
                (Some(error), _) if job.was_cut_short() => return Err(error),
                (Some(error), _) => {
                    let update =
                        "UPDATE schedule_runs SET job_id = ? WHERE schedule_id = ? AND due_at = ?";
                    return self.note(update, Some(id.0)).await.and(Err(error));
                }
                (None, JobState::Running) => sleep(CHECK_INTERVAL).await,
                (None, JobState::Cancelled) => {
                    return Ok(Ending::Skipped("An admin cancelled the backup."));
                }
                (None, _) => {
                    return Ok(Ending::Done(format!(
                        "Made backup {}.",
                        job.result.unwrap_or_default()["id"]
                    )));
                }
            }
        }
    }
}

fn accepted(command: &str, Reply { outcome, reply }: Reply) -> Result<String> {
    match outcome {
        // `kick @a` on an empty server has done all that it had to.
        Outcome::Refused if !reply::had_nothing_to_do(&reply) => {
            Err(ErrorCode::Conflict.because(format!("To `{command}`, the game said: {reply}")))
        }
        _ => Ok(reply),
    }
}
