//! Commands. As in the game, all of one is parsed before any of it runs, so each parser gives an
//! [`Action`] to run later.

mod arguments;
mod blocks;
mod data;
mod entities;
mod essentials;
mod execute;
mod forceload;
mod help;
mod lists;
mod parser;
mod players;
mod selector;
mod server;
mod snbt;
mod time;
mod transcript;

use std::collections::BTreeSet;
use std::time::Duration;

pub use self::arguments::{InvalidBlock, parse_state};
use self::parser::{Parsed, Parser, SyntaxError};
use self::selector::Entity;
use crate::game::Game;
use crate::geometry::ChunkPos;
use crate::level::Level;
use crate::mode::{Mode, Version};
use crate::text::{Text, text};

/// The error is the message of a command that has failed.
type Outcome<T = ()> = Result<T, Text>;
type Action = Box<dyn Fn(&mut Context) -> Outcome>;

fn action(run: impl Fn(&mut Context) -> Outcome + 'static) -> Parsed<Action> {
    Ok(Box::new(run))
}

/// Where a command runs, and as whom.
#[derive(Clone)]
struct Source {
    /// An index into the game's levels.
    dimension: usize,
    pos: [f64; 3],
    entity: Option<Entity>,
}

/// A running command.
struct Context<'a> {
    game: &'a mut Game,
    source: Source,
    messages: Vec<Text>,
    /// How long it would have taken the real game so far.
    cost: Duration,
    reached_chunks: BTreeSet<ChunkPos>,
}

impl Context<'_> {
    fn level(&mut self) -> &mut Level {
        &mut self.game.levels[self.source.dimension]
    }

    fn version(&self) -> Version {
        self.game.mode.version()
    }

    /// Loads or generates a chunk that the command is about to use.
    fn reach(&mut self, at: ChunkPos) {
        self.game.levels[self.source.dimension].reach(at, &mut self.reached_chunks);
    }

    fn reply(&mut self, message: Text) -> Outcome {
        self.messages.push(message);
        Ok(())
    }

    /// Replies with news of a change, which operators see too.
    fn announce(&mut self, message: Text) -> Outcome {
        if self.game.settings.broadcast_rcon_to_ops {
            self.game.log(&format!("[Rcon: {}]", message.render(self.game.mode)));
        }
        self.reply(message)
    }
}

/// Runs a command as RCON's sender. Gives the reply, and how long the real game would have taken.
pub fn run(game: &mut Game, typed: &str) -> (String, Duration) {
    let mode = game.mode;
    let mut command = typed.strip_prefix('/').unwrap_or(typed).to_owned();
    if mode == Mode::Paper {
        command = command.split(' ').filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
    }
    let registry = game.registry.clone();
    let mut parser = Parser::new(&command, &registry, mode);
    let parsed = parse(&mut parser).and_then(|action| parser.end().map(|()| action));

    game.update_chunk_tickets();
    let mut context = Context {
        source: Source { dimension: 0, pos: game.spawn.map(f64::from), entity: None },
        cost: game.settings.command_time,
        game,
        messages: Vec::new(),
        reached_chunks: BTreeSet::new(),
    };
    let failure = match &parsed {
        Ok(action) => action(&mut context).err(),
        Err(error) => Some(error.message.clone()),
    };
    let messages: Vec<_> =
        context.messages.iter().chain(&failure).map(|it| it.render(mode)).collect();
    transcript::record(mode, &command, parsed.is_ok(), &messages);
    let place = parsed.err().map(|error| error.place(&command, mode));
    (messages.concat() + &place.unwrap_or_default(), context.cost)
}

/// The reply to a command that the server does not have.
pub fn refusal(command: &str, mode: Mode) -> String {
    let error = SyntaxError::at(0, text!("command.unknown.command"));
    error.message.render(mode) + &error.place(command, mode)
}

fn parse(parser: &mut Parser) -> Parsed<Action> {
    let mut name = parser.command_name()?;
    if parser.mode == Mode::Paper {
        match name.strip_prefix("minecraft:") {
            Some(vanilla) => name = vanilla,
            None if essentials::COMMANDS.contains(&name) => return essentials::parse(name, parser),
            None => {}
        }
    }
    match name {
        "ban" => lists::ban(parser),
        "ban-ip" => lists::ban_ip(parser),
        "clear" => players::clear(parser),
        "data" => data::parse(parser),
        "deop" => lists::deop(parser),
        "difficulty" => server::difficulty(parser),
        "execute" => execute::parse(parser),
        "fill" => blocks::fill(parser),
        "forceload" => forceload::parse(parser),
        "gamemode" => players::gamemode(parser),
        "gamerule" => server::gamerule(parser),
        "give" => players::give(parser),
        "help" => help::parse(parser),
        "item" => entities::item(parser),
        "kill" => entities::kill(parser),
        "summon" => entities::summon(parser),
        "kick" => players::kick(parser),
        "list" => players::list(parser),
        "op" => lists::op(parser),
        "pardon" => lists::pardon(parser),
        "pardon-ip" => lists::pardon_ip(parser),
        "save-all" => server::save_all(parser),
        "save-off" => server::set_saving(false),
        "save-on" => server::set_saving(true),
        "say" => players::say(parser),
        "seed" => server::seed(),
        "setblock" => blocks::setblock(parser),
        "stop" => server::stop(),
        "tell" | "msg" | "w" => players::tell(parser),
        "tick" if parser.mode == Mode::Carpet1_20 => time::carpet_tick(parser),
        "tick" if parser.mode != Mode::V1_20 => time::tick(parser),
        "time" => time::time(parser),
        "tp" | "teleport" => players::teleport(parser),
        "weather" => server::weather(parser),
        "whitelist" => lists::whitelist(parser),
        _ => Err(parser.unknown_word()),
    }
}
