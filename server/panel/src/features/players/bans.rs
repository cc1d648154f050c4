//! Bans that end by themselves, which the game's commands cannot make.
//!
//! The game holds a ban for good, and the panel holds its end. Changing the end only changes the
//! panel's row, so the player is never free in between. The row is written before `ban` is sent,
//! so a crash cannot make a ban permanent.

use std::collections::HashMap;
use std::time::Duration;

use minecraft::{ListEntry, PlayerListFile, reply};
use model::action::{Action, Audit};
use model::{
    Error, ErrorCode, Outcome, Permission, PlayerAction, PlayerName, Reply, Result, UnixTime,
    quoted,
};
use parking_lot::Mutex;
use sqlx::FromRow;
use tokio::time::Instant;

use super::Players;
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;

/// A pardon that the game has refused is tried again after this.
const RETRY_INTERVAL: Duration = Duration::from_secs(300);

/// A hung game runs a command late, but its watchdog ends it long before this.
const MAX_COMMAND_DELAY_SECONDS: i64 = 600;

#[derive(Default)]
pub(super) struct BanState {
    /// Held from a ban or a pardon until its row is written, so that the two are in the same order.
    lock: tokio::sync::Mutex<()>,
    /// When the game last refused to pardon each player, and what it said.
    refusals: Mutex<HashMap<PlayerName, (Instant, String)>>,
}

#[derive(Clone, FromRow)]
struct TimedBan {
    ends_at: i64,
    /// The ban's own stamp in `banned-players.json`, once the panel has seen it.
    created: Option<String>,
    sent_at: Option<i64>,
}

impl TimedBan {
    /// Whether this is the end of the ban that is `listed`. An operator may have pardoned the
    /// player in the game, and then banned them for good.
    fn belongs_to(&self, listed: &ListEntry) -> bool {
        match (&self.created, self.sent_at.zip(listed.ban.created_at)) {
            (Some(_), _) => listed.created == self.created,
            (None, Some((sent_at, created))) => created.0 <= sent_at + MAX_COMMAND_DELAY_SECONDS,
            (None, None) => true,
        }
    }
}

/// Pardons a player whose ban is due to end.
struct LiftBan(PlayerName);

impl Action for LiftBan {
    type Output = Reply;
    const NAME: &str = "player.lift_ban";
    const PERMISSION: Permission = Permission::Moderate;

    fn audit(&self) -> Audit {
        PlayerAction::pardon(self.0.clone()).audit()
    }

    fn audit_name(&self) -> String {
        PlayerAction::pardon(self.0.clone()).audit_name()
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Players>) {
    handlers.add(Players::lift_ban);
}

impl Players {
    /// Bans a player for so many seconds, or for good. A player who is banned already stays so, and
    /// their ban gets the new end.
    pub(super) async fn ban(
        &self,
        call: &Call,
        action: &PlayerAction,
        seconds: Option<u32>,
    ) -> Result<Reply> {
        let (_lock, player) = (self.bans.lock.lock().await, &action.player);
        if seconds.is_some() && !player.can_be_named_offline() {
            return Err(Error::invalid(format!(
                "The game's pardon cannot name {player}, so the panel could never lift this ban. Ban \
                 them for good, or kick them."
            )));
        }
        self.game.check_world().await?;
        let before = self.timed_ban(player).await?;
        let had_end = before.is_some() && !matches!(self.ban_end(player).await, Ok(None));
        let end = async || {
            let seconds = i64::from(seconds?);
            let created = self.listed_ban(player).await.ok().flatten().and_then(|ban| ban.created);
            Some(TimedBan { ends_at: now().0 + seconds, created, sent_at: Some(now().0) })
        };
        self.store_timed_ban(player.as_str(), end().await).await?;

        match self.send(call, action).await {
            Ok(reply) if reply::changed_nothing(&reply.reply) && (had_end || seconds.is_some()) => {
                let was = if had_end { "banned already" } else { "banned for good" };
                let now = if seconds.is_some() { "ends at the new time" } else { "has no end now" };
                let reply = format!("{player} was {was}. The ban {now}, and keeps its reason.");
                Ok(Reply { outcome: Outcome::Done, reply })
            }
            Ok(reply) if reply.outcome != Outcome::Refused => {
                // This adds the ban's stamp. The end is stored already, so a failure is only logged.
                _ = self.store_timed_ban(player.as_str(), end().await).await;
                Ok(reply)
            }
            Err(lost) if lost.code == ErrorCode::OutcomeUnknown => Err(lost),
            no_effect => self.store_timed_ban(player.as_str(), before).await.and(no_effect),
        }
    }

    pub(super) async fn pardon(&self, call: &Call, player: &PlayerName) -> Result<Reply> {
        let _lock = self.bans.lock.lock().await;
        self.send_pardon(call, player).await
    }

    /// Drops the end of a player's ban, because that ban has been lifted or replaced.
    pub async fn forget_ban_end(&self, player: &str) -> Result<()> {
        self.store_timed_ban(player, None).await
    }

    /// When the panel will lift a player's ban, if their present ban is the one that it made.
    pub(super) async fn ban_end(&self, player: &PlayerName) -> Result<Option<UnixTime>> {
        let Some(timed) = self.timed_ban(player).await? else { return Ok(None) };
        // A ban that is not listed may still hold: a game on a full disk leaves the file empty.
        let is_ours = self.game.dir().is_err()
            || self.listed_ban(player).await?.is_none_or(|listed| timed.belongs_to(&listed));
        Ok(is_ours.then_some(UnixTime(timed.ends_at)))
    }

    /// One round of the loop that lifts bans, also those that ended while the game was down.
    pub(super) async fn lift_due_bans(&self, runner: &Runner) -> Result<()> {
        self.game.next_poll().await?;
        let due = sqlx::query_scalar::<_, String>(
            "SELECT player FROM timed_bans WHERE ends_at <= unixepoch() AND world_id IN current_server_worlds",
        );
        // One ban that cannot be lifted must not hold up the others.
        let mut result = Ok(());
        for name in due.fetch_all(&self.db).await.or_internal("look for bans that have ended")? {
            let lifted = async { self.lift_if_ours(runner, name.parse()?).await }.await;
            result = result.and(lifted.map_err(|Error { code, message, .. }| {
                code.because(format!(
                    "The ban of {name} is due to end, but the panel cannot lift it yet. {message} \
                     The panel keeps trying; you can also pardon {name} yourself."
                ))
            }));
        }
        result
    }

    async fn lift_if_ours(&self, runner: &Runner, player: PlayerName) -> Result<()> {
        {
            let _lock = self.bans.lock.lock().await;
            if self.ban_end(&player).await?.is_none() {
                tracing::info!("{player} has been banned anew, so the panel leaves that ban.");
                return self.forget_ban_end(player.as_str()).await;
            }
        }
        let refusal = self
            .bans
            .refusals
            .lock()
            .remove(&player)
            .filter(|(at, _)| at.elapsed() < RETRY_INTERVAL);
        let refusal = match refusal {
            Some(recent) => recent,
            None => match runner.run(&Caller::panel(), LiftBan(player.clone())).await {
                Ok(Reply { reply, .. }) if self.timed_ban(&player).await?.is_some() => {
                    (Instant::now(), reply)
                }
                Err(error) if error.code != ErrorCode::Conflict => return Err(error),
                _ => return Ok(()),
            },
        };
        let said = format!("The game answered `pardon` with {}.", quoted(&refusal.1));
        self.bans.refusals.lock().insert(player, refusal);
        Err(ErrorCode::UnexpectedReply.because(said))
    }

    async fn lift_ban(&self, call: &Call, LiftBan(player): LiftBan) -> Result<Reply> {
        let _lock = self.bans.lock.lock().await;
        if self.ban_end(&player).await?.is_none_or(|end| end > now()) {
            return Err(
                ErrorCode::Conflict.because("Someone has just changed this ban, so it stays.")
            );
        }
        self.send_pardon(call, &player).await
    }

    async fn send_pardon(&self, call: &Call, player: &PlayerName) -> Result<Reply> {
        let reply = self.send(call, &PlayerAction::pardon(player.clone())).await?;
        if reply.outcome == Outcome::Done || reply::changed_nothing(&reply.reply) {
            self.forget_ban_end(player.as_str()).await?;
        }
        Ok(reply)
    }

    async fn timed_ban(&self, player: &PlayerName) -> Result<Option<TimedBan>> {
        let row = sqlx::query_as(
            "SELECT * FROM timed_bans WHERE player = ? AND world_id IN current_server_worlds",
        );
        row.bind(player.as_str())
            .fetch_optional(&self.db)
            .await
            .or_internal("look up the end of a ban")
    }

    async fn store_timed_ban(&self, player: &str, ban: Option<TimedBan>) -> Result<()> {
        let store = async {
            let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await?;
            let delete = sqlx::query(
                "DELETE FROM timed_bans WHERE player = ? AND world_id IN current_server_worlds",
            );
            delete.bind(player).execute(&mut *transaction).await?;
            if let Some(TimedBan { ends_at, created, sent_at }) = ban {
                let insert =
                    sqlx::query("INSERT INTO timed_bans SELECT id, ?, ?, ?, ? FROM current_world");
                insert
                    .bind(player)
                    .bind(ends_at)
                    .bind(created)
                    .bind(sent_at)
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await
        };
        store.await.or_internal("store the end of a ban")
    }

    async fn listed_ban(&self, player: &PlayerName) -> Result<Option<ListEntry>> {
        let is_meant = |name: &String| name.eq_ignore_ascii_case(player.as_str());
        Ok(self
            .listed_bans()
            .await?
            .into_iter()
            .find(|ban| ban.name.as_ref().is_some_and(is_meant)))
    }

    pub(super) async fn listed_bans(&self) -> Result<Vec<ListEntry>> {
        let unreadable = |cause| {
            ErrorCode::NoServer.because(format!("Cannot read banned-players.json: {cause}."))
        };
        let bans =
            self.game.read_files(move |dir| PlayerListFile::Bans.read(dir).map_err(unreadable));
        Ok(bans.await?.entries)
    }
}
