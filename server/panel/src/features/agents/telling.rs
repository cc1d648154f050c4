//! An agent's messages to players.

use std::collections::HashMap;

use minecraft::{Command, reply};
use model::{
    Error, ErrorCode, Outcome, PlayerAction, PlayerVerb, Result, TellPlayer, quoted, shortened,
};
use parking_lot::Mutex;

use super::Agents;
use crate::core::call::Call;
use crate::core::throttle::Throttle;

/// With its sender, a message fits the game's limit of 256.
const MAX_CHARS: usize = 200;
const MAX_SENDER_CHARS: usize = 48;

/// One for each token or account that has sent a message.
#[derive(Default)]
pub struct MessageLimits(Mutex<HashMap<String, Throttle<5, 10>>>);

impl Agents {
    pub(super) async fn tell_player(
        &self,
        call: &Call,
        TellPlayer { player, text }: TellPlayer,
    ) -> Result<String> {
        let text = text.trim();
        if !(1..=MAX_CHARS).contains(&text.chars().count())
            || text.contains(|it: char| it.is_control() || it == '§')
        {
            return Err(Error::invalid(
                "The text must be one line of 1 to 200 characters, without §.",
            ));
        }
        if !self.game.is_online(&player).await? {
            return Err(ErrorCode::NotFound
                .because(format!("{player} is not online. list_players says who is.")));
        }
        let allowed = self.message_limits.0.lock().entry(call.caller.owner()).or_default().take();
        allowed.map_err(|_| {
            ErrorCode::Busy.because(
                "Nothing was sent. After five messages, you can send one every 10 seconds.",
            )
        })?;
        let message = PlayerAction::message(
            player.clone(),
            format!("[{}] {text}", shortened(&call.caller.to_string(), MAX_SENDER_CHARS))
                .parse()?,
        );
        let answer = self.game.query(Command::for_player(&message, None)?).await?;
        // Paper sends a message later, and so may not answer.
        match reply::player_outcome(PlayerVerb::Message, &answer) {
            Outcome::Done => Ok(format!("{player} has been told.")),
            _ if answer.is_empty() => {
                Ok("The message has been sent, and the game has not confirmed it.".to_owned())
            }
            _ => Err(ErrorCode::UnexpectedReply
                .because(format!("The game answered the message with {}.", quoted(&answer)))),
        }
    }
}
