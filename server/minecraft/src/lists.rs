//! The server's JSON lists. As in the game, an entry goes by its UUID, and a bad one is skipped alone.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use model::{Ban, IpBan, UnixTime, shortened};
use serde_json::Value;
use uuid::Uuid;

use crate::ServerDir;
use crate::json::parse_leniently;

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
    /// The name of everyone who has ever joined, which Forge and NeoForge keep.
    ForgeNames,
}

/// What a list holds.
#[derive(Debug, Default)]
pub struct ListContents {
    /// The entries that count. A ban that has expired is not among them.
    pub entries: Vec<ListEntry>,
    /// For each entry that the game skips, a sentence that says why.
    pub skipped: Vec<String>,
}

/// A player on a list.
#[derive(Debug, PartialEq, Eq)]
pub struct ListEntry {
    /// Their name when they were listed, unless the tool that listed them did not know it.
    pub name: Option<String>,
    /// Their dashed UUID, in lower case.
    pub uuid: String,
    /// When a ban was made, as the game writes it.
    pub created: Option<String>,
    /// What only the list of bans fills in.
    pub ban: Ban,
}

impl PlayerListFile {
    /// The file's name in the server's folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ops => "ops.json",
            Self::Whitelist => "whitelist.json",
            Self::Bans => "banned-players.json",
            Self::UserCache => "usercache.json",
            Self::ForgeNames => "usernamecache.json",
        }
    }

    /// Reads the list, blocking. A missing file is an empty list.
    pub fn read(self, dir: &ServerDir) -> io::Result<ListContents> {
        let entries = match read_json(&dir.path().join(self.name()))? {
            Value::Object(names) if self == Self::ForgeNames => {
                let entry = |(uuid, name)| serde_json::json!({ "uuid": uuid, "name": name });
                names.into_iter().map(entry).collect()
            }
            list => entries_of(list)?,
        };
        let mut contents = ListContents::default();
        for (number, entry) in (1..).zip(entries) {
            match ListEntry::read(&entry) {
                Ok(entry) if has_expired(&entry.ban) => {}
                Ok(entry) => contents.entries.push(entry),
                Err(why) => contents.skipped.push(format!(
                    "Entry {number} of {} {why}, so the game skips it: {}",
                    self.name(),
                    shortened(&entry.to_string(), 120)
                )),
            }
        }
        Ok(contents)
    }
}

impl ListEntry {
    fn read(entry: &Value) -> Result<Self, &'static str> {
        let uuid = entry["uuid"].as_str().filter(|text| text.contains('-'));
        let uuid =
            uuid.and_then(|text| Uuid::try_parse(text).ok()).ok_or("has no UUID with dashes")?;
        let name = text(entry.get("name").ok_or("has no name")?);
        let is_placeholder = name.trim().is_empty() || name.eq_ignore_ascii_case("unknown");
        Ok(Self {
            name: (!is_placeholder).then_some(name),
            uuid: uuid.to_string(),
            created: entry["created"].as_str().map(str::to_owned),
            ban: read_ban(entry),
        })
    }
}

/// Reads the banned addresses, blocking. A ban that has expired is left out.
pub fn read_ip_bans(dir: &ServerDir) -> io::Result<Vec<IpBan>> {
    let entries = entries_of(read_json(&dir.path().join("banned-ips.json"))?)?;
    let read = |entry: &Value| {
        let Ban { reason, expires_at, .. } = Some(read_ban(entry)).filter(|it| !has_expired(it))?;
        Some(IpBan { ip: entry["ip"].as_str()?.to_owned(), reason, expires_at })
    };
    Ok(entries.iter().filter_map(read).collect())
}

/// The game takes an end that it cannot read, such as `forever`, as no end.
fn read_ban(entry: &Value) -> Ban {
    let time = |key: &str| {
        let time = jiff::Timestamp::strptime("%Y-%m-%d %H:%M:%S %z", entry[key].as_str()?.trim());
        Some(UnixTime(time.ok()?.as_second()))
    };
    Ban {
        reason: text(&entry["reason"]),
        source: text(&entry["source"]),
        created_at: time("created"),
        expires_at: time("expires"),
    }
}

fn has_expired(ban: &Ban) -> bool {
    ban.expires_at.is_some_and(|end| end.0 < jiff::Timestamp::now().as_second())
}

/// The game reads a number as its digits.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

fn entries_of(list: Value) -> io::Result<Vec<Value>> {
    match list {
        Value::Null => Ok(Vec::new()),
        Value::Array(entries) => Ok(entries),
        _ => Err(io::Error::other("it is not a list in square brackets")),
    }
}

/// Gives null for a file that is missing or empty.
fn read_json(path: &Path) -> io::Result<Value> {
    let read = || {
        if fs::metadata(path)?.len() > MAX_FILE_BYTES {
            return Err(io::Error::other("it is larger than 64 MiB"));
        }
        let bytes = fs::read(path)?;
        if encoding_rs::UTF_8.decode(&bytes).0.trim().is_empty() {
            return Ok(Value::Null);
        }
        parse_leniently(&bytes).map_err(io::Error::other)
    };
    match read() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Value::Null),
        Ok(Value::Null) | Err(_) => {
            thread::sleep(REWRITE_TIME);
            read()
        }
        list => list,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const UUID: &str = "1fe4561d-90c3-4590-a846-b82bd11d0383";

    fn read(file: PlayerListFile, text: impl ToString) -> io::Result<ListContents> {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(file.name()), text.to_string()).unwrap();
        file.read(&ServerDir::new(dir.path().to_owned()))
    }

    #[test]
    fn a_list_edited_on_windows_reads_like_a_clean_one() {
        let upper = UUID.to_uppercase();
        let edited = format!(
            "\u{feff}[ // Staff\r\n {{\"name\": \"Alex\", \"uuid\": \"{upper}\"}},\r\n]\r\n"
        );
        let clean = json!([{ "name": "Alex", "uuid": UUID }]).to_string();
        let [edited, clean] =
            [edited, clean].map(|it| read(PlayerListFile::Ops, it).unwrap().entries);
        assert_eq!((edited.len(), &edited), (1, &clean));
    }

    #[test]
    fn an_empty_file_is_an_empty_list_and_a_broken_one_names_its_line() {
        assert_eq!(read(PlayerListFile::Ops, "\u{feff}\n").unwrap().entries, []);
        let error = read(PlayerListFile::Ops, "[\n{}\n{}]").unwrap_err();
        assert!(error.to_string().contains("line 3"), "{error}");
    }

    #[test]
    fn a_bad_entry_is_skipped_alone_and_named() {
        let undashed = json!({ "name": "Bo", "uuid": UUID.replace('-', "") });
        let list = json!([{ "uuid": UUID }, 7, undashed, { "name": "Alex", "uuid": UUID }]);
        let ListContents { entries, skipped } = read(PlayerListFile::Whitelist, list).unwrap();
        assert_eq!((entries.len(), skipped.len()), (1, 3));
        assert!(skipped[0].starts_with("Entry 1 of whitelist.json has no name"), "{skipped:?}");
    }

    #[test]
    fn a_ban_counts_until_it_expires() {
        let ends = ["2024-01-01 00:00:00 +0000", "2099-01-01 00:00:00 +0100", "forever"];
        let bans = ends.map(|end| json!({ "name": "Bo", "uuid": UUID, "expires": end }));
        let entries = read(PlayerListFile::Bans, json!(bans)).unwrap().entries;
        let ends: Vec<_> = entries.iter().map(|it| it.ban.expires_at).collect();
        assert_eq!(ends, [Some(UnixTime(4_070_905_200)), None]);
    }
}
