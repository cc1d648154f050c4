//! The files and programs of in-game computers.

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{checked_string, word_enum};
use crate::{Error, Result, quoted};

/// The largest file that is pushed or pulled. A computer's whole disk holds 1,000,000 bytes by default.
pub const MAX_COMPUTER_FILE_BYTES: usize = 1024 * 1024;

checked_string!(
    /// A path on a computer.
    ComputerPath,
    check_path
);

const MAX_PATH_BYTES: usize = 255;

/// The mod drops these characters from a path without a word, and so would use another file.
fn check_path(text: &str) -> Result<String> {
    let is_allowed = |byte| matches!(byte, b' '..=b'~') && !br#""*:<>?|\"#.contains(&byte);
    if text.trim().is_empty() || text.len() > MAX_PATH_BYTES || !text.bytes().all(is_allowed) {
        return Err(Error::invalid(format!(
            "{} is not a path on a computer. Use up to {MAX_PATH_BYTES} ASCII characters, and none of \" * : < > ? | \\.",
            quoted(text)
        )));
    }
    Ok(text.to_owned())
}

/// A computer that has been granted programs.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProgrammableComputer {
    /// Its label.
    pub label: String,
    /// The number that it claims to have in the game.
    pub number: u32,
    /// Whether it takes files and programs right now.
    pub connected: bool,
    /// Whether it is a turtle.
    pub turtle: bool,
}

/// The computers that have been granted programs, or the files in a folder of one.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ComputerListing {
    /// The computers.
    Computers {
        /// In the order in which they were paired.
        computers: Vec<ProgrammableComputer>,
    },
    /// One folder.
    Files {
        /// What is in it.
        files: Vec<ComputerFile>,
        /// The bytes that are free on its drive, unless that has no limit.
        free: Option<u64>,
    },
}

/// A file or a folder on a computer.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ComputerFile {
    /// Its name.
    pub name: String,
    /// Its bytes. A folder has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
}

/// What is in a file: text if it is UTF-8, and Base64 if not.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileContents {
    /// As it is.
    Text(String),
    /// Encoded.
    Base64(String),
}

impl FileContents {
    /// Wraps a file's bytes.
    pub fn new(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(
            |binary| Self::Base64(BASE64_STANDARD.encode(binary.as_bytes())),
            Self::Text,
        )
    }

    /// The file's bytes.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self {
            Self::Text(text) => Ok(text.into_bytes()),
            Self::Base64(encoded) => BASE64_STANDARD.decode(encoded).map_err(|cause| {
                Error::invalid(format!("This is not Base64: {cause}")).in_field("base64")
            }),
        }
    }
}

word_enum!(
    /// How far a program has come.
    ProgramState, "a state of a program" {
        /// It has not ended yet.
        Running = "running",
        /// It has ended by itself.
        Ended = "ended",
        /// It has thrown an error, or did not compile.
        Failed = "failed",
        /// Someone has stopped it.
        Stopped = "stopped",
    }
);

/// What a computer says of the program that the panel last started on it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProgramReport {
    /// How far it has come.
    pub state: ProgramState,
    /// What it has printed.
    pub output: String,
    /// How many bytes before `output` are left out, because it printed more than is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<u64>,
    /// Its error, with the file and the line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The `from` that gives what it prints next.
    pub next: u64,
}
