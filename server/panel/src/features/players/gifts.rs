//! Gives to players who are offline. Each is delivered at most once.

use minecraft::reply;
use model::action::{Action, Audit};
use model::{
    CancelGift, ErrorCode, Gift, GiftId, ListGifts, Outcome, Permission, PlayerAction, Reply,
    Result, Stack, UnixTime,
};
use sqlx::FromRow;
use sqlx::types::Json;

use super::Players;
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;

const MAX_GIFTS: i64 = 1000;

#[derive(FromRow)]
struct GiftRow {
    #[sqlx(try_from = "i64")]
    id: GiftId,
    player: String,
    #[sqlx(json)]
    stack: Stack,
    giver: String,
    #[sqlx(try_from = "String")]
    state: Outcome,
    created_at: i64,
}

/// Sends a stored give to a player who has come online.
struct DeliverGift(Gift);

impl Action for DeliverGift {
    type Output = Reply;
    const NAME: &str = "gift.deliver";
    const PERMISSION: Permission = Permission::Administer;

    fn audit(&self) -> Audit {
        let Gift { stack, player, giver, .. } = &self.0;
        Audit::Change(format!("{stack}, to {player} from {giver}"))
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Players>) {
    handlers.add(Players::list_gifts);
    handlers.add(Players::cancel_gift);
    handlers.add(Players::deliver_gift);
}

impl Players {
    /// Gives now, or stores the give if the game has no such player online.
    pub(super) async fn give(
        &self,
        call: &Call,
        action: &PlayerAction,
        stack: &Stack,
    ) -> Result<Reply> {
        let reply = self.send(call, action).await?;
        if !reply::is_offline(&reply.reply) {
            return Ok(reply);
        }
        self.game.check_world().await?;
        let store = sqlx::query(
            "INSERT INTO gifts (player, stack, giver, world_id) SELECT ?, ?, ?, id FROM current_world
             WHERE (SELECT count(*) FROM gifts WHERE world_id IN current_world) < ?",
        );
        let store =
            store.bind(action.player.as_str()).bind(Json(stack)).bind(call.caller.to_string());
        if store
            .bind(MAX_GIFTS)
            .execute(&self.db)
            .await
            .or_internal("store a give")?
            .rows_affected()
            == 0
        {
            let full = format!(
                "The player is offline, and {MAX_GIFTS} gives are waiting already. Cancel some."
            );
            return Err(ErrorCode::TooLarge.because(full));
        }
        Ok(Reply { outcome: Outcome::Stored, ..reply })
    }

    pub(super) async fn gifts(&self) -> Result<Vec<Gift>> {
        let rows =
            sqlx::query_as("SELECT * FROM gifts WHERE world_id IN current_world ORDER BY id");
        let gift = |GiftRow { id, player, stack, giver, state, created_at }| Gift {
            id,
            player,
            stack,
            giver,
            state,
            created_at: UnixTime(created_at),
        };
        Ok(rows
            .fetch_all(&self.db)
            .await
            .or_internal("list the stored gives")?
            .into_iter()
            .map(gift)
            .collect())
    }

    /// One round of the loop that delivers what is stored for players who are online.
    pub(super) async fn deliver_gifts(&self, runner: &Runner) -> Result<()> {
        self.game.next_poll().await?;
        let online = self.game.last_online();
        for gift in self.gifts().await?.into_iter().filter(|gift| gift.state == Outcome::Stored) {
            let is_online = match &online {
                Ok(online) if online.has(&gift.player) => true,
                Ok(online) if online.is_whole() => false,
                _ => self.game.is_online(&gift.player.parse()?).await?,
            };
            if is_online {
                runner.run(&Caller::panel(), DeliverGift(gift)).await?;
            }
        }
        Ok(())
    }

    async fn list_gifts(&self, _: &Call, _: ListGifts) -> Result<Vec<Gift>> {
        self.gifts().await
    }

    async fn cancel_gift(&self, _: &Call, CancelGift { id }: CancelGift) -> Result<()> {
        let gone =
            || ErrorCode::NotFound.because("There is no such give. It may have been delivered.");
        self.remove_gift(id).await?.then_some(()).ok_or_else(gone)
    }

    async fn deliver_gift(&self, call: &Call, DeliverGift(gift): DeliverGift) -> Result<Reply> {
        let give = PlayerAction::give(gift.player.parse()?, gift.stack);
        if !self.set_gift_state(gift.id, Outcome::Stored, Outcome::Unknown).await? {
            return Err(ErrorCode::NotFound.because("The give has just been cancelled."));
        }
        let sent = self.send(call, &give).await;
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
            Outcome::Done => self.remove_gift(gift.id).await?,
            state => self.set_gift_state(gift.id, Outcome::Unknown, state).await?,
        };
        sent
    }

    /// Says whether the gift was still in the state `from`. Only then does it change.
    async fn set_gift_state(&self, id: GiftId, from: Outcome, to: Outcome) -> Result<bool> {
        let update = sqlx::query("UPDATE gifts SET state = ? WHERE id = ? AND state = ?");
        let update = update.bind(to.as_str()).bind(id.0).bind(from.as_str());
        Ok(update.execute(&self.db).await.or_internal("update a stored give")?.rows_affected() == 1)
    }

    async fn remove_gift(&self, id: GiftId) -> Result<bool> {
        let delete = sqlx::query("DELETE FROM gifts WHERE id = ?").bind(id.0);
        Ok(delete.execute(&self.db).await.or_internal("delete a stored give")?.rows_affected() == 1)
    }
}
