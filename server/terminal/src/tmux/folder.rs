use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};

use model::{Error, Result};
use nix::unistd::Uid;
use sha2::{Digest, Sha256};

use super::unavailable;
use super::user::SessionUser;

const TMUX_CONF: &str = include_str!("../../../../assets/terminal/tmux.conf");
const FIXED_FILES: [(&str, &str); 4] = [
    ("inputrc", include_str!("../../../../assets/terminal/inputrc")),
    ("lynx.cfg", include_str!("../../../../assets/terminal/lynx.cfg")),
    ("lynx.lss", include_str!("../../../../assets/terminal/lynx.lss")),
    ("start.html", include_str!("../../../../assets/terminal/start.html")),
];

/// `blockdeck` as the shells see it. MCP clients drop the environment of what they start, and the
/// panel's address can change while a shell lives, so the login is read from files.
const LAUNCHER: &str = r#"#!/bin/sh
folder=${0%/*}/..
export BLOCKDECK_URL="${BLOCKDECK_URL:-$(cat "$folder/agent-url")}"
export BLOCKDECK_TOKEN="${BLOCKDECK_TOKEN:-$(cat "$folder/agent-token")}"
exec "$folder/blockdeck" "$@"
"#;

/// The last line of the configuration sets this option, which proves that tmux read all of it.
pub(super) const STAMP_OPTION: &str = "@blockdeck-config";

/// The room for a path in a Unix socket's address, on macOS.
const MAX_SOCKET_PATH_BYTES: usize = 103;

pub(super) fn config_stamp() -> String {
    hex::encode(&Sha256::digest(TMUX_CONF)[..8])
}

/// Where the terminals' socket, configuration and copy of the binary are.
///
/// It is apart from the data folder, which the session user must not enter, and outside `/tmp` and
/// `/run`, which get emptied. Only the panel's user can add or rename entries in it, so a shell
/// cannot plant a link for the panel to write through.
#[derive(Debug, Clone)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn choose(data_dir: &Path, user: &SessionUser) -> Result<Self> {
        let parent = if Uid::effective().is_root() {
            PathBuf::from("/var/lib/blockdeck-terminals")
        } else {
            let dirs = directories::BaseDirs::new()
                .ok_or_else(|| unavailable("The terminals need a home folder. Set HOME."))?;
            dirs.state_dir().unwrap_or(dirs.data_local_dir()).join("blockdeck-terminals")
        };
        // With the user in the name, a change of user never reaches the former one's shells.
        let hash = hex::encode(&Sha256::digest(data_dir.as_os_str().as_bytes())[..5]);
        let folder = Self(parent.join(format!("{hash}-{}", user.uid)));
        if folder.socket().as_os_str().len() > MAX_SOCKET_PATH_BYTES {
            return Err(unavailable(format!(
                "{} is too long a path for a socket. Set XDG_STATE_HOME to a shorter folder.",
                folder.socket().display()
            )));
        }
        Ok(folder)
    }

    pub fn socket(&self) -> PathBuf {
        self.file("run/tmux")
    }

    pub fn config(&self) -> PathBuf {
        self.file("tmux.conf")
    }

    pub fn bin(&self) -> PathBuf {
        self.file("bin")
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn home_of(&self, user: &SessionUser) -> PathBuf {
        user.home.clone().unwrap_or_else(|| self.file("home"))
    }

    pub fn error(&self, cause: io::Error) -> Error {
        unavailable(format!("Cannot set up the terminals in {}: {cause}.", self.0.display()))
    }

    /// Writes all that tmux and its programs need.
    pub fn install(&self, user: &SessionUser) -> io::Result<()> {
        self.create()?;
        make_dir(&self.bin(), 0o755)?;
        for own in ["run", "browser"].into_iter().chain(user.home.is_none().then_some("home")) {
            make_dir(&self.file(own), 0o700)?;
            give(&self.file(own), user)?;
        }
        let config = format!("{TMUX_CONF}\nset -g {STAMP_OPTION} {}\n", config_stamp());
        replace(&self.config(), 0o644, config.as_bytes())?;
        for (name, text) in FIXED_FILES {
            replace(&self.file(name), 0o644, text.as_bytes())?;
        }
        replace(&self.bin().join("blockdeck"), 0o755, LAUNCHER.as_bytes())?;
        // The original may be somewhere that the session user cannot reach, such as `/root`.
        replace(&self.file("blockdeck"), 0o755, open_own_binary()?)
    }

    pub fn agent_token(&self) -> Option<String> {
        // The session user can write to this file, so its size proves nothing.
        io::read_to_string(File::open(self.file("agent-token")).ok()?.take(256)).ok()
    }

    pub fn write_agent_login(&self, user: &SessionUser, url: &str, token: &str) -> io::Result<()> {
        self.create()?;
        replace(&self.file("agent-url"), 0o644, url.as_bytes())?;
        replace(&self.file("agent-token"), 0o400, token.as_bytes())?;
        give(&self.file("agent-token"), user)
    }

    fn create(&self) -> io::Result<()> {
        self.0.parent().into_iter().chain([&*self.0]).try_for_each(|dir| make_dir(dir, 0o755))
    }
}

/// An upgrade may have replaced the file since the panel started; Linux still has the running one.
fn open_own_binary() -> io::Result<File> {
    File::open(if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe()?
    })
}

/// The mode is set outright, since a strict umask would shut the session user out.
fn make_dir(path: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir_all(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Swaps in a whole new file, so that a program that is reading or running the old one goes on.
fn replace(path: &Path, mode: u32, mut contents: impl Read) -> io::Result<()> {
    let draft = path.with_extension("new");
    _ = fs::remove_file(&draft);
    let mut file = File::options().write(true).create_new(true).mode(mode).open(&draft)?;
    io::copy(&mut contents, &mut file)?;
    file.set_permissions(Permissions::from_mode(mode))?;
    fs::rename(draft, path)
}

fn give(path: &Path, user: &SessionUser) -> io::Result<()> {
    if user.is_other() {
        chown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
    }
    Ok(())
}
