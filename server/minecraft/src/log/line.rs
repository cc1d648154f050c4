use model::LineKind;

/// A log line that starts an entry. Stack traces and mod lists go on in lines that do not.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct LogLine<'a> {
    /// The local time of day, as `12:34:56`.
    pub time: &'a str,
    /// The thread that wrote it.
    pub thread: &'a str,
    /// Its level.
    pub kind: LineKind,
    /// The rest, with the logger's name where the format has one.
    pub text: &'a str,
}

impl<'a> LogLine<'a> {
    /// Reads the formats of vanilla, Fabric, Paper and NeoForge.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (stamp, rest) = line.strip_prefix('[')?.split_once("] [")?;
        // NeoForge adds a date and milliseconds: `29Oct2024 16:59:21.948`.
        let time = stamp.rsplit(' ').next()?.get(..8)?;
        if !time.bytes().all(|byte| byte.is_ascii_digit() || byte == b':') {
            return None;
        }
        // A thread's name can hold slashes and brackets, so the level is what ends it.
        let (thread, kind, rest) = rest.match_indices(']').find_map(|(end, _)| {
            let (thread, level) = rest[..end].rsplit_once('/')?;
            Some((thread, kind_of(level)?, &rest[end + 1..]))
        })?;
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        Some(Self { time, thread, kind, text: rest.strip_prefix(' ').unwrap_or(rest) })
    }
}

fn kind_of(level: &str) -> Option<LineKind> {
    match level {
        "TRACE" | "DEBUG" => Some(LineKind::Debug),
        "INFO" => Some(LineKind::Info),
        "WARN" => Some(LineKind::Warn),
        "ERROR" | "FATAL" => Some(LineKind::Error),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn each_servers_format_is_read() {
        for (line, thread, text) in [
            ("[12:34:56] [Server thread/WARN]: hi", "Server thread", "hi"),
            ("[12:34:56] [RCON Client /127.0.0.1 #2/WARN]: hi", "RCON Client /127.0.0.1 #2", "hi"),
            ("[12:34:56] [RCON Client /[::1] #2/WARN]: hi", "RCON Client /[::1] #2", "hi"),
            ("[12:34:56] [main/WARN] (Loader) hi", "main", "(Loader) hi"),
            ("[29Oct2024 12:34:56.948] [main/WARN] [fml/]: hi", "main", "[fml/]: hi"),
        ] {
            let expected = LogLine { time: "12:34:56", thread, kind: LineKind::Warn, text };
            assert_eq!(LogLine::parse(line), Some(expected));
        }
    }

    #[test]
    fn a_stack_frame_starts_no_entry() {
        assert_eq!(LogLine::parse("\tat a.B.c(B.java:1) ~[server.jar:?]"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn chat_cannot_change_the_level_or_the_thread(chat in r"(\[|\]|/|ERROR|: | |é){0,20}") {
            let line = format!("[01:02:03] [Server thread/INFO]: <Bo> {chat}");
            let parsed = LogLine::parse(&line).unwrap();
            prop_assert_eq!((parsed.thread, parsed.kind), ("Server thread", LineKind::Info));
            prop_assert_eq!(parsed.text, format!("<Bo> {chat}"));
        }

        #[test]
        fn no_line_panics(line in r"\[(é|1|:| ){0,12}\] \[(é|/|INFO|\]|:){0,8}") {
            prop_assert!(LogLine::parse(&line).is_none_or(|parsed| parsed.time.len() == 8));
        }
    }
}
