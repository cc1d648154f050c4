//! The commands that EssentialsX takes over. None of them does what the game's own would.

use super::parser::{Parsed, Parser};
use super::{Action, action};
use crate::game::MAX_PLAYERS;

pub const COMMANDS: [&str; 5] = ["give", "list", "time", "tp", "weather"];

pub fn parse(name: &str, parser: &mut Parser) -> Parsed<Action> {
    let (name, arguments) = (name.to_owned(), parser.take_while(|_| true).to_owned());
    action(move |context| {
        let game = &mut *context.game;
        game.stats.plugin_commands += 1;
        game.log(&format!("Rcon issued server command: /{name}{arguments}"));
        let is_online =
            arguments.split_whitespace().next().is_some_and(|it| game.player(it).is_some());
        let reply = match &*name {
            "list" => {
                let count = game.players().len();
                format!(
                    "§6There are §c{count}§6 out of maximum §c{MAX_PLAYERS}§6 players online.\n"
                )
            }
            "give" | "tp" if !is_online => "§cError: §4Player not found.\n".to_owned(),
            _ => format!("§6Usage(s):\n§f/{name}\n"),
        };
        context.reply(reply.into())
    })
}
