//! Whether CC:Tweaked's `http.rules` let computers reach an address.

use std::fs;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use ipnet::IpNet;
use serde::Deserialize;

const FILE_NAME: &str = "computercraft-server.toml";

/// What the mod's configuration does with one address.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is allowed, and other local services are not.
    Allowed,
    /// It is allowed, and so is every other port on that host.
    WideOpen,
    /// No rule allows it.
    Missing,
    /// A rule allows it, but below one that denies it.
    Misplaced,
    /// A rule allows it, in a file that the mod does not read.
    InIgnoredFile(PathBuf),
    /// HTTP or WebSockets are switched off.
    SwitchedOff,
    /// The file cannot be read, for this reason.
    Unreadable(String),
}

#[derive(Deserialize)]
struct Config {
    #[serde(default)]
    http: Http,
}

#[derive(Default, Deserialize)]
struct Http {
    enabled: Option<bool>,
    websocket_enabled: Option<bool>,
    #[serde(default)]
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    host: String,
    port: Option<u16>,
    action: Option<String>,
}

/// The file that the mod reads and its verdict on an address, or `None` if the mod has left none.
pub fn check(
    server_dir: &Path,
    world_dir: &Path,
    host: &str,
    port: u16,
) -> Option<(PathBuf, Verdict)> {
    let places = [world_dir.join("serverconfig"), server_dir.join("config")];
    let mut files = places.into_iter().map(|dir| dir.join(FILE_NAME)).filter(|file| file.exists());
    let judge_file = |file: &Path| match fs::read(file) {
        Ok(bytes) => judge(&encoding_rs::UTF_8.decode(&bytes).0, host, port),
        Err(cause) => Verdict::Unreadable(cause.to_string()),
    };
    let used = files.next()?;
    let verdict = match (judge_file(&used), files.next()) {
        (Verdict::Missing, Some(other)) if judge_file(&other) == Verdict::Allowed => {
            Verdict::InIgnoredFile(other)
        }
        (verdict, _) => verdict,
    };
    Some((used, verdict))
}

fn judge(config: &str, host: &str, port: u16) -> Verdict {
    let http = match toml::from_str::<Config>(config) {
        Ok(config) => config.http,
        Err(cause) => return Verdict::Unreadable(cause.to_string()),
    };
    if http.enabled == Some(false) || http.websocket_enabled == Some(false) {
        return Verdict::SwitchedOff;
    }
    let rules_for = |port| {
        http.rules.iter().filter(move |rule| rule.action.is_some() && rule.matches(host, port))
    };
    // The first rule that matches wins, and no match is a denial.
    let is_allowed = |port| rules_for(port).next().is_some_and(Rule::allows);
    match is_allowed(port) {
        true if is_private(host) && is_allowed(port ^ 1) => Verdict::WideOpen,
        true => Verdict::Allowed,
        false if rules_for(port).any(|rule| rule.allows() && rule.host != "*") => {
            Verdict::Misplaced
        }
        false => Verdict::Missing,
    }
}

impl Rule {
    fn allows(&self) -> bool {
        self.action.as_ref().is_some_and(|action| action.eq_ignore_ascii_case("allow"))
    }

    fn matches(&self, host: &str, port: u16) -> bool {
        let is_host = match (self.host.parse::<IpNet>(), self.host.split_once('*')) {
            _ if self.host == "$private" => is_private(host),
            (Ok(range), _) => host.parse().is_ok_and(|ip: IpAddr| range.contains(&ip)),
            (_, Some((start, end))) => host.starts_with(start) && host.ends_with(end),
            _ => self.host.eq_ignore_ascii_case(host),
        };
        is_host && self.port.is_none_or(|own| own == port)
    }
}

/// The mod judges a name by what it resolves to in the game's network, which cannot be seen from
/// here. A name for the panel is taken to be a local one, such as Docker's for its host.
fn is_private(host: &str) -> bool {
    match host.parse() {
        Ok(IpAddr::V4(ip)) => {
            let is_shared = ip.octets()[0] == 100 && ip.octets()[1] & 0xC0 == 64;
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_shared
        }
        Ok(IpAddr::V6(ip)) => {
            ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local()
        }
        Err(_) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_matching_rule_decides() {
        let rule = |host, port, action| {
            format!("[[http.rules]]\r\nhost = \"{host}\"\r\n{port}\r\naction = \"{action}\"\r\n")
        };
        let (private, all) = (rule("$private", "", "deny"), rule("*", "", "allow"));
        let ours = rule("127.0.0.1", "port = 3000", "allow");
        for (rules, verdict) in [
            (vec![&ours, &private, &all], Verdict::Allowed),
            (vec![&rule("127.0.0.0/8", "port = 3000", "ALLOW"), &private], Verdict::Allowed),
            (vec![&private, &all], Verdict::Missing),
            (vec![&rule("127.0.0.1", "port = 7680", "allow"), &private, &all], Verdict::Missing),
            (vec![&private, &ours, &all], Verdict::Misplaced),
            (vec![&all], Verdict::WideOpen),
            (vec![&"[http]\nwebsocket_enabled = false\n".into(), &ours], Verdict::SwitchedOff),
        ] {
            let config: String = rules.into_iter().cloned().collect();
            assert_eq!(judge(&config, "127.0.0.1", 3000), verdict, "{config}");
        }
    }
}
