use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use model::{IpBan, UnixTime};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::ServerDir;

/// Room for about a quarter of a million bans.
const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;

/// The game rewrites a list in place, so a read can catch half of it.
const REWRITE_TIME: Duration = Duration::from_millis(30);

/// One of the server's JSON lists of players.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayerListFile {
    /// The operators.
    Ops,
    /// The whitelist.
    Whitelist,
    /// The banned players.
    Bans,
    /// The names of those who have joined lately.
    UserCache,
}

/// A player on a list.
#[derive(Debug, PartialEq, Eq, Deserialize)]
pub struct ListEntry {
    /// Their name when they were listed.
    pub name: String,
    /// Their dashed UUID.
    pub uuid: Option<String>,
    /// When a ban was made, as the game writes it.
    pub created: Option<String>,
}

impl ListEntry {
    /// When a ban was made, if that is written as the game writes it.
    pub fn created_at(&self) -> Option<UnixTime> {
        let time =
            jiff::Timestamp::strptime("%Y-%m-%d %H:%M:%S %z", self.created.as_ref()?).ok()?;
        Some(UnixTime(time.as_second()))
    }
}

impl PlayerListFile {
    /// The file's name in the server's folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ops => "ops.json",
            Self::Whitelist => "whitelist.json",
            Self::Bans => "banned-players.json",
            Self::UserCache => "usercache.json",
        }
    }

    /// Reads the list, blocking. A missing file is an empty list.
    pub fn read(self, dir: &ServerDir) -> io::Result<Vec<ListEntry>> {
        read_list(&dir.path().join(self.name()))
    }
}

/// Reads the banned addresses, blocking.
pub fn read_ip_bans(dir: &ServerDir) -> io::Result<Vec<IpBan>> {
    read_list(&dir.path().join("banned-ips.json"))
}

fn read_list<T: DeserializeOwned>(path: &Path) -> io::Result<Vec<T>> {
    let read = || -> io::Result<Option<Vec<T>>> {
        if fs::metadata(path)?.len() > MAX_FILE_BYTES {
            return Err(io::Error::other("it is larger than 64 MiB"));
        }
        let bytes = fs::read(path)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Ok(if text.trim().is_empty() { None } else { Some(serde_json::from_str(&text)?) })
    };
    match read() {
        Ok(Some(entries)) => Ok(entries),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Ok(None) | Err(_) => {
            thread::sleep(REWRITE_TIME);
            read().map(Option::unwrap_or_default)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_ops(text: &str) -> io::Result<Vec<ListEntry>> {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("ops.json"), text).unwrap();
        PlayerListFile::Ops.read(&ServerDir::new(dir.path().to_owned()))
    }

    #[test]
    fn a_list_saved_on_windows_reads_like_a_clean_one() {
        let entries = read_ops("\u{feff}[\r\n {\"name\": \"Alex\", \"level\": 4}\r\n]\r\n");
        assert_eq!(
            entries.unwrap(),
            [ListEntry { name: "Alex".into(), uuid: None, created: None }]
        );
    }

    #[test]
    fn an_empty_file_is_an_empty_list_and_a_broken_one_names_its_line() {
        assert_eq!(read_ops("\n").unwrap(), []);
        assert!(
            read_ops("[\n{\"name\": \"Alex\"},\n]").unwrap_err().to_string().contains("line 3")
        );
    }
}
