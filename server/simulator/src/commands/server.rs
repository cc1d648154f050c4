//! Commands about saving and about the whole world.

use super::parser::{Parsed, Parser};
use super::{Action, action, time};
use crate::mode::Version;
use crate::settings::Settings;
use crate::text::text;

pub fn save_all(parser: &mut Parser) -> Parsed<Action> {
    let is_flush = parser.eat_keyword("flush");
    action(move |context| {
        context.reply(text!("commands.save.saving"))?;
        let game = &mut *context.game;
        if is_flush {
            game.stats.flushes += 1;
            context.cost += game.settings.flush_time;
        }
        if game.faults.disk_is_full {
            return Err(text!("commands.save.failed"));
        }
        game.faults.on_flush.iter_mut().for_each(|write| write());
        let saved = if is_flush { game.flush() } else { game.queue_save() };
        saved.map_err(|_| text!("commands.save.failed"))?;
        context.announce(text!("commands.save.success"))
    })
}

pub fn set_saving(is_on: bool) -> Parsed<Action> {
    action(move |context| match (std::mem::replace(&mut context.game.is_saving, is_on), is_on) {
        (true, true) => Err(text!("commands.save.alreadyOn")),
        (false, false) => Err(text!("commands.save.alreadyOff")),
        (_, true) => context.announce(text!("commands.save.enabled")),
        (_, false) => context.announce(text!("commands.save.disabled")),
    })
}

/// Whoever runs the simulator ends it, as a supervisor would see the real process end.
pub fn stop() -> Parsed<Action> {
    action(|context| context.announce(text!("commands.stop.stopping")))
}

pub fn seed() -> Parsed<Action> {
    action(|context| {
        context.reply(text!("commands.seed.success", format!("[{}]", context.game.seed)))
    })
}

/// The weather has no effect, so it is not kept.
pub fn weather(parser: &mut Parser) -> Parsed<Action> {
    let key = match parser.keyword()? {
        "clear" => "commands.weather.set.clear",
        "rain" => "commands.weather.set.rain",
        "thunder" => "commands.weather.set.thunder",
        _ => return Err(parser.unknown_word()),
    };
    parser.optional(|it| time::ticks(it, 1))?;
    action(move |context| context.announce(text!(key)))
}

pub fn difficulty(parser: &mut Parser) -> Parsed<Action> {
    const NAMES: [&str; 4] = ["peaceful", "easy", "normal", "hard"];
    const KEYS: [&str; 4] = [
        "options.difficulty.peaceful",
        "options.difficulty.easy",
        "options.difficulty.normal",
        "options.difficulty.hard",
    ];
    let wanted = NAMES.into_iter().position(|name| parser.eat_keyword(name));
    action(move |context| match wanted {
        None => {
            context.reply(text!("commands.difficulty.query", text!(KEYS[context.game.difficulty])))
        }
        Some(new) if new == context.game.difficulty => {
            Err(text!("commands.difficulty.failure", NAMES[new]))
        }
        Some(new) => {
            context.game.difficulty = new;
            context.announce(text!("commands.difficulty.success", text!(KEYS[new])))
        }
    })
}

/// Only the rules that have an effect here are known.
pub fn gamerule(parser: &mut Parser) -> Parsed<Action> {
    let name = parser.keyword()?.to_owned();
    let rule: fn(&mut Settings) -> &mut i32 = match (&*name, parser.version() >= Version::V26) {
        ("commandModificationBlockLimit", false) | ("max_block_modifications", true) => {
            |it| &mut it.fill_limit
        }
        ("randomTickSpeed", false) | ("random_tick_speed", true) => |it| &mut it.random_tick_speed,
        _ => return Err(parser.unknown_word()),
    };
    let wanted = parser.optional(Parser::integer)?;
    action(move |context| {
        let value = rule(&mut context.game.settings);
        let old = *value;
        *value = wanted.unwrap_or(old);
        match wanted {
            Some(new) => context.announce(text!("commands.gamerule.set", &name, new)),
            None => context.reply(text!("commands.gamerule.query", &name, old)),
        }
    })
}
