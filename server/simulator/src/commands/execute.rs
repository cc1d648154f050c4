//! `execute`.
//!
//! A condition or an `as` that has something after it forks the command, and the game drops every
//! error from a fork on. `Test failed` is an error too. So a chain of two or more conditions replies
//! `Test passed` or nothing, and a command that fails behind a condition replies nothing.

use std::array;

use super::arguments::Coordinates;
use super::parser::{Parsed, Parser};
use super::{Action, Context, Outcome, action};
use crate::geometry::{Area, Pos, chunk_of};
use crate::text::text;

const MAX_COMPARED_BLOCKS: i64 = 32_768;

enum Verdict {
    Holds(bool),
    /// How many blocks or entities match, if the condition holds.
    Counted(Option<usize>),
}

type Condition = Box<dyn Fn(&mut Context) -> Outcome<Verdict>>;

pub fn parse(parser: &mut Parser) -> Parsed<Action> {
    match parser.keyword()? {
        "run" => super::parse(parser),
        "in" => {
            let (id, rest) = (parser.next()?.id()?, parse(parser)?);
            action(move |context| {
                let index = context.game.dimension_index(&id);
                context.source.dimension = index.ok_or(text!("argument.dimension.invalid", &id))?;
                rest(context)
            })
        }
        "positioned" => {
            let (point, rest) = (parser.next()?.point()?, parse(parser)?);
            action(move |context| {
                context.source.pos = point.point(context);
                rest(context)
            })
        }
        "as" => {
            let (selector, rest) = (parser.next()?.entities()?, parse(parser)?);
            action(move |context| {
                let source = context.source.clone();
                for entity in selector.find(context) {
                    context.source.clone_from(&source);
                    context.source.entity = Some(entity);
                    _ = rest(context);
                }
                Ok(())
            })
        }
        word @ ("if" | "unless") => {
            let (is_wanted, condition) = (word == "if", condition(parser)?);
            if !parser.has_more() {
                return action(move |context| report(condition(context)?, is_wanted, context));
            }
            let rest = parse(parser)?;
            action(move |context| {
                let holds =
                    |verdict| matches!(verdict, Verdict::Holds(true) | Verdict::Counted(Some(_)));
                if condition(context).is_ok_and(|verdict| holds(verdict) == is_wanted) {
                    _ = rest(context);
                }
                Ok(())
            })
        }
        _ => Err(parser.unknown_word()),
    }
}

fn report(verdict: Verdict, is_wanted: bool, context: &mut Context) -> Outcome {
    match (verdict, is_wanted) {
        (Verdict::Counted(Some(count)), true) => {
            context.reply(text!("commands.execute.conditional.pass_count", count))
        }
        (Verdict::Counted(Some(count)), false) => {
            Err(text!("commands.execute.conditional.fail_count", count))
        }
        (Verdict::Holds(true), true) | (Verdict::Holds(false) | Verdict::Counted(None), false) => {
            context.reply(text!("commands.execute.conditional.pass"))
        }
        _ => Err(text!("commands.execute.conditional.fail")),
    }
}

fn condition(parser: &mut Parser) -> Parsed<Condition> {
    Ok(match parser.keyword()? {
        "block" => {
            let (pos, predicate) = (parser.next()?.block_pos()?, parser.next()?.block_predicate()?);
            Box::new(move |context| {
                let pos = pos.loaded_block(context)?;
                context.cost += context.game.settings.compare_time;
                Ok(Verdict::Holds(predicate.test(context.level(), pos)))
            })
        }
        "blocks" => {
            let mut corner = || parser.next()?.block_pos();
            let corners = [corner()?, corner()?, corner()?];
            let skips_air = parser.one_of(&["all", "masked"])? == "masked";
            Box::new(move |context| compare(context, corners, skips_air).map(Verdict::Counted))
        }
        "data" => {
            let count = super::data::count(parser)?;
            Box::new(move |context| {
                Ok(Verdict::Counted(Some(count(context)?).filter(|&it| it > 0)))
            })
        }
        "loaded" => {
            let pos = parser.next()?.block_pos()?;
            Box::new(move |context| {
                let chunk = chunk_of(pos.block(context));
                Ok(Verdict::Holds(context.level().is_ticking(chunk)))
            })
        }
        "entity" => {
            let selector = parser.next()?.entities()?;
            Box::new(move |context| {
                Ok(Verdict::Counted(Some(selector.find(context).len()).filter(|&it| it > 0)))
            })
        }
        _ => return Err(parser.unknown_word()),
    })
}

/// How many blocks were compared, if all are equal. Only the three corners have to be loaded.
fn compare(
    context: &mut Context,
    [a, b, copy]: [Coordinates; 3],
    skips_air: bool,
) -> Outcome<Option<usize>> {
    let area = Area::between(a.loaded_block(context)?, b.loaded_block(context)?);
    let copy = copy.loaded_block(context)?;
    if area.volume() > MAX_COMPARED_BLOCKS {
        return Err(text!("commands.execute.blocks.toobig", MAX_COMPARED_BLOCKS, area.volume()));
    }
    let mut count = 0;
    for pos in area.positions() {
        let other: Pos = array::from_fn(|i| pos[i] - area.min[i] + copy[i]);
        context.cost += context.game.settings.compare_time;
        context.reach(chunk_of(pos));
        let state = context.level().at(pos);
        if skips_air && state == context.game.registry.air {
            continue;
        }
        context.reach(chunk_of(other));
        let level = context.level();
        let has_same_data = || level.block_entity(pos) == level.block_entity(other);
        if state != level.at(other) || state.block.entity.is_some() && !has_same_data() {
            return Ok(None);
        }
        count += 1;
    }
    Ok(Some(count))
}
