//! Commands about bans, operators and the whitelist. Every name is taken to be some player's.

use std::net::IpAddr;

use serde_json::json;

use super::parser::{Parsed, Parser};
use super::selector::Selector;
use super::{Action, Context, Outcome, action};
use crate::game::{List, Lists};
use crate::text::{Text, text};

const DEFAULT_REASON: &str = "Banned by an operator.";

/// A selector, or else everything up to the next space. It knows no quotes.
enum Who {
    Named(String),
    Selected(Box<Selector>),
}

impl Who {
    fn parse(parser: &mut Parser) -> Parsed<Self> {
        Ok(match parser.next()?.peek() {
            Some('@') => Self::Selected(Box::new(parser.players()?)),
            _ => Self::Named(parser.word().to_owned()),
        })
    }

    /// Of several who are selected, only the first is acted on.
    fn name(&self, context: &Context) -> Outcome<String> {
        match self {
            Self::Named(name) => Ok(name.clone()),
            Self::Selected(selector) => Ok(selector.players(context)?.swap_remove(0)),
        }
    }
}

fn reason(parser: &mut Parser) -> Parsed<String> {
    Ok(parser.optional(Parser::message)?.unwrap_or(DEFAULT_REASON.into()))
}

pub fn ban(parser: &mut Parser) -> Parsed<Action> {
    let (who, reason) = (Who::parse(parser)?, reason(parser)?);
    action(move |context| {
        let name = who.name(context)?;
        let name = context.game.profile(&name).name;
        match context.game.ban(&name, &reason) {
            true => context.announce(text!("commands.ban.success", name, &reason)),
            false => Err(text!("commands.ban.failed")),
        }
    })
}

pub fn ban_ip(parser: &mut Parser) -> Parsed<Action> {
    let (target, reason) = (parser.next()?.unquoted().to_owned(), reason(parser)?);
    action(move |context| {
        let game = &mut *context.game;
        let address = target.parse().ok().or(game.player(&target).map(|it| it.address));
        let address: IpAddr = address.ok_or(text!("commands.banip.invalid"))?;
        let entry = game.lists.ban_entry(json!({ "ip": address.to_string() }), &reason);
        if !game.lists.ip_bans.add(entry) {
            return Err(text!("commands.banip.failed"));
        }
        let affected = game.players().iter().filter(|it| it.address == address);
        let names: Vec<_> = affected.map(|it| it.name.clone()).collect();
        names
            .iter()
            .for_each(|name| game.disconnect(name, &text!("multiplayer.disconnect.ip_banned")));
        context.announce(text!("commands.banip.success", address, &reason))?;
        if names.is_empty() {
            Ok(())
        } else {
            context.announce(text!("commands.banip.info", names.len(), Text::list(names)))
        }
    })
}

pub fn pardon_ip(parser: &mut Parser) -> Parsed<Action> {
    let address = parser.next()?.unquoted().to_owned();
    action(move |context| {
        address.parse::<IpAddr>().map_err(|_| text!("commands.pardonip.invalid"))?;
        match context.game.lists.ip_bans.remove(&address) {
            true => context.announce(text!("commands.pardonip.success", &address)),
            false => Err(text!("commands.pardonip.failed")),
        }
    })
}

type Choice = fn(&mut Lists) -> &mut List;

fn add(
    parser: &mut Parser,
    list: Choice,
    extra: serde_json::Value,
    [success, failure]: [&'static str; 2],
) -> Parsed<Action> {
    let who = Who::parse(parser)?;
    action(move |context| {
        let name = who.name(context)?;
        let profile = context.game.profile(&name);
        match list(&mut context.game.lists).add(profile.entry(extra.clone())) {
            true => context.announce(text!(success, profile.name)),
            false => Err(text!(failure)),
        }
    })
}

fn remove(
    parser: &mut Parser,
    list: Choice,
    [success, failure]: [&'static str; 2],
) -> Parsed<Action> {
    let who = Who::parse(parser)?;
    action(move |context| {
        let name = who.name(context)?;
        let name = context.game.profile(&name).name;
        match list(&mut context.game.lists).remove(&name) {
            true => context.announce(text!(success, name)),
            false => Err(text!(failure)),
        }
    })
}

pub fn pardon(parser: &mut Parser) -> Parsed<Action> {
    remove(parser, |it| &mut it.bans, ["commands.pardon.success", "commands.pardon.failed"])
}

pub fn op(parser: &mut Parser) -> Parsed<Action> {
    let rights = json!({ "level": 4, "bypassesPlayerLimit": false });
    add(parser, |it| &mut it.ops, rights, ["commands.op.success", "commands.op.failed"])
}

pub fn deop(parser: &mut Parser) -> Parsed<Action> {
    remove(parser, |it| &mut it.ops, ["commands.deop.success", "commands.deop.failed"])
}

pub fn whitelist(parser: &mut Parser) -> Parsed<Action> {
    let list: Choice = |it| &mut it.whitelist;
    match parser.keyword()? {
        "add" => add(
            parser,
            list,
            json!({}),
            ["commands.whitelist.add.success", "commands.whitelist.add.failed"],
        ),
        "remove" => remove(
            parser,
            list,
            ["commands.whitelist.remove.success", "commands.whitelist.remove.failed"],
        ),
        "list" => action(|context| {
            let names: Vec<_> = context.game.lists.whitelist.keys().collect();
            context.reply(match names.len() {
                0 => text!("commands.whitelist.none"),
                count => text!("commands.whitelist.list", count, names.join(", ")),
            })
        }),
        _ => Err(parser.unknown_word()),
    }
}
