mod world;

use std::fmt;
use std::time::Duration;

use model::{BanIp, Error, ErrorCode, PardonIp, PlayerAction, PlayerName, Result, ServerAction};

use crate::give::item_argument;

/// The game reads one packet of at most 1,460 bytes, 14 of which are framing.
const MAX_COMMAND_BYTES: usize = 1446;

/// Long enough for a lagging server, and for `ban` to ask Mojang about a name.
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

/// A save waits for the disk.
const SAVE_TIMEOUT: Duration = Duration::from_secs(120);

/// One console command that fits in an RCON packet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command(String);

impl Command {
    /// A command as someone typed it.
    pub fn typed(text: &str) -> Result<Self> {
        let text = text.trim();
        let text = text.strip_prefix('/').filter(|rest| !rest.starts_with('/')).unwrap_or(text);
        if text.is_empty() {
            return Err(Error::invalid("The command is empty. Try: list"));
        }
        if text.contains(['\0', '\n', '\r']) {
            return Err(Error::invalid(
                "A command is one line, without NUL characters. Send each line by itself.",
            ));
        }
        if text.len() > MAX_COMMAND_BYTES {
            return Err(ErrorCode::CommandTooLong.because(format!(
                "The command is {} bytes long, and RCON carries at most 1,446. It was not sent. \
                 Split it, or put it in a datapack function.",
                text.len()
            )));
        }
        Ok(Self(text.to_owned()))
    }

    /// The command that carries out `action`, on a server whose world has this data version.
    pub fn for_player(action: &PlayerAction, data_version: Option<i32>) -> Result<Self> {
        Self::typed(&action.command(|stack| {
            format!("{} {}", item_argument(stack, data_version), stack.count.get())
        }))
    }

    /// The command that carries out a quick action.
    pub fn for_server(action: &ServerAction) -> Self {
        Self(action.command())
    }

    /// Asks how long ticks take.
    pub fn query_tick() -> Self {
        Self("tick query".to_owned())
    }

    /// Bans an address.
    pub fn ban_ip(ban: &BanIp) -> Self {
        Self(ban.command())
    }

    /// Lifts the ban of an address.
    pub fn pardon_ip(PardonIp { ip }: PardonIp) -> Self {
        Self(format!("pardon-ip {ip}"))
    }

    /// The game's own form of this command, on a server whose plugins have taken its name.
    pub fn with_vanilla_prefix(self) -> Result<Self> {
        Self::typed(&format!("minecraft:{self}"))
    }

    /// Asks how many players are online, where `list` cannot say.
    pub fn count_players() -> Self {
        Self("execute if entity @a".to_owned())
    }

    /// Asks whether one player is online, where `list` cannot say.
    pub fn test_online(player: &PlayerName) -> Self {
        Self(format!("execute if entity {player}"))
    }

    /// Asks for the game tick.
    pub fn query_game_time() -> Self {
        Self("time query gametime".to_owned())
    }

    /// Writes every changed chunk to disk before it replies, and blocks the game meanwhile.
    pub fn flush() -> Self {
        Self("save-all flush".to_owned())
    }

    /// The text that is sent.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// How long the game may take to answer.
    pub(crate) fn timeout(&self) -> Duration {
        if self.0.starts_with("save-all") { SAVE_TIMEOUT } else { USUAL_TIMEOUT }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_in_bytes_and_inclusive() {
        assert!(Command::typed(&"é".repeat(723)).is_ok());
        let error = Command::typed(&format!("a{}", "é".repeat(723))).unwrap_err();
        assert_eq!(error.code, ErrorCode::CommandTooLong);
    }

    #[test]
    fn one_leading_slash_is_removed_once() {
        assert_eq!(Command::typed(" /list\n").unwrap().as_str(), "list");
        // The game removes one too, which would turn WorldEdit's `//wand` into `wand`.
        assert_eq!(Command::typed("//wand").unwrap().as_str(), "//wand");
    }

    #[test]
    fn blank_and_multi_line_commands_are_refused() {
        for text in ["", " / ", "say a\nop Bo", "say a\0b"] {
            assert_eq!(Command::typed(text).unwrap_err().code, ErrorCode::Invalid, "{text:?}");
        }
    }
}
