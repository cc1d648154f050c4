//! `time` and `tick`.

use std::time::Duration;

use super::parser::{Parsed, Parser, SyntaxError};
use super::{Action, Context, Outcome, action};
use crate::game::TICK;
use crate::mode::{OVERWORLD, Version};
use crate::text::text;

const DAY: i64 = 24_000;
const TIMES_OF_DAY: [(&str, i64); 4] =
    [("day", 1000), ("noon", 6000), ("night", 13_000), ("midnight", 18_000)];

/// A number of ticks, seconds or days, in ticks.
pub fn ticks(parser: &mut Parser, least: i64) -> Parsed<i64> {
    let (start, number) = (parser.cursor, parser.decimal()?);
    let unit = match parser.unquoted() {
        "" | "t" => 1,
        "s" => 20,
        "d" => DAY,
        _ => return Err(parser.error(text!("argument.time.invalid_unit"))),
    };
    match (number * unit as f64).round() as i32 as i64 {
        ticks if ticks < least => {
            Err(SyntaxError::at(start, text!("argument.time.tick_count_too_low", least, ticks)))
        }
        ticks => Ok(ticks),
    }
}

pub fn time(parser: &mut Parser) -> Parsed<Action> {
    let is_modern = parser.version() >= Version::V26;
    if parser.one_of(&["query", "set"])? == "set" {
        let named = TIMES_OF_DAY.into_iter().find(|(name, _)| parser.eat_keyword(name));
        let time = named.map_or_else(|| ticks(parser.next()?, 0), |(_, time)| Ok(time))?;
        return action(move |context| {
            context.game.clock.day_time = time;
            context.announce(match named {
                _ if !is_modern => text!("commands.time.set", time),
                Some((name, _)) => {
                    text!("commands.time.set.time_marker", OVERWORLD, format!("minecraft:{name}"))
                }
                None => text!("commands.time.set.absolute", OVERWORLD, time),
            })
        });
    }
    let what = parser.one_of(if is_modern {
        &["gametime", "time"]
    } else {
        &["gametime", "daytime", "day"]
    })?;
    action(move |context| {
        let clock = &context.game.clock;
        context.reply(match what {
            "gametime" if is_modern => text!("commands.time.query.gametime", clock.game_time),
            "gametime" => text!("commands.time.query", clock.game_time),
            "time" => text!("commands.time.query.absolute", OVERWORLD, clock.day_time),
            "daytime" => text!("commands.time.query", clock.day_time % DAY),
            _ => text!("commands.time.query", clock.day_time / DAY),
        })
    })
}

pub fn tick(parser: &mut Parser) -> Parsed<Action> {
    match parser.keyword()? {
        "query" => action(query),
        verb @ ("freeze" | "unfreeze") => {
            let is_frozen = verb == "freeze";
            action(move |context| {
                (context.game.clock.is_frozen, context.game.clock.steps_left) = (is_frozen, 0);
                context.announce(text!(if is_frozen {
                    "commands.tick.status.frozen"
                } else {
                    "commands.tick.status.running"
                }))
            })
        }
        "step" if parser.eat_keyword("stop") => {
            action(|context| match std::mem::take(&mut context.game.clock.steps_left) {
                0 => context.reply(text!("commands.tick.step.stop.fail")),
                _ => context.announce(text!("commands.tick.step.stop.success")),
            })
        }
        "step" => {
            let count = parser.optional(|it| ticks(it, 1))?.unwrap_or(1);
            action(move |context| {
                if !context.game.clock.is_frozen {
                    return context.reply(text!("commands.tick.step.fail"));
                }
                context.game.clock.steps_left = count;
                context.announce(text!("commands.tick.step.success", count))
            })
        }
        _ => Err(parser.unknown_word()),
    }
}

fn query(context: &mut Context) -> Outcome {
    let mut times = Vec::from(context.game.stats.tick_times.clone());
    times.sort();
    let average = times.iter().sum::<Duration>() / times.len().max(1) as u32;
    let millis = |time: Duration| format!("{:.1}", time.as_secs_f64() * 1000.0);
    let [p50, p95, p99] = [50, 95, 99]
        .map(|it| millis(times.get(times.len() * it / 100).copied().unwrap_or_default()));
    context.reply(text!(match context.game.clock.is_frozen {
        true => "commands.tick.status.frozen",
        false if average > TICK => "commands.tick.status.lagging",
        false => "commands.tick.status.running",
    }))?;
    let rate = format!("{:.1}", 1.0 / TICK.as_secs_f64());
    context.reply(text!(
        "commands.tick.query.rate.running",
        rate,
        millis(average),
        millis(TICK)
    ))?;
    context.reply(text!("commands.tick.query.percentiles", p50, p95, p99, times.len()))
}

/// Before 1.20.3, Carpet has a `tick freeze` that toggles, and no `query` or `unfreeze`.
pub fn carpet_tick(parser: &mut Parser) -> Parsed<Action> {
    parser.one_of(&["freeze"])?;
    action(|context| {
        context.game.clock.is_frozen ^= true;
        context.reply(
            if context.game.clock.is_frozen { "Game is frozen" } else { "Game runs normally" }
                .into(),
        )
    })
}
