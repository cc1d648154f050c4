//! Tells chat from the rest of the log.

use crate::formatting;

/// Bukkit servers log chat from these threads, in whatever format a plugin has given it.
const CHAT_THREAD: &str = "Async Chat Thread";

/// What the game puts before unsigned chat, `say` and `me`.
const GAME_PREFIXES: [&str; 4] = ["[Not Secure] ", "[Rcon] ", "[Server] ", "* "];

/// The main thread, and what stands for it in a layout without threads.
const MAIN_THREADS: [&str; 2] = ["Server thread", ""];

/// What chat plugins put after the name. Other plugins put `:` and `>>` after their own.
const SEPARATORS: [&str; 5] = ["»", "›", "➤", "➜", "▶"];

/// Whether an entry at the level INFO is something that a player or the server said.
pub(crate) fn is_chat(thread: &str, text: &str) -> bool {
    if thread.starts_with(CHAT_THREAD) {
        return true;
    }
    let plain = formatting::plain(text);
    let text = after_logger(&plain);
    let untagged = after_tags(text);
    GAME_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
        || untagged.starts_with('<') && untagged.contains("> ")
        || MAIN_THREADS.contains(&thread) && starts_with_speaker(untagged)
}

/// Fabric in development, Forge and NeoForge put the logger's name first.
fn after_logger(text: &str) -> &str {
    [("(", ") "), ("[", "]: ")]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.split_once(close))
        .filter(|(logger, _)| !logger.contains([' ', ']']))
        .map_or(text, |(_, rest)| rest)
}

/// Passes over ranks, worlds and channels, such as `[world][Owner] `.
fn after_tags(mut text: &str) -> &str {
    while let Some((_, rest)) = text.strip_prefix('[').and_then(|tag| tag.split_once(']')) {
        text = rest.trim_start();
    }
    text
}

/// Such as `Alex » hi`. Floodgate puts a dot before a name, and EssentialsX a tilde before a nickname.
fn starts_with_speaker(text: &str) -> bool {
    let rest = text.trim_start_matches(|it: char| it.is_alphanumeric() || "_.~".contains(it));
    let is_separator = |word: &str| SEPARATORS.contains(&word);
    rest.len() < text.len() && rest.split_whitespace().next().is_some_and(is_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_the_chat_thread_logs_is_chat() {
        for chat in ["[Owner] Alex » hi", "Owner | Alex: hi"] {
            assert!(is_chat("Async Chat Thread - #3", chat), "{chat}");
        }
    }

    #[test]
    fn on_other_threads_chat_is_known_by_its_form() {
        for chat in [
            "<Bo> hi",
            "[Not Secure] <Bo> a]: b",
            "[Not Secure] [Owner] Bo: hi",
            "[Rcon] hi",
            "[minecraft/Server]: <Bo> hi",
            "(Minecraft) <Bo> hi",
            "[world][Owner] <Bo> hi",
            "[Owner] Alex » hi",
            "§4[Owner] §f.Alex§8 › §7hi",
        ] {
            assert!(is_chat("Server thread", chat), "{chat}");
        }
    }

    #[test]
    fn what_the_game_and_plugins_report_is_not_chat() {
        for other in [
            "Bo joined the game",
            "[Rcon: Saved the game]",
            "[Plugin] loaded <x> ok",
            "[Plugin] Error: no database",
            "[Plugin] » Enabled",
            "Vehicles >> lang.yml loaded.",
            "Bo issued server command: /msg Al » hi",
        ] {
            assert!(!is_chat("Server thread", other), "{other}");
        }
        assert!(!is_chat("Craft Scheduler Thread - 1 - Guard", "Guard » Bo flagged Speed"));
    }
}
