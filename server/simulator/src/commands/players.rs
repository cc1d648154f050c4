//! Commands about the players who are online.

use super::arguments::Coordinates;
use super::parser::{Parsed, Parser, SyntaxError};
use super::selector::Selector;
use super::{Action, Context, Outcome, action};
use crate::game::{MAX_PLAYERS, Player};
use crate::inventory::Stack;
use crate::text::{Text, text};

const INVENTORY_SLOTS: i8 = 36;
const MAX_GIVEN_STACKS: i32 = 100;

/// Runs `change` on each selected player, and gives the name of the only one or else their number.
fn for_each(
    context: &mut Context,
    targets: &Selector,
    mut change: impl FnMut(&mut Player),
) -> Outcome<Result<String, usize>> {
    let names = targets.players(context)?;
    context.game.players.iter_mut().filter(|it| names.contains(&it.name)).for_each(&mut change);
    Ok(<[String; 1]>::try_from(names).map(|[name]| name).map_err(|names| names.len()))
}

/// A message in its form for one player or for several.
fn by_number(
    who: &Result<String, usize>,
    [one, several]: [&'static str; 2],
) -> (&'static str, Text) {
    match who {
        Ok(name) => (one, name.into()),
        Err(count) => (several, count.into()),
    }
}

pub fn list(parser: &mut Parser) -> Parsed<Action> {
    let with_uuids = parser.eat_keyword("uuids");
    action(move |context| {
        let players = context.game.players();
        let entries = Text::list(players.iter().map(|player| match with_uuids {
            true => text!("commands.list.nameAndId", &player.name, player.uuid),
            false => Text::from(&player.name),
        }));
        context.reply(text!("commands.list.players", players.len(), MAX_PLAYERS, entries))
    })
}

pub fn say(parser: &mut Parser) -> Parsed<Action> {
    let message = parser.next()?.message()?;
    action(move |context| {
        context.game.log(&format!("[Not Secure] [Rcon] {message}"));
        Ok(())
    })
}

pub fn tell(parser: &mut Parser) -> Parsed<Action> {
    let (targets, message) = (parser.next()?.players()?, parser.next()?.message()?);
    action(move |context| {
        let mut names = targets.players(context)?.into_iter();
        names.try_for_each(|name| {
            context.reply(text!("commands.message.display.outgoing", name, &message))
        })
    })
}

pub fn kick(parser: &mut Parser) -> Parsed<Action> {
    let (targets, reason) = (parser.next()?.players()?, parser.optional(Parser::message)?);
    let reason = reason.map_or(text!("multiplayer.disconnect.kicked"), Text::from);
    action(move |context| {
        targets.players(context)?.into_iter().try_for_each(|name| {
            context.game.disconnect(&name, &reason);
            context.announce(text!("commands.kick.success", name, reason.clone()))
        })
    })
}

pub fn gamemode(parser: &mut Parser) -> Parsed<Action> {
    let name = parser.next()?.unquoted();
    let (number, key) = match name {
        "survival" => (0, "gameMode.survival"),
        "creative" => (1, "gameMode.creative"),
        "adventure" => (2, "gameMode.adventure"),
        "spectator" => (3, "gameMode.spectator"),
        _ => return Err(SyntaxError::at(parser.cursor, text!("argument.gamemode.invalid", name))),
    };
    let targets = parser.next()?.players()?;
    action(move |context| {
        let mut changed = Vec::new();
        _ = for_each(context, &targets, |player| {
            if std::mem::replace(&mut player.game_mode, number) != number {
                changed.push(player.name.clone());
            }
        })?;
        changed.into_iter().try_for_each(|name| {
            context.announce(text!("commands.gamemode.success.other", name, text!(key)))
        })
    })
}

enum Destination {
    Point(Coordinates),
    Entity(Selector),
}

/// Of other entities than players, only one is moved.
pub fn teleport(parser: &mut Parser) -> Parsed<Action> {
    let targets = parser.next()?.entities()?;
    let destination = match parser.next()?.rest().contains(' ') {
        true => Destination::Point(parser.point()?),
        false => Destination::Entity(parser.entity()?),
    };
    action(move |context| {
        let entity = targets.one(context)?;
        let (place, keys, shown) = match &destination {
            Destination::Point(point) => {
                let pos = point.point(context);
                let keys = [
                    "commands.teleport.success.location.single",
                    "commands.teleport.success.location.multiple",
                ];
                ((context.source.dimension, pos), keys, pos.map(|it| format!("{it:.6}")).into())
            }
            Destination::Entity(selector) => {
                let entity = selector.one(context)?;
                let keys = [
                    "commands.teleport.success.entity.single",
                    "commands.teleport.success.entity.multiple",
                ];
                ((entity.dimension, entity.pos), keys, vec![entity.name])
            }
        };
        if place.1.iter().any(|it| it.abs() >= super::arguments::WORLD_RADIUS.into()) {
            return Err(text!("commands.teleport.invalidPosition"));
        }
        let moved = match context.game.levels[entity.dimension].take_entity(&entity.data) {
            Some(data) => {
                context.game.levels[place.0].add_entity_with(&entity.kind, place.1, data);
                Ok(entity.name)
            }
            None => for_each(context, &targets, |it| (it.dimension, it.pos) = place)?,
        };
        let (key, who) = by_number(&moved, keys);
        context.announce(Text::Translated(
            key,
            [who].into_iter().chain(shown.into_iter().map(Text::from)).collect(),
        ))
    })
}

/// What does not fit in the inventory is lost.
pub fn give(parser: &mut Parser) -> Parsed<Action> {
    let (targets, given) = (parser.next()?.players()?, parser.next()?.item()?);
    let count = parser.optional(|it| it.integer_from(1))?.unwrap_or(1);
    let (name, most) =
        (format!("[{}]", given.item.display_name), given.item.stack_size * MAX_GIVEN_STACKS);
    let stack = Stack { id: given.id, count, details: given.details };
    action(move |context| {
        targets.players(context)?;
        if count > most {
            return context.reply(text!("commands.give.failed.toomanyitems", most, &name));
        }
        let who = for_each(context, &targets, |player| {
            (0..count).for_each(|_| _ = player.inventory.add_one(&stack, INVENTORY_SLOTS));
        })?;
        let (key, who) = by_number(&who, ["commands.give.success.single"; 2]);
        context.announce(text!(key, count, &name, who))
    })
}

pub fn clear(parser: &mut Parser) -> Parsed<Action> {
    let (targets, item) = (parser.next()?.players()?, parser.optional(Parser::item)?);
    let limit = parser.optional(|it| it.integer_from(0))?.unwrap_or(i32::MAX);
    action(move |context| {
        let (mut found, mut removed) = (0, 0);
        let who = for_each(context, &targets, |player| {
            let mut allowance = limit;
            for (slot, stack) in player.inventory.slots.clone() {
                if item.as_ref().is_none_or(|it| it.id == stack.id) {
                    let count = stack.count.min(allowance);
                    player.inventory.remove(slot, count);
                    (allowance, removed, found) =
                        (allowance - count, removed + count, found + stack.count);
                }
            }
        })?;
        if found == 0 {
            let (key, who) = by_number(&who, ["clear.failed.single", "clear.failed.multiple"]);
            return Err(text!(key, who));
        }
        let (keys, count) = match limit {
            0 => (["commands.clear.test.single", "commands.clear.test.multiple"], found),
            _ => (["commands.clear.success.single", "commands.clear.success.multiple"], removed),
        };
        let (key, who) = by_number(&who, keys);
        context.announce(text!(key, count, who))
    })
}
