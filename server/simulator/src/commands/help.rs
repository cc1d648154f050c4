//! `help`, for some of the simulator's commands.

use super::parser::{Parsed, Parser};
use super::{Action, action};
use crate::text::text;

/// Each way in which a command can be whole.
const USAGES: &str = "\
    ban <targets>; ban <targets> <reason>; \
    difficulty; difficulty peaceful; difficulty easy; difficulty normal; difficulty hard; \
    forceload add <from>; forceload remove <from>; forceload remove all; forceload query; \
    gamemode <gamemode>; gamemode <gamemode> <target>; \
    gamerule randomTickSpeed; gamerule randomTickSpeed <value>; \
    give <targets> <item>; give <targets> <item> <count>; \
    kick <targets>; kick <targets> <reason>; list; list uuids; op <targets>; pardon <targets>; \
    save-all; save-all flush; save-off; save-on; say <message>; seed; \
    time set day; time set noon; time set night; time set midnight; time set <time>; \
    time add <time>; time query daytime; time query gametime; time query day; \
    weather clear; weather rain; weather thunder; \
    whitelist list; whitelist add <targets>; whitelist remove <targets>";

/// What can follow `words`, and whether they are a whole command already.
fn next_words(words: &[&str]) -> Option<(Vec<&'static str>, bool)> {
    let usages = USAGES.split("; ").map(|usage| usage.split(' ').collect::<Vec<_>>());
    let fits = |usage: &Vec<&str>| {
        usage.len() >= words.len()
            && usage.iter().zip(words).all(|(a, b)| a == b || a.starts_with('<'))
    };
    let next: Vec<_> = usages.filter(fits).map(|usage| usage.get(words.len()).copied()).collect();
    let mut distinct: Vec<_> = next.iter().flatten().copied().collect();
    distinct.dedup();
    (!next.is_empty()).then_some((distinct, next.contains(&None)))
}

/// One line for each word that can follow, with a summary of what can follow that.
pub fn parse(parser: &mut Parser) -> Parsed<Action> {
    let typed = parser.take_while(|_| true).trim().to_owned();
    action(move |context| {
        let words: Vec<_> = typed.split_whitespace().collect();
        let (choices, is_whole) = next_words(&words).ok_or(text!("commands.help.failed"))?;
        let start: String = words.iter().flat_map(|word| [word, " "]).collect();
        choices.into_iter().try_for_each(|choice| {
            let (after, is_optional) =
                next_words(&[&words[..], &[choice]].concat()).unwrap_or_default();
            let usage = match (after.join("|"), after.len()) {
                _ if is_whole => format!("[{choice}]"),
                (_, 0) => choice.to_owned(),
                (after, _) if is_optional => format!("{choice} [{after}]"),
                (after, 1) => format!("{choice} {after}"),
                (after, _) => format!("{choice} ({after})"),
            };
            context.reply(format!("/{start}{usage}").into())
        })
    })
}
