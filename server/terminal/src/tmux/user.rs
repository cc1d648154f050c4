use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use model::{Result, quoted};
use nix::unistd::{Gid, Uid, User};

use super::unavailable;

/// The system user whom tmux, and everything in it, runs as.
#[derive(Debug, Clone)]
pub(super) struct SessionUser {
    pub name: String,
    pub uid: Uid,
    pub gid: Gid,
    pub shell: PathBuf,
    /// `None` for a user such as `nobody`, who gets a home from the panel.
    pub home: Option<PathBuf>,
}

impl SessionUser {
    /// Looks up the user called `name`. The default is the panel's own user, or `nobody` in place
    /// of root.
    pub fn resolve(name: Option<&str>) -> Result<Self> {
        let own = Uid::effective();
        let name = name.or(own.is_root().then_some("nobody"));
        let user = name.map_or_else(|| User::from_uid(own), User::from_name);
        let user = user.unwrap_or_else(|cause| {
            tracing::warn!("Cannot read the system's user database: {cause}");
            None
        });
        let user = user.ok_or_else(|| {
            unavailable(format!(
                "There is no user {} on this machine. Create it, or name another with \
                 --session-user.",
                quoted(name.unwrap_or(&own.to_string()))
            ))
        })?;
        if user.uid != own && !own.is_root() {
            return Err(unavailable(format!(
                "Only root can run the terminals as {}. Start Blockdeck as root, or leave out \
                 --session-user.",
                user.name
            )));
        }
        let owns_home = user.dir.metadata().is_ok_and(|dir| dir.uid() == user.uid.as_raw());
        Ok(Self {
            name: user.name,
            uid: user.uid,
            gid: user.gid,
            shell: real_shell(user.shell),
            home: owns_home.then_some(user.dir),
        })
    }

    /// Whether processes must change user to become this one.
    pub fn is_other(&self) -> bool {
        self.uid != Uid::effective()
    }
}

fn real_shell(listed: PathBuf) -> PathBuf {
    let refuses_login = listed.ends_with("nologin") || listed.ends_with("false");
    let candidates = (!refuses_login).then_some(listed).into_iter().chain(["/bin/bash".into()]);
    candidates.into_iter().find(|shell| shell.is_file()).unwrap_or_else(|| "/bin/sh".into())
}
