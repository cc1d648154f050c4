//! Bans that end by themselves, which the game's commands cannot make, and bans of addresses.

use minecraft::{Command, ListEntry, PlayerListFile, reply};
use model::{
    BanIp, ErrorCode, IpBan, Outcome, PardonIp, Permission, PlayerAction, PlayerName, Reply, Result,
};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::{Action, Caller, OrInternal, Panel, blocking, now};

/// Bans a player, for so many seconds or for good.
pub(super) async fn ban(
    permit: Permit<'_>,
    action: &PlayerAction,
    seconds: Option<u32>,
) -> Result<Reply> {
    let (panel, player) = (permit.panel, &action.player);
    let _turn = panel.ban_turn.lock().await;
    let sent = permit.send(action).await;
    let may_be_new = match &sent {
        Ok(reply) => reply.outcome != Outcome::Refused,
        Err(error) => error.code == ErrorCode::OutcomeUnknown,
    };
    // A refused ban changes nothing: above all, it must not put an end to one that has none.
    if may_be_new {
        forget(&panel.db, player).await?;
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

pub(super) async fn pardon(permit: Permit<'_>, action: &PlayerAction) -> Result<Reply> {
    let _turn = permit.panel.ban_turn.lock().await;
    let reply = permit.send(action).await?;
    forget(&permit.panel.db, &action.player).await.map(|()| reply)
}

async fn forget(db: &SqlitePool, player: &PlayerName) -> Result<()> {
    let delete = sqlx::query("DELETE FROM timed_bans WHERE player = ?").bind(player.as_str());
    delete.execute(db).await.or_internal().map(drop)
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
    let due = sqlx::query_as("SELECT player, created FROM timed_bans WHERE ends_at <= unixepoch()");
    let due: Vec<(String, Option<String>)> = due.fetch_all(&panel.db).await.or_internal()?;
    for (player, created) in due {
        let player: PlayerName = player.parse()?;
        // Someone may have pardoned them in the game, and then banned them for good.
        let is_ours = match created {
            Some(created) => {
                listed_ban(panel, &player).await?.is_some_and(|ban| ban.created == Some(created))
            }
            None => true,
        };
        if is_ours {
            panel.run(&Caller::panel(), PlayerAction::pardon(player)).await?;
        } else {
            forget(&panel.db, &player).await?;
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

    fn outcome(reply: &Reply) -> (Outcome, &str) {
        (reply.outcome, &reply.reply)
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

    fn outcome(reply: &Reply) -> (Outcome, &str) {
        (reply.outcome, &reply.reply)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        send(permit, Command::pardon_ip(self), "Unbanned IP").await
    }
}
