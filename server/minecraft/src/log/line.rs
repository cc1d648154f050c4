//! The layouts in which servers write the start of a log entry.

use model::LineKind;

/// The time, and a date if there is one, take no more than this.
const MAX_STAMP_BYTES: usize = 48;

/// A log line that starts an entry. Stack traces and mod lists go on in lines that do not.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct LogLine<'a> {
    /// The local time of day, as `12:34:56`.
    pub time: &'a str,
    /// The thread that wrote it, or empty if the layout has none.
    pub thread: &'a str,
    /// Its level.
    pub kind: LineKind,
    /// The rest, with the logger's name where the layout has one.
    pub text: &'a str,
}

impl<'a> LogLine<'a> {
    /// Reads a line that has no escape sequences.
    ///
    /// Each part is read where the one before it ends, and never searched for. So nothing in the
    /// message, which a player may have written, can be taken for the level or the thread.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (time, rest) = split_time(line)?;
        let (label, rest) = match rest.strip_prefix(']').unwrap_or(rest).strip_prefix(' ')? {
            rest if rest.starts_with('[') => split_label(&rest[1..])?,
            // Paper's console has the level in the time's brackets.
            rest => rest.split_once(']').filter(|(level, _)| kind_of(level).is_some())?,
        };
        let (thread, kind) = match label.rsplit_once('/') {
            Some((thread, level)) => (thread, kind_of(level).or_else(|| custom_kind(level))?),
            None => ("", kind_of(label)?),
        };
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        Some(Self { time, thread, kind, text: rest.strip_prefix(' ').unwrap_or(rest) })
    }
}

/// The time of day, and what follows it and any fraction of a second or time zone.
fn split_time(line: &str) -> Option<(&str, &str)> {
    let colon = line.bytes().take(MAX_STAMP_BYTES).position(|byte| byte == b':')?;
    let (date, rest) = line.split_at_checked(colon.checked_sub(2)?)?;
    let (time, rest) = rest.split_at_checked(8)?;
    let fits = |(byte, shape): (u8, u8)| byte == shape || shape == b'0' && byte.is_ascii_digit();
    let is_time = time.bytes().zip(*b"00:00:00").all(fits);
    let is_suffix = |it: char| it.is_ascii_digit() || ".,:+-Z".contains(it);
    (is_time && is_date(date)).then(|| (time, rest.trim_start_matches(is_suffix)))
}

/// Whether this can stand before the time: a bracket, a date, or both. Forge writes the month in
/// the server's language, as in `29Oct2024`, `29окт.2024` or `2910月2024`.
fn is_date(text: &str) -> bool {
    let date = text.trim_matches(['[', ']', ' ', 'T']);
    match date.is_empty() {
        true => matches!(text, "" | "["),
        false => {
            [date.bytes().next(), date.bytes().last()].iter().flatten().all(u8::is_ascii_digit)
        }
    }
}

/// Splits at the bracket that closes the label. A thread's name can hold brackets of its own.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

/// The levels of Log4j, and those of `java.util.logging`, which old servers and proxies use.
fn kind_of(level: &str) -> Option<LineKind> {
    match level.trim() {
        "TRACE" | "DEBUG" | "FINE" | "FINER" | "FINEST" => Some(LineKind::Debug),
        "INFO" | "CONFIG" => Some(LineKind::Info),
        "WARN" | "WARNING" => Some(LineKind::Warn),
        "ERROR" | "FATAL" | "SEVERE" => Some(LineKind::Error),
        _ => None,
    }
}

/// A mod can define a level of its own.
fn custom_kind(level: &str) -> Option<LineKind> {
    let is_level = !level.is_empty() && level.bytes().all(|byte| byte.is_ascii_uppercase());
    is_level.then_some(LineKind::Info)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// What comes before the message, and the thread in it.
    const LAYOUTS: [(&str, &str); 16] = [
        ("[12:34:56] [Server thread/INFO]: ", "Server thread"),
        ("[12:34:56] [Async Chat Thread - #3/INFO]: ", "Async Chat Thread - #3"),
        ("[12:34:56] [RCON Client /127.0.0.1 #2/INFO]: ", "RCON Client /127.0.0.1 #2"),
        ("[12:34:56] [RCON Client /[::1] #2/INFO]: ", "RCON Client /[::1] #2"),
        ("[12:34:56] [main/INFO] ", "main"),
        ("[12:34:56] [main/CHAT]: ", "main"),
        ("[12:34:56 INFO]: ", ""),
        ("[29Oct2024 12:34:56.948] [main/INFO] ", "main"),
        ("[29окт.2024 12:34:56.948] [main/INFO] ", "main"),
        ("[2910月2024 12:34:56.948] [main/INFO] ", "main"),
        ("[2024/10/29 12:34:56] [main/INFO]: ", "main"),
        ("[2024-10-29T12:34:56,948+02:00] [main/INFO ]: ", "main"),
        ("2024-10-29 [12:34:56] [main/INFO]: ", "main"),
        ("[2024-10-29] [12:34:56] [main/INFO]: ", "main"),
        ("2024-10-29 12:34:56 [INFO] ", ""),
        ("12:34:56 [INFO] ", ""),
    ];

    #[test]
    fn each_layout_gives_its_level() {
        for (layout, _) in LAYOUTS.iter().filter(|(layout, _)| layout.contains("INFO")) {
            for (level, kind) in [("WARN", LineKind::Warn), ("SEVERE", LineKind::Error)] {
                let line = layout.replace("INFO", level);
                assert_eq!(LogLine::parse(&line).map(|it| it.kind), Some(kind), "{line}");
            }
        }
    }

    #[test]
    fn the_name_of_a_logger_stays_in_the_text() {
        for text in ["(Loader) hi", "[fml/]: hi"] {
            let line = format!("[12:34:56] [main/WARN] {text}");
            assert_eq!(LogLine::parse(&line).unwrap().text, text);
        }
    }

    #[test]
    fn a_line_that_only_holds_a_time_starts_no_entry() {
        for line in [
            "\tat a.B.c(B.java:1) ~[server.jar:?]",
            "Time: 2024-06-17 06:40:03",
            "<Bo> [12:34:56] [main/ERROR]: hi",
            " [12:34:56] [main/ERROR]: hi",
            "[12:34:56] <Bo> [main/ERROR]: hi",
            "[12:34:56] [Owner] Bo » main/ERROR]: hi",
        ] {
            assert_eq!(LogLine::parse(line), None, "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn chat_cannot_change_the_level_or_the_thread(
            chat in r"(\[|\]|/|ERROR|: | |é|\[01:02:03\] \[a/WARN\]){0,20}",
        ) {
            for (layout, thread) in LAYOUTS {
                let line = format!("{layout}{chat}");
                let expected = LogLine { time: "12:34:56", thread, kind: LineKind::Info, text: &chat };
                prop_assert_eq!(LogLine::parse(&line), Some(expected));
            }
        }

        #[test]
        fn no_line_panics(line in r"\[(é|1|12:34:56|:| ){0,12}\] \[(é|/|INFO|\[|\]|:){0,8}") {
            prop_assert!(LogLine::parse(&line).is_none_or(|parsed| parsed.time.len() == 8));
        }
    }
}
