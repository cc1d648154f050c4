mod entities;
mod world;

use std::fmt;
use std::time::Duration;

use model::{BanIp, Error, ErrorCode, PardonIp, PlayerAction, PlayerName, Result, ServerAction};

use crate::give::item_argument;

/// The game reads one packet of at most 1,460 bytes, 14 of which are framing.
const MAX_COMMAND_BYTES: usize = 1446;

/// Long enough for a lagging server, and for `ban` to ask Mojang about a name.
pub(crate) const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

/// A save waits for the disk.
const SAVE_TIMEOUT: Duration = Duration::from_secs(120);

/// One console command that fits in an RCON packet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    text: String,
    /// A person or an agent wrote it, and not the panel.
    is_typed: bool,
}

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
        check_length(text)?;
        Ok(Self { text: text.to_owned(), is_typed: true })
    }

    /// One of the panel's own commands, from its text as [`as_str`](Self::as_str) gave it.
    pub fn stored(text: &str) -> Result<Self> {
        Ok(Self { is_typed: false, ..Self::typed(text)? })
    }

    fn own(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_typed: false }
    }

    /// The command that carries out `action`, on a server whose world has this data version.
    pub fn for_player(action: &PlayerAction, data_version: Option<i32>) -> Result<Self> {
        Self::stored(&action.command(|stack| {
            format!("{} {}", item_argument(stack, data_version), stack.count.get())
        }))
    }

    /// The command that carries out a quick action.
    pub fn for_server(action: &ServerAction) -> Self {
        Self::own(action.command())
    }

    /// Asks how long ticks take.
    pub fn query_tick() -> Self {
        Self::own("tick query")
    }

    /// Bans an address.
    pub fn ban_ip(ban: &BanIp) -> Self {
        Self::own(ban.command())
    }

    /// Lifts the ban of an address.
    pub fn pardon_ip(PardonIp { ip }: PardonIp) -> Self {
        Self::own(format!("pardon-ip {ip}"))
    }

    /// Asks who is online.
    pub fn list_players(with_uuids: bool) -> Self {
        Self::own(if with_uuids { "list uuids" } else { "list" })
    }

    /// Asks what can follow these words of a command. Without any, it lists the commands.
    pub fn help(words: &str) -> Self {
        Self::own(format!("help {words}").trim_end())
    }

    /// Asks how many players are online, where `list` cannot say.
    pub fn count_players() -> Self {
        Self::own("execute if entity @a")
    }

    /// Asks whether one player is online, where `list` cannot say.
    pub fn test_online(player: &PlayerName) -> Self {
        Self::own(format!("execute if entity {}", player.as_entity()))
    }

    /// Asks for the game tick.
    pub fn query_game_time() -> Self {
        Self::own("time query gametime")
    }

    /// Writes every changed chunk to disk before it replies, and blocks the game meanwhile.
    pub fn flush() -> Self {
        Self::own("save-all flush")
    }

    /// Lets the game save chunks by itself, or stops that.
    pub fn set_saving(is_on: bool) -> Self {
        Self::own(if is_on { "save-on" } else { "save-off" })
    }

    /// Its text, before a server's [`Dialect`](crate::Dialect) is applied.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.is_typed
    }

    /// How long the game may take to answer.
    pub(crate) fn timeout(&self) -> Duration {
        if self.text.starts_with("save-all") { SAVE_TIMEOUT } else { USUAL_TIMEOUT }
    }
}

pub(crate) fn check_length(text: &str) -> Result<()> {
    if text.len() <= MAX_COMMAND_BYTES {
        return Ok(());
    }
    Err(ErrorCode::CommandTooLong.because(format!(
        "The command is {} bytes long, and RCON carries at most 1,446. It was not sent. Split it, \
         or put it in a datapack function.",
        text.len()
    )))
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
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
