//! Takes out of a log what only an admin may read.

use model::{LogEntry, formatting};

use super::addresses;

/// Paper logs every command that a player types, and some of those hold passwords.
const TYPED_COMMAND: &str = " issued server command: ";

const MASK: &str = "(address)";

/// `text` without network addresses, and without the arguments of a player's command. It keeps its
/// colours only if it had neither.
pub fn redacted(text: &str) -> String {
    let masked = without_addresses(text);
    let plain = formatting::plain(&masked);
    match plain.split_once(TYPED_COMMAND) {
        Some((who, command)) => {
            format!("{who}{TYPED_COMMAND}{}", command.split(' ').next().unwrap_or_default())
        }
        None => masked,
    }
}

/// Redacts the text of an entry, and its thread too: RCON's are named after the client's address.
pub fn redact_entry(entry: LogEntry) -> LogEntry {
    LogEntry { thread: without_addresses(&entry.thread), text: redacted(&entry.text), ..entry }
}

fn without_addresses(text: &str) -> String {
    let plain = formatting::plain(text);
    let mut found = addresses::find(&plain);
    // A code can also be all that parts an address from a digit beside it.
    if plain.len() < text.len() {
        let mut offset = 0;
        for (_, run) in formatting::spans(text) {
            found.extend(addresses::find(run).iter().map(|it| it.start + offset..it.end + offset));
            offset += run.len();
        }
    }
    if found.is_empty() {
        return text.to_owned();
    }
    found.sort_by_key(|address| address.start);
    let (mut masked, mut written) = (String::new(), 0);
    for address in found {
        if let Some(between) = plain.get(written..address.start) {
            masked.extend([between, MASK]);
        }
        written = written.max(address.end);
    }
    masked + &plain[written..]
}

#[cfg(test)]
mod tests {
    use std::net::{Ipv4Addr, Ipv6Addr};

    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_address_is_masked_in_every_form() {
        for (line, expected) in [
            ("A[/203.0.113.7:5123] logged in at (1.5, 2.0)", "A[/@] logged in at (1.5, 2.0)"),
            ("Banned IP 203.0.113.7: at 12:34:56 é", "Banned IP @: at 12:34:56 é"),
            ("IP:203.0.113.7", "IP:@"),
            ("Connecting...203.0.113.7.", "Connecting...@."),
            ("ip=203.000.113.007,added203.0.113.8", "ip=@,added@"),
            ("203.0.113.7-203.0.113.9 203.0.113.0/24", "@-@ @/24"),
            ("ips.203_0_113_7 ip-203-0-113-7.example.net", "ips.@ ip-@.example.net"),
            ("from cb007107.example.net/203.0.113.7:5123", "from @"),
            ("localhost/127.0.0.1:25565", "localhost/@"),
            ("/2001:db8:0:0:0:0:0:7:51234 lost", "/@ lost"),
            ("/[2001:db8:0:0:0:0:0:1]:5123 lost", "/[@]:5123 lost"),
            ("source:2001:DB8::7: gone", "source:@: gone"),
            ("/[fe80:0:0:0:1:2:3:4%eth0]:5123 fe80::1%3", "/[@]:5123 @"),
            ("::ffff:203.0.113.7 ::ffff:cb00:7107 2001:db8:1:2:3:4:203.0.113.7", "@ @ @"),
            ("IP:::1 and 2001:db8::/32", "IP:@ and @/32"),
            ("§7IP§f203.§a0.113§b.7§r ok", "IP@ ok"),
            ("#5§f203.0.113.7§71 &7203.0.113.7", "#5@1 &7@"),
        ] {
            assert_eq!(redacted(line), expected.replace('@', MASK), "{line}");
        }
    }

    #[test]
    fn times_versions_and_coordinates_stay() {
        for line in [
            "§aStarting 1.21.1 at 12:34:56.789, 2024-10-29T12:34:56+02:00",
            "Forge 14.23.5.2860, Essentials v2.20.1.0, mods/core-1.16.5-1.3.5.11-all.jar",
            "moved to (-12.5, 64.0, 100.25), -1.5,2.0,3.5 and 1.5/64.0/3.5 in r.-1.0.mca",
            "crash-2024-06-17_06.40.03-server.txt, 2024-06-17-1.log.gz",
            "1fe4561d-90c3-4590-a846-b82bd11d0383 Manifest: f4:a6:0b:ee:cb:8a:1a:ea:9f",
            "at java.base@17.0.4.1/java.lang.Thread.run(Thread.java:833)",
            "Mod::add, Interface::decode, Foo2::bar :: done",
        ] {
            assert_eq!(redacted(line), line);
        }
    }

    #[test]
    fn the_arguments_of_a_typed_command_go() {
        for line in ["A issued server command: /l hunter2", "§eA issued §7server command: /l a b"]
        {
            assert_eq!(redacted(line), "A issued server command: /l");
        }
    }

    /// Addresses of both kinds, as Java and as other programs print them.
    fn any_address() -> impl Strategy<Value = String> {
        let groups = prop::array::uniform7(prop_oneof![Just(0), any::<u16>()]);
        let ipv6 = (prop_oneof![0x2000..0x4000_u16, 0xfd00..0xfd99_u16], groups)
            .prop_map(|(a, [b, c, d, e, f, g, h])| Ipv6Addr::new(a, b, c, d, e, f, g, h));
        prop_oneof![
            any::<u32>().prop_map(|bits| Ipv4Addr::from(bits).to_string()),
            any::<u32>().prop_map(|bits| Ipv4Addr::from(bits).to_ipv6_mapped().to_string()),
            ipv6.clone().prop_map(|it| it.to_string()),
            ipv6.prop_map(|it| it.segments().map(|group| format!("{group:x}")).join(":")),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default()
        })]

        /// No digit is left, since the text around the address has none but for its port.
        #[test]
        fn no_part_of_an_address_is_left(
            address in any_address(),
            before in select(&["", "IP:", "source:", "to...", "/", "/[", "a.net/", "é", "ip=", "§7"]),
            after in select(&["", ".", ":", ": a", ":PORT", "]:PORT", "%wlan", "...", "é", "§r"]),
            colour_at in 0..60_usize,
        ) {
            let (head, tail) = address.split_at(colour_at.min(address.len()));
            let line = format!("{before}{head}§a{tail}{}", after.replace("PORT", "51234"));
            let left = redacted(&line).replace("]:51234", "");
            prop_assert!(left.contains(MASK), "{line} gave {left}");
            prop_assert!(!left.contains(|it: char| it.is_ascii_digit()), "{line} gave {left}");
        }

        #[test]
        fn no_text_panics(text in "(1|255|a|g|:|::|\\.|-|/|%|§|é| ){0,30}") {
            let left = redacted(&text);
            prop_assert!(left == text || left.contains(MASK));
        }
    }
}
