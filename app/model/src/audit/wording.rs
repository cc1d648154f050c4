//! Audit entries as sentences. They are worded when they are shown, so old entries read alike.

use super::{AuditEntry, Outcome};
use crate::length_of_time;

/// An action's name, its verb, that verb's past, and the start of its detail that the verb replaces.
const WORDING: &[[&str; 4]] = &[
    ["player.kick", "kick", "kicked", "kick "],
    ["player.ban", "ban", "banned", "ban "],
    ["player.ban-ip", "ban the address of", "banned the address of", "ban-ip "],
    ["player.pardon", "pardon", "pardoned", "pardon "],
    ["player.op", "op", "opped", "op "],
    ["player.deop", "deop", "deopped", "deop "],
    ["player.whitelist", "whitelist", "whitelisted", "whitelist add "],
    ["player.unwhitelist", "unwhitelist", "unwhitelisted", "whitelist remove "],
    ["player.gamemode", "set a game mode:", "set a game mode:", "gamemode "],
    ["player.teleport", "teleport", "teleported", "tp "],
    ["player.give", "give", "gave", "give "],
    ["player.clear", "clear the items of", "cleared the items of", "clear "],
    ["player.message", "whisper to", "whispered to", "tell "],
    ["gift.deliver", "deliver", "delivered", ""],
    ["gift.cancel", "cancel the stored", "cancelled the stored", ""],
    ["ip.ban", "ban the address", "banned the address", "ban-ip "],
    ["ip.pardon", "pardon the address", "pardoned the address", ""],
    ["command", "run", "ran", ""],
    ["server", "run", "ran", ""],
    ["run_command", "ask to run", "asked to run", ""],
    ["request.approve", "approve", "approved", ""],
    ["request.deny", "deny", "denied", ""],
    ["set_blocks", "place", "placed", ""],
    ["fill_blocks", "fill with", "filled with", ""],
    ["build", "build", "built", ""],
    ["copy_blocks", "copy", "copied", ""],
    ["survey", "survey the ground around", "surveyed the ground around", ""],
    ["save_blueprint", "save the blueprint", "saved the blueprint", ""],
    ["blueprint.upload", "upload the blueprint", "uploaded the blueprint", ""],
    ["blueprint.check", "look for the materials of", "looked for the materials of", ""],
    ["blueprint.delete", "delete", "deleted", ""],
    ["list_blueprints", "look up the blueprints", "looked up the blueprints", ""],
    ["list_edits", "list the edits", "listed the edits", ""],
    ["tell_player", "tell", "told", ""],
    ["undo_edit", "undo", "undid", ""],
    ["get_blocks", "read the blocks", "read the blocks", ""],
    ["watch_blocks", "watch the blocks", "watched the blocks", ""],
    ["find_blocks", "look for the blocks", "looked for the blocks", ""],
    ["get_block_data", "look into the block at", "looked into the block at", ""],
    ["render_blocks", "draw the blocks", "drew the blocks", ""],
    ["search_world", "search the world for", "searched the world for", ""],
    ["map.teleport", "teleport", "teleported", ""],
    ["diff_blocks", "compare", "compared", ""],
    ["backup.create", "back up the world", "began to back up the world", ""],
    ["backup.enable", "turn hourly backups", "turned hourly backups", ""],
    ["backup.pin", "change the pin of", "changed the pin of", ""],
    ["backup.delete", "delete", "deleted", ""],
    ["backup.verify", "verify the backups", "began to verify the backups", ""],
    ["restore.start", "restore", "began to restore", ""],
    ["restore.continue", "continue", "continued", ""],
    ["restore.undo", "undo", "began to undo", ""],
    ["gear.return", "give back", "ordered the return of", ""],
    ["gear.deliver", "give back", "gave back", ""],
    ["gear.cancel", "cancel", "cancelled", ""],
    ["list_players", "ask where the players are", "asked where the players are", ""],
    ["server_status", "ask how the server is", "asked how the server is", ""],
    ["search_items", "search the items for", "searched the items for", ""],
    ["read_console", "read the log", "read the log", ""],
    ["logs.search", "search the logs", "searched the logs", ""],
    ["list_crash_reports", "list the crash reports", "listed the crash reports", ""],
    ["read_crash_report", "read the crash report", "read the crash report", ""],
    ["token.create", "make a token for", "made a token for", ""],
    ["token.leave", "change the limits of", "changed the limits of", ""],
    ["token.revoke", "revoke the token of", "revoked the token of", ""],
    ["agents.stop", "stop all agents", "stopped all agents", "all"],
    ["agents.resume", "let agents work again", "let agents work again", "all"],
    ["computer.invite", "make a pairing code:", "made a pairing code:", ""],
    ["computer.pair", "pair the computer", "paired the computer", ""],
    ["computer.grant", "change the grants of", "changed the grants of", ""],
    ["computer.revoke", "revoke", "revoked", ""],
    ["turtle", "drive", "drove", ""],
    ["computer_push", "push", "pushed", ""],
    ["computer_pull", "pull", "pulled", ""],
    ["computer_run", "run", "ran", ""],
    ["computer_stop", "stop the program on", "stopped the program on", ""],
    ["terminal.upload", "upload", "uploaded", ""],
    ["datapack.install", "install the datapack for", "installed the datapack for", ""],
    ["terminal.open", "open the terminal", "opened the terminal", ""],
    ["terminal.open_session", "open the terminal", "opened the terminal", ""],
    ["terminal.restart", "restart the terminal", "restarted the terminal", ""],
    ["account.create", "add the account", "added the account", ""],
    ["account.role", "change the role of", "changed the role of", ""],
    ["account.password", "change the password of", "changed the password of", ""],
    ["account.remove", "remove", "removed", ""],
    ["world.adopt", "adopt the records of", "adopted the records of", ""],
    ["world.forget", "delete the records of", "deleted the records of", ""],
    ["schedule.create", "make the schedule", "made the schedule", ""],
    ["schedule.change", "change the schedule", "changed the schedule", ""],
    ["schedule.pause", "pause", "paused", ""],
    ["schedule.resume", "resume", "resumed", ""],
    ["schedule.delete", "delete", "deleted", ""],
    ["alert.add", "send alerts to", "set alerts to go to", ""],
    ["alert.change", "change the alerts of", "changed the alerts of", ""],
    ["alert.test", "test the alerts of", "tested the alerts of", ""],
    ["alert.remove", "remove the alerts'", "removed the alerts'", ""],
    ["job.cancel", "cancel", "cancelled", ""],
    ["doctor.try", "run the self-test at", "ran the self-test at", ""],
    ["skins.set", "turn skins", "turned skins", ""],
    ["items.download_icons", "download the game's icons", "began to download the game's icons", ""],
    ["arena.create", "create an arena run:", "created an arena run:", ""],
    ["arena.start", "enter the arena as", "entered the arena as", ""],
    ["arena.cancel", "cancel", "cancelled", ""],
    ["arena.delete", "delete", "deleted", ""],
    ["arena.mirror", "mirror", "mirrored", ""],
    ["arena.approve", "approve", "approved", ""],
    ["arena.deny", "deny", "denied", ""],
];

impl AuditEntry {
    /// What follows the actor's name: a verb such as `banned` or `tried to ban`, and its object.
    pub fn sentence(&self) -> (String, String) {
        let found = WORDING.iter().find(|[name, ..]| *name == self.action);
        let (verb, past, start) = match found {
            Some([_, verb, past, start]) => ((*verb).to_owned(), (*past).to_owned(), *start),
            None => (format!("use {}", self.action), format!("used {}", self.action), ""),
        };
        let verb = match self.outcome {
            Outcome::Refused | Outcome::Denied | Outcome::Failed => format!("tried to {verb}"),
            Outcome::Unknown => format!("began to {verb}"),
            Outcome::Done | Outcome::Answered | Outcome::Stored => past,
        };
        let object = self.detail.strip_prefix(start).unwrap_or(&self.detail);
        (verb, with_length_in_words(object).unwrap_or_else(|| object.to_owned()))
    }
}

/// The entry of a timed ban from an earlier release ends like `(for 86400 s)`.
fn with_length_in_words(detail: &str) -> Option<String> {
    let (start, seconds) = detail.strip_suffix(" s)")?.rsplit_once("(for ")?;
    Some(format!("{start}(for {})", length_of_time(seconds.parse().ok()?)))
}

/// The actions whose sentences have `word` in them, which must be in lower case.
pub fn actions_worded(word: &str) -> impl Iterator<Item = &'static str> {
    let has_word = move |[_, _, past, _]: &&[&str; 4]| past.split([' ', ':']).any(|it| it == word);
    WORDING.iter().filter(has_word).map(|[name, ..]| *name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Transport, UnixTime};

    fn ban(outcome: Outcome) -> AuditEntry {
        AuditEntry {
            id: 1,
            at: UnixTime(0),
            actor: "admin".into(),
            transport: Transport::Page,
            action: "player.ban".into(),
            detail: "ban Bo (for 86400 s)".into(),
            outcome,
            result: String::new(),
        }
    }

    #[test]
    fn a_length_reads_in_days() {
        assert_eq!(ban(Outcome::Done).sentence(), ("banned".into(), "Bo (for 1 day)".into()));
    }

    #[test]
    fn what_was_refused_does_not_read_as_done() {
        assert_eq!(ban(Outcome::Denied).sentence().0, "tried to ban");
    }
}
