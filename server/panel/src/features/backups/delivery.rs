//! Delivers the stacks that are given back, each at most once, and only into a free slot.
//!
//! No command can write a player's data, and `give` holds only what fits into one command. So a stack
//! is assembled in a chest minecart high above its player, and copied from there.

use std::collections::HashSet;
use std::sync::Arc;

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::action::{Action, Audit};
use model::{ErrorCode, Outcome, Permission, Reply, Result, ReturnId};
use sqlx::FromRow;
use uuid::Uuid;
use world::Gear;

use super::Backups;
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;

/// Out of everyone's sight and reach.
const CARRIER_HEIGHT: i32 = 600;

const NO_ROOM: &str = "waits for a free slot";

/// Gives one stack to a player who is online and has room for it.
#[derive(FromRow)]
struct DeliverGear {
    #[sqlx(try_from = "i64")]
    id: ReturnId,
    uuid: String,
    player: String,
    what: String,
    gear: Vec<u8>,
}

impl Action for DeliverGear {
    type Output = (Outcome, String);
    const NAME: &str = "gear.deliver";
    const PERMISSION: Permission = Permission::Administer;

    fn audit(&self) -> Audit {
        Audit::Change(format!("{} to {}", self.what, self.player))
    }

    fn outcome(output: &Self::Output) -> (Outcome, String) {
        output.clone()
    }
}

impl DeliverGear {
    fn parts(&self) -> Result<(Uuid, Gear)> {
        Ok((
            Uuid::try_parse(&self.uuid).or_internal("read a UUID")?,
            Gear::from_bytes(&self.gear).or_internal("read a stored stack")?,
        ))
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Backups>>) {
    handlers.add(Backups::deliver);
}

impl Backups {
    /// One round of the loop that delivers what waits.
    pub(super) async fn deliver_returns(&self, runner: &Runner) -> Result<()> {
        self.game.next_poll().await?;
        let waiting = sqlx::query_as::<_, DeliverGear>(
            "SELECT id, uuid, player, what, gear FROM gear_returns WHERE state = 'stored' AND world_id IN current_world ORDER BY id",
        );
        let mut not_ready = HashSet::new();
        for delivery in waiting.fetch_all(&self.db).await.or_internal("list the returns")? {
            let (player, gear) = delivery.parts()?;
            // Someone on the death screen would lose it when they respawn.
            if not_ready.contains(&player)
                || !reply::is_alive(
                    &self.game.query(Command::query_entity(player, "Health")).await?,
                )
            {
                not_ready.insert(player);
            } else if self.free_slot(player, &gear).await?.is_some() {
                runner.run(&Caller::panel(), delivery).await?;
            } else {
                self.set_return_state(delivery.id, Outcome::Stored, (Outcome::Stored, NO_ROOM))
                    .await?;
                not_ready.insert(player);
            }
        }
        Ok(())
    }

    async fn free_slot(&self, player: Uuid, gear: &Gear) -> Result<Option<(String, Vec<String>)>> {
        'slots: for (slot, taken_if) in gear.slots_to_try() {
            for path in &taken_if {
                if !reply::failed(&self.game.query(Command::test_entity_data(player, path)).await?)
                {
                    continue 'slots;
                }
            }
            return Ok(Some((slot, taken_if)));
        }
        Ok(None)
    }

    async fn deliver(
        self: &Arc<Self>,
        _: &Call,
        delivery: DeliverGear,
    ) -> Result<(Outcome, String)> {
        let ((player, gear), carrier) = (delivery.parts()?, Uuid::from_u128(rand::random()));
        let mut rollbacks = Vec::new();
        for command in Command::remove_carrier(carrier) {
            rollbacks.push(self.game.add_rollback(command).await?);
        }
        let (from, state, detail) = match self.load_carrier(player, carrier, &gear).await? {
            Err(why) => (Outcome::Stored, Outcome::Refused, why),
            Ok(()) => {
                let Some((slot, taken_if)) = self.free_slot(player, &gear).await? else {
                    return Ok((Outcome::Stored, NO_ROOM.into()));
                };
                let unknown = (Outcome::Unknown, "may have been delivered, and is not sent again");
                if !self.set_return_state(delivery.id, Outcome::Stored, unknown).await? {
                    return Err(ErrorCode::NotFound.because("The return has just been cancelled."));
                }
                match self
                    .game
                    .change(Command::copy_into_free_slot(carrier, player, &slot, &taken_if))
                    .await
                {
                    Ok(answer) if reply::replaced_slot(&answer) => {
                        (Outcome::Unknown, Outcome::Done, format!("is in {slot}"))
                    }
                    // The game is silent when the slot has just been taken, or the player has just left.
                    Ok(answer) if answer.trim().is_empty() => {
                        (Outcome::Unknown, Outcome::Stored, NO_ROOM.into())
                    }
                    Ok(answer) => (
                        Outcome::Unknown,
                        Outcome::Unknown,
                        format!("may have been delivered; the game said: {answer}"),
                    ),
                    Err(why) if why.code == ErrorCode::OutcomeUnknown => return Err(why),
                    Err(why) => (Outcome::Unknown, Outcome::Stored, why.message),
                }
            }
        };
        self.set_return_state(delivery.id, from, (state, &detail)).await?;
        drop(rollbacks);
        self.game.run_due_rollbacks().await.map(|()| (state, detail))
    }

    /// The inner error says why the game does not take the stack.
    async fn load_carrier(
        &self,
        player: Uuid,
        carrier: Uuid,
        gear: &Gear,
    ) -> Result<Result<(), String>> {
        let ask = |field| self.game.query(Command::query_entity(player, field));
        let place =
            reply::position(&ask("Pos").await?).zip(reply::dimension(&ask("Dimension").await?));
        let (pos, dimension) =
            place.ok_or_else(|| ErrorCode::Busy.because("The player has just left."))?;
        let commands = match gear.carrying(
            &carrier.to_string(),
            pos.plus([0, CARRIER_HEIGHT, 0]),
            self.game.data_version().await,
        ) {
            Ok(commands) => commands,
            Err(why) => return Ok(Err(why.to_owned())),
        };
        for command in commands {
            let answer = self.game.change(Command::write_data(&dimension, &command)).await?;
            if reply::written(&answer) == Written::No {
                return Ok(Err(format!(
                    "the game said: {}",
                    model::shortened(Reply::or_silence(&answer), 200)
                )));
            }
        }
        // The game silently drops a stack that it does not know.
        let is_there =
            reply::passed(&self.game.query(Command::test_entity_data(carrier, "Items[0]")).await?);
        Ok(is_there
            .then_some(())
            .ok_or_else(|| "the game does not know this item any more".to_owned()))
    }

    /// Says whether the return was still in the state `from`. Only then does it change.
    pub(super) async fn set_return_state(
        &self,
        id: ReturnId,
        from: Outcome,
        (to, detail): (Outcome, &str),
    ) -> Result<bool> {
        let update = sqlx::query(
            "UPDATE gear_returns SET state = ?, detail = ?, delivered_at = unixepoch() WHERE id = ? AND state = ?",
        );
        let update = update.bind(to.as_str()).bind(detail).bind(id.0).bind(from.as_str());
        Ok(update.execute(&self.db).await.or_internal("update a return")?.rows_affected() == 1)
    }
}
