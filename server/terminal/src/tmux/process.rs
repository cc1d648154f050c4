//! Runs tmux and other programs as the session user.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use model::Result;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::time::timeout;

use super::{Tmux, unavailable};

/// tmux answers in milliseconds, unless someone with a shell has stopped it.
pub(super) const COMMAND_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const NO_ANSWER: &str = "tmux does not answer. Kill the tmux server, and try again.";

impl Tmux {
    /// Runs a command that has to succeed.
    pub(super) async fn run_checked(
        &self,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<String> {
        let refused = |why| {
            unavailable(format!("A tmux command failed: {why}. Blockdeck needs tmux 3.2 or later."))
        };
        self.run(args, b"").await?.map_err(refused)
    }

    /// Runs a command, and returns its output or tmux's error message.
    pub(super) async fn run(
        &self,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
        input: &[u8],
    ) -> Result<Result<String, String>> {
        let mut command = Command::new(executable().await?);
        command.args(self.global_arguments()).args(args).current_dir("/");
        self.run_as_session_user(command, input).await
    }

    pub(super) async fn run_as_session_user(
        &self,
        mut command: Command,
        input: &[u8],
    ) -> Result<Result<String, String>> {
        command.env_clear().envs(self.environment()).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if self.user.is_other() {
            command.uid(self.user.uid.as_raw()).gid(self.user.gid.as_raw());
        }
        let run_to_exit = async {
            let mut process = command.spawn()?;
            if let Some(mut stdin) = process.stdin.take() {
                // If the program refuses the input, its error message says why.
                _ = stdin.write_all(input).await;
            }
            process.wait_with_output().await
        };
        let output = timeout(COMMAND_TIMEOUT, run_to_exit)
            .await
            .map_err(|_| unavailable(NO_ANSWER))?
            .map_err(|cause| {
                unavailable(format!("Cannot run tmux as {}: {cause}.", self.user.name))
            })?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        Ok(if output.status.success() {
            Ok(text(&output.stdout))
        } else {
            Err(text(&output.stderr))
        })
    }

    pub(super) fn global_arguments(&self) -> [OsString; 5] {
        let (socket, config) = (self.folder.socket().into(), self.folder.config().into());
        ["-u".into(), "-S".into(), socket, "-f".into(), config]
    }

    /// The whole environment of tmux and its shells. They do not inherit the panel's, which holds
    /// secrets.
    pub(super) fn environment(&self) -> [(&'static str, OsString); 8] {
        let mut path = self.folder.bin().into_os_string();
        path.push(":");
        path.push(std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into()));
        let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
        [
            ("HOME", self.folder.home_of(&self.user).into()),
            ("USER", self.user.name.clone().into()),
            ("LOGNAME", self.user.name.clone().into()),
            ("SHELL", self.user.shell.clone().into()),
            ("PATH", path),
            ("LANG", locale.into()),
            ("TERM", "xterm-256color".into()),
            ("COLORTERM", "truecolor".into()),
        ]
    }
}

pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(unavailable)?
}

pub(super) async fn executable() -> Result<PathBuf> {
    blocking(find_executable).await
}

/// tmux is looked up at each use, so that installing it needs no restart of the panel.
pub(super) fn find_executable() -> Result<PathBuf> {
    which::which("tmux").map_err(|_| {
        unavailable("tmux is not installed. Install it, for example with: sudo apt install tmux")
    })
}
