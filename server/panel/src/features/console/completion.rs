//! Tab completion for the console. RCON offers none, so it comes from the game's `help`, and
//! where that says nothing, from a description of the common commands.

use std::collections::BTreeSet;
use std::time::Duration;

use minecraft::{Command, next_in_help};
use model::{CompleteCommand, Completions, Result};
use tokio::time::timeout;

use super::ConsoleFeature;
use crate::core::call::Call;
use crate::core::registry::Handlers;

const MAX_CANDIDATES: usize = 30;

/// A key must not wait long for a lagging game.
const HELP_TIMEOUT: Duration = Duration::from_secs(1);

/// Each command, then what each of its arguments can be: `PLAYER`, `ITEM`, or words split by `|`.
/// Any argument that is not described is taken to be a player.
const COMMANDS: &str = "advancement grant|revoke; attribute; ban; ban-ip; banlist ips|players; \
    bossbar add|get|list|remove|set; clear PLAYER ITEM; clone; damage; data get|merge|modify|remove \
    block|entity|storage; datapack disable|enable|list; defaultgamemode \
    adventure|creative|spectator|survival; deop; difficulty easy|hard|normal|peaceful; effect \
    clear|give; enchant; execute as|at|if|in|positioned|run|store|unless; experience add|query|set; \
    fill; fillbiome; forceload add|query|remove; function; gamemode \
    adventure|creative|spectator|survival; gamerule; give PLAYER ITEM; help; item modify|replace; \
    kick; kill; list uuids; locate biome|poi|structure; loot; me; msg; op; pardon; pardon-ip; \
    particle; place; playsound; recipe give|take; reload; ride; save-all flush; save-off; save-on; \
    say; schedule; scoreboard objectives|players; seed; setblock; setidletimeout; setworldspawn; \
    spawnpoint; spectate; spreadplayers; stop; stopsound; summon; tag; team \
    add|empty|join|leave|list|modify|remove; teleport; tell; tellraw; tick \
    freeze|query|rate|sprint|step|unfreeze; time add|query|set day|midnight|night|noon; title; tp; \
    weather clear|rain|thunder; whitelist add|list|off|on|reload|remove; worldborder \
    add|center|damage|get|set|warning; xp add|query|set";

#[derive(Debug, PartialEq, Eq)]
enum Expected {
    Words(Vec<&'static str>),
    Player,
    Item,
}

/// The words of `typed`. What follows `execute … run` is a command of its own.
fn last_command(typed: &str) -> Vec<&str> {
    let typed = typed.rsplit_once(" run ").map_or(typed, |(_, command)| command);
    typed.trim_start_matches('/').split_whitespace().collect()
}

/// What can follow the words in `typed`.
fn expected(typed: &str) -> Expected {
    let words = last_command(typed);
    let mut commands = COMMANDS.split("; ").map(|command| command.split(' ').collect::<Vec<_>>());
    let Some(name) = words.first() else {
        return Expected::Words(commands.map(|it| it[0]).collect());
    };
    match commands.find(|it| it[0] == *name).and_then(|it| it.get(words.len()).copied()) {
        None | Some("PLAYER") => Expected::Player,
        Some("ITEM") => Expected::Item,
        Some(choices) => Expected::Words(choices.split('|').collect()),
    }
}

fn complete<'a>(before: &str, word: &str, choices: impl Iterator<Item = &'a str>) -> Completions {
    let starts = |text: &str, start: &str| {
        text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
    };
    let fitting: Vec<_> = choices.filter(|choice| starts(choice, word)).collect();
    let (word, candidates) = match fitting[..] {
        [] => (word.to_owned(), Vec::new()),
        [only] => (format!("{only} "), Vec::new()),
        [first, ..] => {
            let prefixes = (word.len()..=first.len()).filter_map(|end| first.get(..end));
            let shared =
                prefixes.take_while(|start| fitting.iter().all(|it| starts(it, start))).last();
            let candidates = fitting.iter().take(MAX_CANDIDATES).map(|&it| it.to_owned());
            (shared.unwrap_or(word).to_owned(), candidates.collect())
        }
    };
    Completions { line: format!("{before}{word}"), candidates }
}

pub(super) fn register(handlers: &mut Handlers<'_, ConsoleFeature>) {
    handlers.add(ConsoleFeature::complete_command);
}

impl ConsoleFeature {
    async fn complete_command(
        &self,
        _: &Call,
        CompleteCommand { line }: CompleteCommand,
    ) -> Result<Completions> {
        let start = line.rfind(' ').map_or(usize::from(line.starts_with('/')), |at| at + 1);
        let (before, word) = line.split_at(start);
        let helped = self.ask_help(before).await;
        let (arguments, mut choices): (Vec<_>, Vec<_>) =
            helped.iter().flatten().cloned().partition(|it| it.starts_with('<'));
        let takes = |names: &[&str]| arguments.iter().any(|it| names.contains(&&**it));
        let kind = match expected(before) {
            _ if takes(&["<targets>", "<target>", "<player>", "<destination>"]) => Expected::Player,
            _ if takes(&["<item>"]) => Expected::Item,
            described if helped.is_none() => described,
            // `help` does not list the values of an argument such as `<gamemode>`.
            words @ Expected::Words(_) if choices.is_empty() => words,
            _ => Expected::Words(Vec::new()),
        };
        match kind {
            Expected::Words(words) => choices.extend(words.into_iter().map(str::to_owned)),
            Expected::Item => {
                let catalog = self.items.catalog().await?;
                // The game takes a vanilla id with or without its namespace.
                let bare = catalog.ids().filter_map(|id| id.strip_prefix("minecraft:"));
                let whole =
                    catalog.ids().filter(|id| word.contains(':') || !id.starts_with("minecraft:"));
                choices.extend(bare.chain(whole).map(str::to_owned));
            }
            Expected::Player => choices.extend(self.players.names().await?),
        }
        let mut found = complete(before, word, choices.iter().map(String::as_str));
        if found.line == line {
            found.candidates.extend(arguments);
        }
        Ok(found)
    }

    /// What the game says can follow `typed`, if it says so in time.
    async fn ask_help(&self, typed: &str) -> Option<BTreeSet<String>> {
        self.game.require_link().ok().filter(|()| !typed.contains('\0'))?;
        let typed = last_command(typed).join(" ");
        let reply = timeout(HELP_TIMEOUT, self.game.query(Command::help(&typed))).await;
        next_in_help(&typed, &reply.ok()?.ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_argument_has_its_own_kind() {
        assert_eq!(expected("/give "), Expected::Player);
        assert_eq!(expected("execute as Bo run give Bo "), Expected::Item);
        assert_eq!(expected("weather "), Expected::Words(vec!["clear", "rain", "thunder"]));
        assert_eq!(expected("whitelist add "), Expected::Player);
    }

    #[test]
    fn a_word_grows_as_far_as_its_candidates_agree() {
        let names = ["Alexa", "alexis", "Bö"];
        let line = |word| complete("op ", word, names.into_iter()).line;
        assert_eq!(["a", "b", "z", "é"].map(line), ["op Alex", "op Bö ", "op z", "op é"]);
    }
}
