use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{checked_string, word_enum};
use crate::{ComputerId, Error, Result, UnixTime, quoted};

word_enum!(
    /// One of the ten terminals.
    #[expect(missing_docs, reason = "each name says it all")]
    TerminalName, "a terminal" {
        Dev1 = "dev1",
        Dev2 = "dev2",
        Dev3 = "dev3",
        Dev4 = "dev4",
        Dev5 = "dev5",
        Browser1 = "browser1",
        Browser2 = "browser2",
        Browser3 = "browser3",
        Browser4 = "browser4",
        Browser5 = "browser5",
    }
);

word_enum!(
    /// What a terminal runs.
    TerminalKind, "a kind of terminal" {
        /// A login shell.
        Shell = "shell",
        /// lynx, restricted to browsing.
        Browser = "browser",
    }
);

impl TerminalName {
    /// What this terminal runs.
    pub fn kind(self) -> TerminalKind {
        if self < Self::Browser1 { TerminalKind::Shell } else { TerminalKind::Browser }
    }
}

word_enum!(
    /// What a caller may do in a terminal.
    Access, "a kind of access" {
        /// See it. The panel drops all input.
        Watch = "watch",
        /// See it and type into it.
        Type = "type",
    }
);

/// What a computer may do.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grants {
    /// The terminals that it may type into.
    pub sessions: BTreeSet<TerminalName>,
    /// Those that it may only watch.
    pub watch: BTreeSet<TerminalName>,
    /// Whether the panel trusts it, a command computer, to say what blocks there are.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub probe: bool,
    /// Whether the panel may change its files and run programs on it, once a player agrees there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
}

impl Grants {
    /// What these grants allow in `terminal`. One that is in both sets may only be watched.
    pub fn access(&self, terminal: TerminalName) -> Option<Access> {
        if self.watch.contains(&terminal) {
            Some(Access::Watch)
        } else {
            self.sessions.contains(&terminal).then_some(Access::Type)
        }
    }

    /// Each granted terminal, in order.
    pub fn iter(&self) -> impl Iterator<Item = (TerminalName, Access)> {
        TerminalName::ALL.iter().filter_map(|&name| Some((name, self.access(name)?)))
    }
}

impl FromIterator<(TerminalName, Access)> for Grants {
    fn from_iter<I: IntoIterator<Item = (TerminalName, Access)>>(granted: I) -> Self {
        let mut grants = Self::default();
        for (name, access) in granted {
            match access {
                Access::Type => grants.sessions.insert(name),
                Access::Watch => grants.watch.insert(name),
            };
        }
        grants
    }
}

/// One terminal that a caller may open.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RosterEntry")]
pub struct TerminalInfo {
    /// Its name.
    pub name: TerminalName,
    /// What it runs.
    pub kind: TerminalKind,
    /// What the caller may do in it.
    pub access: Access,
    /// Whether it has been started. Opening it starts it.
    pub running: bool,
}

/// What a caller may open.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TerminalList {
    /// The terminals.
    pub sessions: Vec<TerminalInfo>,
    /// Whether the caller is a computer that has been granted programs.
    pub programs: bool,
}

checked_string!(
    /// The name of a file, with no folder.
    FileName,
    check_file_name
);

/// File systems take 255 bytes, and a number may have to be added.
const MAX_FILE_NAME_BYTES: usize = 240;

fn check_file_name(text: &str) -> Result<String> {
    let name = text.trim();
    let is_odd = |character: char| character == '/' || character.is_control();
    if ["", ".", ".."].contains(&name) || name.len() > MAX_FILE_NAME_BYTES || name.contains(is_odd)
    {
        return Err(Error::invalid(format!(
            "{} is not a file's name. Rename the file.",
            quoted(text)
        )));
    }
    Ok(name.to_owned())
}

/// A code that one computer can trade for a token.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PairingCode {
    /// The code, as it is typed.
    pub code: String,
    /// When it stops working.
    pub expires_at: UnixTime,
}

/// A paired computer.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Computer {
    /// What `DELETE /api/computers/{id}` takes.
    pub id: ComputerId,
    /// The number that it claims to have in the game.
    pub computer_id: u32,
    /// Its label, or one made from its number.
    pub label: String,
    /// What it may open.
    pub grants: Grants,
    /// When it last spoke to the panel, to the minute.
    pub last_seen: UnixTime,
    /// Whether it is a turtle that takes orders right now.
    pub turtle: bool,
    /// Whether it is a probe that takes orders right now.
    pub probe: bool,
    /// Whether it takes files and programs right now.
    pub programs: bool,
}
