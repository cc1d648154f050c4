//! Gives to players who are offline. Each is delivered at most once.

use std::borrow::Cow;

use minecraft::reply::{self, OnlinePlayers};
use model::{
    ErrorCode, Gift, GiftId, Outcome, Permission, PlayerAction, PlayerName, Reply, Result, Stack,
    UnixTime,
};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::{Action, Caller, OrInternal, Panel};

const MAX_GIFTS: i64 = 1000;

/// Gives now, or stores the give if the game has no such player online.
pub(super) async fn give(
    permit: Permit<'_>,
    action: &PlayerAction,
    stack: &Stack,
) -> Result<Reply> {
    let reply = permit.send(action).await?;
    if !reply::is_offline(&reply.reply) {
        return Ok(reply);
    }
    let store = sqlx::query("INSERT INTO gifts (player, stack, giver) SELECT ?, ?, ? WHERE (SELECT count(*) FROM gifts) < ?")
        .bind(action.player.as_str())
        .bind(serde_json::to_string(stack).or_internal()?)
        .bind(permit.caller.to_string())
        .bind(MAX_GIFTS);
    if store.execute(&permit.panel.db).await.or_internal()?.rows_affected() == 0 {
        let full = format!(
            "The player is offline, and {MAX_GIFTS} gives are waiting already. Cancel some."
        );
        return Err(ErrorCode::TooLarge.because(full));
    }
    Ok(Reply { outcome: Outcome::Stored, ..reply })
}

async fn all(db: &SqlitePool) -> Result<Vec<Gift>> {
    type Row = (i64, String, String, String, String, i64);
    let rows =
        sqlx::query_as("SELECT id, player, stack, giver, state, created_at FROM gifts ORDER BY id");
    let rows: Vec<Row> = rows.fetch_all(db).await.or_internal()?;
    let gift = |(id, player, stack, giver, state, created_at): Row| {
        let (stack, state) = (serde_json::from_str(&stack).or_internal()?, state.parse()?);
        Ok(Gift { id: GiftId(id), player, stack, giver, state, created_at: UnixTime(created_at) })
    };
    rows.into_iter().map(gift).collect()
}

/// Moves a gift on, and tells whether it was still in the state `from`.
async fn advance(db: &SqlitePool, GiftId(id): GiftId, from: Outcome, to: Outcome) -> Result<bool> {
    let update = sqlx::query("UPDATE gifts SET state = ? WHERE id = ? AND state = ?")
        .bind(to.as_str())
        .bind(id)
        .bind(from.as_str());
    Ok(update.execute(db).await.or_internal()?.rows_affected() == 1)
}

async fn remove(db: &SqlitePool, GiftId(id): GiftId) -> Result<bool> {
    let delete = sqlx::query("DELETE FROM gifts WHERE id = ?").bind(id);
    Ok(delete.execute(db).await.or_internal()?.rows_affected() == 1)
}

/// Delivers what is stored for players who are online now.
pub(super) async fn deliver_due(panel: &Panel, online: Option<&OnlinePlayers>) -> Result<()> {
    for gift in all(&panel.db).await?.into_iter().filter(|gift| gift.state == Outcome::Stored) {
        let player: PlayerName = gift.player.parse()?;
        let is_online = match online {
            Some(online) if online.has(player.as_str()) => true,
            Some(online) if online.is_whole() => false,
            _ => panel.game.is_online(&player).await?,
        };
        if is_online {
            panel.run(&Caller::panel(), Deliver(gift, player)).await?;
        }
    }
    Ok(())
}

struct Deliver(Gift, PlayerName);

impl Action for Deliver {
    type Output = Reply;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        let Gift { stack, player, giver, .. } = &self.0;
        Some(("gift.deliver".into(), format!("{stack}, to {player} from {giver}")))
    }

    fn outcome(reply: &Reply) -> (Outcome, Cow<'_, str>) {
        model::RunCommand::outcome(reply)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        let (Self(Gift { id, stack, .. }, player), db) = (self, &permit.panel.db);
        if !advance(db, id, Outcome::Stored, Outcome::Unknown).await? {
            return Err(ErrorCode::NotFound.because("The give has just been cancelled."));
        }
        let sent = permit.send(&PlayerAction::give(player, stack)).await;
        let state = match &sent {
            Ok(reply) if reply::is_offline(&reply.reply) => Outcome::Stored,
            Ok(reply) if reply.outcome == Outcome::Answered => Outcome::Unknown,
            Ok(reply) => reply.outcome,
            Err(error) if error.code == ErrorCode::OutcomeUnknown => Outcome::Unknown,
            Err(error) if error.code == ErrorCode::CommandTooLong => Outcome::Refused,
            // Nothing was sent.
            Err(_) => Outcome::Stored,
        };
        match state {
            Outcome::Done => remove(db, id).await?,
            state => advance(db, id, Outcome::Unknown, state).await?,
        };
        sent
    }
}

/// Lists the gives that have not been delivered.
pub struct ListGifts;

impl Action for ListGifts {
    type Output = Vec<Gift>;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Vec<Gift>> {
        all(&panel.db).await
    }
}

/// Drops a give that has not been delivered.
pub struct CancelGift(pub GiftId);

impl Action for CancelGift {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("gift.cancel".into(), format!("gift {}", self.0.0)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let gone =
            || ErrorCode::NotFound.because("There is no such give. It may have been delivered.");
        remove(&panel.db, self.0).await?.then_some(()).ok_or_else(gone)
    }
}
