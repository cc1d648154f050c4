//! Bans that end by themselves, which the game's commands cannot make, and bans of addresses.

use std::borrow::Cow;

use minecraft::{Command, ListEntry, PlayerListFile, reply};
use model::{
    BanIp, ErrorCode, IpBan, Outcome, PardonIp, Permission, PlayerAction, PlayerName, Reply,
    Result, UnixTime,
};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::{Action, Caller, OrInternal, Panel, blocking, now};

/// A pardon that the game did not carry out is tried again after this.
const RETRY_SECONDS: i64 = 300;

/// Bans a player, for so many seconds or for good.
pub(super) async fn ban(
    permit: Permit<'_>,
    action: &PlayerAction,
    seconds: Option<u32>,
) -> Result<Reply> {
    let (panel, player) = (permit.panel, &action.player);
    let _turn = panel.ban_turn.lock().await;
    // A caller who leaves after the pardon below must not take the ban with them.
    let _seen_through = permit.waiting.upgrade();
    // The game would refuse a second ban, and the first would then end at its old time.
    if ends_at(panel, player).await?.is_some() {
        lift(permit, player).await?;
    }
    let was_banned = listed_ban(panel, player).await.is_ok_and(|ban| ban.is_some());
    let sent = permit.send(action).await;
    // Above all, this must never put an end to an older ban that has none.
    let is_new = match sent.as_ref().map(|reply| reply.outcome) {
        Ok(Outcome::Done) => true,
        Ok(outcome) => outcome == Outcome::Answered && !was_banned,
        Err(error) => error.code == ErrorCode::OutcomeUnknown && !was_banned,
    };
    if is_new {
        forget(&panel.db, player.as_str()).await?;
        if let Some(seconds) = seconds {
            let created =
                listed_ban(panel, player).await.ok().flatten().and_then(|ban| ban.created);
            let note =
                sqlx::query("INSERT INTO timed_bans (player, ends_at, created) VALUES (?, ?, ?)");
            note.bind(player.as_str())
                .bind(now().0 + i64::from(seconds))
                .bind(created)
                .execute(&panel.db)
                .await
                .or_internal()?;
        }
    }
    sent
}

pub(super) async fn pardon(permit: Permit<'_>, player: &PlayerName) -> Result<Reply> {
    let _turn = permit.panel.ban_turn.lock().await;
    lift(permit, player).await
}

async fn lift(permit: Permit<'_>, player: &PlayerName) -> Result<Reply> {
    let reply = permit.send(&PlayerAction::pardon(player.clone())).await?;
    if reply.outcome == Outcome::Done || reply::changed_nothing(&reply.reply) {
        forget(&permit.panel.db, player.as_str()).await?;
    }
    Ok(reply)
}

/// Drops the end that was noted for a player's ban.
pub(crate) async fn forget(db: &SqlitePool, player: &str) -> Result<()> {
    let delete = sqlx::query("DELETE FROM timed_bans WHERE player = ?").bind(player);
    delete.execute(db).await.or_internal().map(drop)
}

/// When the panel is to lift a player's ban, if their present ban is still the one that it made.
pub(super) async fn ends_at(panel: &Panel, player: &PlayerName) -> Result<Option<UnixTime>> {
    let noted = sqlx::query_as("SELECT ends_at, created FROM timed_bans WHERE player = ?")
        .bind(player.as_str());
    let noted: Option<(i64, Option<String>)> =
        noted.fetch_optional(&panel.db).await.or_internal()?;
    let Some((ends_at, created)) = noted else { return Ok(None) };
    // Someone may have pardoned them in the game, and then banned them for good.
    let is_ours = created.is_none()
        || listed_ban(panel, player).await?.is_some_and(|ban| ban.created == created);
    Ok(is_ours.then_some(UnixTime(ends_at)))
}

async fn listed_ban(panel: &Panel, player: &PlayerName) -> Result<Option<ListEntry>> {
    let dir = panel.game.dir()?.clone();
    let bans = blocking(move || PlayerListFile::Bans.read(&dir)).await?.map_err(unreadable)?;
    Ok(bans.into_iter().find(|ban| ban.name.eq_ignore_ascii_case(player.as_str())))
}

fn unreadable(cause: std::io::Error) -> model::Error {
    ErrorCode::NoServer.because(format!("Cannot read the server's list of bans: {cause}."))
}

/// Lifts the bans whose time is up, also if that was while the panel or the game was down.
pub(super) async fn lift_due(panel: &Panel) -> Result<()> {
    let due = sqlx::query_scalar("SELECT player FROM timed_bans WHERE ends_at <= unixepoch()");
    let due: Vec<String> = due.fetch_all(&panel.db).await.or_internal()?;
    for name in due {
        let player: PlayerName = name.parse()?;
        match ends_at(panel, &player).await? {
            None => forget(&panel.db, &name).await?,
            Some(changed_meanwhile) if changed_meanwhile > now() => {}
            Some(_) => {
                panel.run(&Caller::panel(), PlayerAction::pardon(player)).await?;
                let put_off =
                    sqlx::query("UPDATE timed_bans SET ends_at = max(ends_at, ?) WHERE player = ?");
                put_off
                    .bind(now().0 + RETRY_SECONDS)
                    .bind(name)
                    .execute(&panel.db)
                    .await
                    .or_internal()?;
            }
        }
    }
    Ok(())
}

/// Lists the banned addresses.
pub struct ListIpBans;

impl Action for ListIpBans {
    type Output = Vec<IpBan>;

    fn permission(&self) -> Permission {
        Permission::Moderate
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Vec<IpBan>> {
        let dir = panel.game.dir()?.clone();
        blocking(move || minecraft::read_ip_bans(&dir)).await?.map_err(unreadable)
    }
}

async fn send(permit: Permit<'_>, command: Command, success: &str) -> Result<Reply> {
    let reply = permit.command(command).await?;
    Ok(Reply { outcome: reply::outcome_given(success, &reply), reply })
}

impl Action for BanIp {
    type Output = Reply;

    fn permission(&self) -> Permission {
        Permission::Moderate
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("ip.ban".into(), Command::ban_ip(self).to_string()))
    }

    fn outcome(reply: &Reply) -> (Outcome, Cow<'_, str>) {
        model::RunCommand::outcome(reply)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        send(permit, Command::ban_ip(&self), "Banned IP").await
    }
}

impl Action for PardonIp {
    type Output = Reply;

    fn permission(&self) -> Permission {
        Permission::Moderate
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("ip.pardon".into(), self.0.to_string()))
    }

    fn outcome(reply: &Reply) -> (Outcome, Cow<'_, str>) {
        model::RunCommand::outcome(reply)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        send(permit, Command::pardon_ip(self), "Unbanned IP").await
    }
}
