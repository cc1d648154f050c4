//! How one server wants its commands written, and which it has.

use std::borrow::Cow;
use std::fmt;

use crate::{Command, reply};

const VANILLA_PREFIX: &str = "minecraft:";

/// Only a Bukkit server knows this command. No server logs it.
pub(crate) const FIRST_QUESTION: &str = "minecraft:list";

/// What the link has learned of the server, once for each connection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Dialect {
    /// It is Paper, Spigot or one of their kind. A plugin may have taken any command's name, and
    /// the game's own is then under `minecraft:`.
    pub is_bukkit: bool,
    /// The command after `execute … run` can be a plugin's too, as on Paper since 1.20.6.
    has_plugins_after_run: bool,
    /// It has `save-all`, which Folia lacks.
    pub can_save: bool,
    /// It has the game's own `tick`. Before 1.20.3 there is none, or Carpet's, which differs.
    pub can_step: bool,
}

/// Sends one command as it is written, and gives the reply.
pub(crate) trait Ask {
    fn ask(&mut self, text: &str) -> impl Future<Output = std::io::Result<String>> + Send;
}

impl Dialect {
    /// Asks three or four questions. None changes anything or reaches a plugin, so none is logged.
    pub(crate) async fn learn(server: &mut impl Ask) -> std::io::Result<Self> {
        let is_list = |reply: String| reply::OnlinePlayers::parse(&reply).is_some();
        let is_bukkit = is_list(server.ask(FIRST_QUESTION).await?);
        let has_plugins_after_run =
            is_bukkit && is_list(server.ask("minecraft:execute run minecraft:list").await?);
        let known = Self { is_bukkit, has_plugins_after_run, ..Self::default() };
        let help = server.ask(&known.spell(&Command::help("save-all"))).await?;
        let tick = server.ask(&known.spell(&Command::query_tick())).await?;
        Ok(Self {
            can_save: !reply::has_no_help(&help),
            can_step: reply::tick_state(&tick).is_some(),
            ..known
        })
    }

    /// The text that makes this server run the game's own form of `command`. What a person has
    /// typed stays as it is, since they may well mean a plugin's.
    pub fn spell(self, command: &Command) -> Cow<'_, str> {
        let text = command.as_str();
        if !self.is_bukkit || command.is_typed() {
            return text.into();
        }
        // No text of a player's comes before the `run` of one of the panel's commands.
        match text.split_once(" run ").filter(|_| text.starts_with("execute ")) {
            Some((start, rest)) if self.has_plugins_after_run => {
                format!("{VANILLA_PREFIX}{start} run {VANILLA_PREFIX}{rest}").into()
            }
            _ => format!("{VANILLA_PREFIX}{text}").into(),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.is_bukkit {
            true => "Paper or one of its kind, so the panel's commands bypass its plugins.",
            false => "Vanilla, Fabric, Forge or one of their kind.",
        })?;
        if !self.can_save {
            f.write_str(" It has no save-all, so its files can be minutes old.")?;
        }
        if !self.can_step {
            f.write_str(
                " It lacks the game's own tick command, so it has no stepping or tick time.",
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use model::{BlockPos, DimensionId};

    use super::*;

    const OLD_PAPER: Dialect =
        Dialect { is_bukkit: true, has_plugins_after_run: false, can_save: true, can_step: true };

    #[test]
    fn the_command_after_run_is_prefixed_only_where_plugins_reach_it() {
        let command =
            Command::query_block_data(&DimensionId::overworld(), BlockPos { x: 1, y: 2, z: 3 });
        let paper = Dialect { has_plugins_after_run: true, ..OLD_PAPER };
        assert_eq!(
            [Dialect::default(), OLD_PAPER, paper].map(|it| it.spell(&command)),
            [
                "execute in minecraft:overworld run data get block 1 2 3",
                "minecraft:execute in minecraft:overworld run data get block 1 2 3",
                "minecraft:execute in minecraft:overworld run minecraft:data get block 1 2 3",
            ]
        );
    }

    #[test]
    fn a_typed_command_is_left_to_the_plugins() {
        assert_eq!(OLD_PAPER.spell(&Command::typed("home").unwrap()), "home");
    }
}
