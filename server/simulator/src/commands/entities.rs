//! `summon`, `kill` and `item`.

use super::parser::{Parsed, Parser, SyntaxError};
use super::selector::title;
use super::{Action, action};
use crate::inventory::Inventory;
use crate::level::uuid_of;
use crate::text::text;

/// Any type is accepted, and its data is kept as it is given.
pub fn summon(parser: &mut Parser) -> Parsed<Action> {
    let (kind, point) = (parser.next()?.id()?, parser.next()?.point()?);
    let data = parser.optional(Parser::nbt_compound)?.unwrap_or_default();
    action(move |context| {
        let pos = point.point(context);
        if uuid_of(&data).is_some_and(|uuid| {
            context.level().loaded_entities().any(|it| uuid_of(it) == Some(uuid))
        }) {
            return Err(text!("commands.summon.failed.uuid"));
        }
        context.level().add_entity_with(&kind, pos, data.clone());
        context.announce(text!("commands.summon.success", title(&kind)))
    })
}

/// Nothing is dropped.
pub fn kill(parser: &mut Parser) -> Parsed<Action> {
    let target = parser.next()?.entity()?;
    action(move |context| {
        let entity = target.one(context)?;
        if context.game.levels[entity.dimension].take_entity(&entity.data).is_none() {
            context.game.kill_player(&entity.name);
        }
        context.announce(text!("commands.kill.success.single", entity.name))
    })
}

/// Whether a slot is in the ender chest, and its number.
fn slot(parser: &mut Parser) -> Parsed<(bool, i8)> {
    let (start, name) = (parser.next()?.cursor, parser.word());
    let numbered = |prefix, count| {
        name.strip_prefix(prefix)?.parse().ok().filter(|it| (0..count).contains(it))
    };
    let worn = [
        ("armor.feet", 100),
        ("armor.legs", 101),
        ("armor.chest", 102),
        ("armor.head", 103),
        ("weapon.offhand", -106),
    ];
    let carried =
        numbered("container.", 54).or(worn.into_iter().find(|it| it.0 == name).map(|it| it.1));
    let found =
        carried.map(|slot| (false, slot)).or(numbered("enderchest.", 27).map(|slot| (true, slot)));
    found.ok_or_else(|| SyntaxError::at(start, text!("slot.unknown", name)))
}

/// Only `item replace entity PLAYER SLOT from entity MINECART SLOT`.
pub fn item(parser: &mut Parser) -> Parsed<Action> {
    parser.one_of(&["replace"])?;
    parser.one_of(&["entity"])?;
    let (target, (is_ender_chest, to)) = (parser.next()?.entity()?, slot(parser)?);
    parser.one_of(&["from"])?;
    parser.one_of(&["entity"])?;
    let (source, (_, from)) = (parser.next()?.entity()?, slot(parser)?);
    action(move |context| {
        let (version, name) = (context.version(), target.one(context)?.name);
        let stack =
            Inventory::read(&source.one(context)?.data, "Items", version).slots.remove(&from);
        let shown = format!("[{}]", title(stack.as_ref().map_or("air", |it| &it.id)));
        let player =
            context.game.player(&name).ok_or(text!("commands.item.target.no_changes", to))?;
        let mut ender_chest = Inventory::read(&player.data, "EnderItems", version);
        let slots =
            if is_ender_chest { &mut ender_chest.slots } else { &mut player.inventory.slots };
        slots.remove(&to);
        slots.extend(stack.map(|stack| (to, stack)));
        ender_chest.write(&mut player.data, "EnderItems");
        context.announce(text!("commands.item.entity.set.success.single", name, shown))
    })
}
