//! Finds network addresses in text.
//!
//! Plugins print them in every way, so they are known by their shape and not by what is around them.
//! A version of four small numbers has that shape too, and is only spared where it is plainly one.

use std::net::Ipv6Addr;
use std::ops::Range;

/// Where `text` holds an address. The ranges are in no order, and can overlap.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    // Host names and the keys of plugins spell an address with dashes or underscores.
    let ipv4 = runs(text, |byte| byte.is_ascii_digit() || matches!(byte, b'.' | b'-' | b'_'))
        .filter(|run| run.len() >= "0.0.0.0".len())
        .flatten()
        .filter_map(|start| ipv4_at(text, start));
    let ipv6 = runs(text, |byte| byte.is_ascii_hexdigit() || byte == b':')
        .filter(|run| run.len() >= "::1".len())
        .filter_map(|run| ipv6_in(text, run));
    ipv4.chain(ipv6).map(|address| host_start(text, address.start)..address.end).collect()
}

/// The longest stretches of bytes that all pass `belongs`.
fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|&byte| belongs(byte))?;
        end = start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..end)
    })
}

/// The IPv4 address that starts at `start`, with its port.
fn ipv4_at(text: &str, start: usize) -> Option<Range<usize>> {
    let (before, mut rest) = text.split_at(start);
    // A digit before it makes it part of a longer number, unless that is a colour such as `&7`.
    if before.strip_suffix(|it: char| it.is_ascii_digit()).is_some_and(|it| !it.ends_with('&')) {
        return None;
    }
    rest = after_octet(rest)?;
    let separator = rest.chars().next().filter(|it| ".-_".contains(*it))?;
    for _ in 0..3 {
        rest = after_octet(rest.strip_prefix(separator)?)?;
    }
    let after_port =
        rest.strip_prefix(':').map(after_digits).filter(|it| it.len() + 1 < rest.len());
    (!is_version(before, rest)).then(|| start..text.len() - after_port.unwrap_or(rest).len())
}

fn after_digits(text: &str) -> &str {
    text.trim_start_matches(|it: char| it.is_ascii_digit())
}

fn after_octet(text: &str) -> Option<&str> {
    let rest = after_digits(text);
    let digits = &text[..text.len() - rest.len()];
    (digits.len() <= 3 && digits.parse::<u8>().is_ok()).then_some(rest)
}

/// Whether four numbers between these texts are a version, as in `v2.1.0.4` or `mod-1.2.3.4.jar`.
fn is_version(before: &str, after: &str) -> bool {
    let is_file_name = |it: char| it.is_ascii_alphanumeric() || ".-_+".contains(it);
    let rest_of_word = after.get(..64).unwrap_or(after).split(|it| !is_file_name(it)).next();
    [" v", "version ", "Version: "].iter().any(|word| before.ends_with(word))
        || before.ends_with("java.base@")
        || rest_of_word.is_some_and(|word| word.ends_with(".jar"))
}

/// The IPv6 address in a run of hex digits and colons, with its zone and an unbracketed port.
fn ipv6_in(text: &str, run: Range<usize>) -> Option<Range<usize>> {
    let Range { start, end } = without_neighbours(text, run);
    let (address, after) = (text.get(start..end)?, &text[end..]);
    let is_address = match address.split_once("::") {
        // `Mod::add` names a method, so a word before it asks for more than a valid form.
        Some((head, _)) => {
            let has_prefix = head.is_empty() || head.split(':').any(|group| group.len() >= 4);
            let is_alone = !text[..start].ends_with(char::is_alphanumeric) && address != "::";
            has_prefix && address.contains(|it: char| it.is_ascii_digit())
                || is_alone && address.parse::<Ipv6Addr>().is_ok()
        }
        None => {
            let ends_as_ipv4 = after.strip_prefix('.').and_then(after_octet).is_some();
            let is_fingerprint = || address.split(':').all(|group| group.len() == 2);
            address.matches(':').count() + usize::from(ends_as_ipv4) >= 7 && !is_fingerprint()
        }
    };
    let after_zone = match after.strip_prefix('%') {
        Some(zone) => zone.trim_start_matches(|it: char| it.is_ascii_alphanumeric()),
        None => after,
    };
    is_address.then(|| start..text.len() - after_zone.len())
}

/// Leaves out what belongs to the words on either side, such as the `ce:` of `source:2001:db8::7`.
fn without_neighbours(text: &str, Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let is_letter = |it: char| it.is_ascii_alphabetic();
    if text[..start].ends_with(is_letter) {
        let rest = text[start..end].trim_start_matches(is_letter);
        start = if rest.starts_with(':') { end - rest.len() } else { start };
    }
    if text[end..].starts_with(is_letter) {
        let rest = text[start..end].trim_end_matches(is_letter);
        end = if rest.ends_with(':') { start + rest.len() } else { end };
    }
    // A colon on its own is punctuation, and two are part of the address.
    let colons = |trimmed: &str| end - start - trimmed.len();
    let run = &text[start..end];
    start + colons(run.trim_start_matches(':')) % 2..end - colons(run.trim_end_matches(':')) % 2
}

/// Java prints `host/address`, and a provider's host name tells as much as the address does.
fn host_start(text: &str, address_start: usize) -> usize {
    let before = &text[..address_start];
    let Some(before) = before.strip_suffix("/[").or(before.strip_suffix('/')) else {
        return address_start;
    };
    let is_host = |it: char| it.is_ascii_alphanumeric() || it == '.' || it == '-';
    let word = &before[before.trim_end_matches(is_host).len()..];
    let host = word.rsplit("..").next().unwrap_or(word).trim_start_matches('.');
    if host.contains('.') { before.len() - host.len() } else { address_start }
}
