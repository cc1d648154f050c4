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

/// The `blockdeck` command in the shells. It reads the login from files, because MCP clients clear
/// the environment of the programs that they start, and the panel's address can change while a
/// shell is running.
const LAUNCHER: &str = r#"#!/bin/sh
folder=${0%/*}/..
export BLOCKDECK_URL="${BLOCKDECK_URL:-$(cat "$folder/agent-url")}"
export BLOCKDECK_TOKEN="${BLOCKDECK_TOKEN:-$(cat "$folder/agent-token")}"
exec "$folder/blockdeck" "$@"
"#;

/// The last line of the configuration sets this option, which proves that tmux read all of it.
pub(super) const CONFIG_HASH_OPTION: &str = "@blockdeck-config";

/// The longest path that fits in a Unix socket's address on macOS.
const MAX_SOCKET_PATH_BYTES: usize = 103;

pub(super) fn config_hash() -> String {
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
        // The name includes the user, so that after a change of user the old user's shells are not
        // reused.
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

    /// Writes all the files that tmux and its programs need.
    pub fn install(&self, user: &SessionUser) -> io::Result<()> {
        self.create()?;
        make_dir(&self.bin(), 0o755)?;
        for own in ["run", "browser"].into_iter().chain(user.home.is_none().then_some("home")) {
            make_dir(&self.file(own), 0o700)?;
            chown_to(&self.file(own), user)?;
        }
        let config = format!("{TMUX_CONF}\nset -g {CONFIG_HASH_OPTION} {}\n", config_hash());
        replace_file(&self.config(), 0o644, config.as_bytes())?;
        for (name, text) in FIXED_FILES {
            replace_file(&self.file(name), 0o644, text.as_bytes())?;
        }
        replace_file(&self.bin().join("blockdeck"), 0o755, LAUNCHER.as_bytes())?;
        // The original may be somewhere that the session user cannot reach, such as `/root`.
        replace_file(&self.file("blockdeck"), 0o755, open_own_binary()?)
    }

    pub fn agent_token(&self) -> Option<String> {
        let path = self.file("agent-token");
        // The read is limited, because the session user can make this file any size.
        let token = File::open(&path).and_then(|file| io::read_to_string(file.take(256)));
        if let Err(cause) = &token
            && cause.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!("Cannot read {}: {cause}", path.display());
        }
        token.ok()
    }

    pub fn write_agent_login(&self, user: &SessionUser, url: &str, token: &str) -> io::Result<()> {
        self.create()?;
        replace_file(&self.file("agent-url"), 0o644, url.as_bytes())?;
        replace_file(&self.file("agent-token"), 0o400, token.as_bytes())?;
        chown_to(&self.file("agent-token"), user)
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

/// The mode is set explicitly, because a strict umask would lock the session user out.
fn make_dir(path: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir_all(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Replaces the file atomically, so that a program that reads or runs the old one is not disturbed.
fn replace_file(path: &Path, mode: u32, mut contents: impl Read) -> io::Result<()> {
    let temporary = path.with_extension("new");
    _ = fs::remove_file(&temporary);
    let mut file = File::options().write(true).create_new(true).mode(mode).open(&temporary)?;
    io::copy(&mut contents, &mut file)?;
    file.set_permissions(Permissions::from_mode(mode))?;
    fs::rename(temporary, path)
}

fn chown_to(path: &Path, user: &SessionUser) -> io::Result<()> {
    if user.is_other() {
        chown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
    }
    Ok(())
}
