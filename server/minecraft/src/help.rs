//! Reads the game's `help`, which tells what can follow the start of a command.

use std::collections::BTreeSet;

use model::formatting::plain;

/// The words, and the arguments such as `<targets>`, that can follow `typed`. The reply has a usage
/// for each, with nothing between them. `None` says that it holds none.
pub fn next_in_help(typed: &str, reply: &str) -> Option<BTreeSet<String>> {
    let start = if typed.is_empty() { "/".to_owned() } else { format!("/{typed} ") };
    let reply = plain(reply);
    let usages = reply.strip_prefix(&start)?.split(&start);
    let firsts = usages.filter_map(|usage| usage.split_whitespace().next());
    let words = firsts.map(|first| first.trim_matches(['[', ']'])).filter(|it| *it != "->");
    Some(words.map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usages_that_run_together_are_told_apart() {
        let reply = "/time set (day|noon|<time>)/time add <time>/time [query]";
        assert!(next_in_help("time", reply).unwrap().iter().eq(["add", "query", "set"]));
        assert!(next_in_help("", "/seed/tp -> teleport").unwrap().iter().eq(["seed", "tp"]));
        assert_eq!(next_in_help("tim", "Unknown command or insufficient permissions"), None);
    }
}
