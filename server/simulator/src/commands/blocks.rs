//! `setblock` and `fill`.

use super::arguments::BlockPredicate;
use super::parser::{Parsed, Parser};
use super::{Action, Context, action};
use crate::geometry::{Area, chunk_of};
use crate::level::BlockInput;
use crate::mode::Version;
use crate::text::text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Replace,
    Destroy,
    Hollow,
    Outline,
    Strict,
}

struct Placement {
    block: BlockInput,
    filter: Option<BlockPredicate>,
    style: Style,
}

/// Reads the block and what follows it. Only `fill` has filters, `hollow` and `outline`.
fn placement(parser: &mut Parser, is_fill: bool) -> Parsed<Placement> {
    let mut placement =
        Placement { block: parser.next()?.block()?, filter: None, style: Style::Replace };
    let is_modern = parser.version() >= Version::V26;
    if parser.eat_keyword("keep") {
        placement.filter = Some(BlockPredicate::Tag(|state| state.is_air()));
        return Ok(placement);
    }
    if parser.eat_keyword("replace") {
        if is_fill {
            placement.filter = parser.optional(Parser::block_predicate)?;
        }
        if !is_fill || !is_modern {
            return Ok(placement);
        }
    }
    if parser.has_more() {
        placement.style = match parser.keyword()? {
            "destroy" => Style::Destroy,
            "hollow" if is_fill => Style::Hollow,
            "outline" if is_fill => Style::Outline,
            "strict" if is_modern => Style::Strict,
            _ => return Err(parser.unknown_word()),
        };
    }
    Ok(placement)
}

impl Placement {
    /// Gives the number of blocks that changed.
    fn apply(&self, context: &mut Context, area: Area) -> usize {
        let air = BlockInput { state: context.game.registry.air, named: Vec::new(), data: None };
        let (is_strict, mut changed) = (self.style == Style::Strict, Vec::new());
        for pos in area.positions() {
            context.cost += context.game.settings.compare_time;
            context.reach(chunk_of(pos));
            let level = context.level();
            let block = match self.style {
                _ if self.filter.as_ref().is_some_and(|it| !it.test(level, pos)) => continue,
                Style::Outline if !area.is_on_surface(pos) => continue,
                Style::Hollow if !area.is_on_surface(pos) => &air,
                _ => &self.block,
            };
            let old = level.at(pos);
            let is_destroyed = self.style == Style::Destroy && level.destroy(pos);
            if level.place(pos, block, is_strict) || is_destroyed {
                changed.push((pos, old));
                context.cost += context.game.settings.change_time;
            }
        }
        for &(pos, old) in changed.iter().filter(|_| !is_strict) {
            context.level().finish_placing(pos, old);
        }
        changed.len()
    }
}

pub fn setblock(parser: &mut Parser) -> Parsed<Action> {
    let (pos, placement) = (parser.next()?.block_pos()?, placement(parser, false)?);
    action(move |context| {
        let pos @ [x, y, z] = pos.loaded_block(context)?;
        match placement.apply(context, Area::between(pos, pos)) {
            0 => Err(text!("commands.setblock.failed")),
            _ => context.announce(text!("commands.setblock.success", x, y, z)),
        }
    })
}

pub fn fill(parser: &mut Parser) -> Parsed<Action> {
    let (a, b) = (parser.next()?.block_pos()?, parser.next()?.block_pos()?);
    let placement = placement(parser, true)?;
    action(move |context| {
        let area = Area::between(a.loaded_block(context)?, b.loaded_block(context)?);
        let limit = context.game.settings.fill_limit;
        if area.volume() > limit.into() {
            return Err(text!("commands.fill.toobig", limit, area.volume()));
        }
        match placement.apply(context, area) {
            0 => Err(text!("commands.fill.failed")),
            count => context.announce(text!("commands.fill.success", count)),
        }
    })
}
