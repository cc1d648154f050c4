use crate::text::checked_string;
use crate::{Error, Result};

checked_string!(
    /// One line for players to read, such as why they are banned, and that the game will show as it stands.
    Reason,
    check_reason
);

/// The game's limit on a message, in UTF-16 units.
pub const MAX_REASON_LENGTH: usize = 256;

fn check_reason(text: &str) -> Result<String> {
    let text = text.trim();
    if text.encode_utf16().count() > MAX_REASON_LENGTH || text.contains(char::is_control) {
        return Err(Error::invalid(format!(
            "A reason or a message takes at most {MAX_REASON_LENGTH} characters, on one line."
        )));
    }
    // The game expands selectors in a message, even the `@e` of `me@example.org`, and has no
    // escape for them. A full-width sign looks the same and is only text.
    let disarm = |(at, sign): (usize, char)| {
        let is_selector = sign == '@' && text[at + 1..].starts_with(['a', 'e', 'n', 'p', 'r', 's']);
        if is_selector { '＠' } else { sign }
    };
    Ok(text.char_indices().map(disarm).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selector_in_a_reason_stays_text() {
        let reason: Reason = "ask @a or me@example.org, not @Bo".parse().unwrap();
        assert_eq!(reason.as_str(), "ask ＠a or me＠example.org, not @Bo");
    }
}
