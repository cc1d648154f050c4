//! The private tmux server, and the commands that the panel sends it.

mod client;
mod folder;
mod home;
mod process;
mod program;
mod user;

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::PathBuf;

use model::screen::Size;
use model::{Error, ErrorCode, Result, TerminalName};
use tokio::sync::{Mutex, OnceCell};
use tokio::time::timeout;

pub use self::client::Client;
pub(crate) use self::client::{ClientInput, MAX_SIZE};
use self::folder::Folder;
use self::process::{COMMAND_TIMEOUT, NO_ANSWER, blocking, executable, find_executable};
use self::user::SessionUser;

const DEFAULT_SIZE: Size = Size { columns: 80, rows: 24 };

/// The panel's settings that concern the terminals.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The panel's data folder, as a canonical path. Each data folder has its own terminals.
    pub data_dir: PathBuf,
    /// The system user whom the terminals run as, if it is not the default one.
    pub session_user: Option<String>,
    /// Whether lynx may run where the system cannot hide local files from it.
    pub unconfined_browser: bool,
}

/// The tmux server of one data folder. It starts with its first terminal, and outlives the panel.
pub struct Tmux {
    user: SessionUser,
    folder: Folder,
    unconfined_browser: bool,
    installed: OnceCell<()>,
    /// Held while a terminal is started, so that two callers do not both start it.
    starting: Mutex<()>,
}

pub(crate) fn unavailable(message: impl Display) -> Error {
    ErrorCode::TerminalUnavailable.because(message.to_string())
}

impl Tmux {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        let user = SessionUser::resolve(settings.session_user.as_deref())?;
        let folder = Folder::choose(&settings.data_dir, &user)?;
        Ok(Self {
            user,
            folder,
            unconfined_browser: settings.unconfined_browser,
            installed: OnceCell::new(),
            starting: Mutex::default(),
        })
    }

    /// The name of the system user whom the terminals run as.
    pub fn user_name(&self) -> &str {
        &self.user.name
    }

    /// Whether a shell has all of the panel's own rights.
    pub fn shares_panel_user(&self) -> bool {
        !self.user.is_other()
    }

    /// The server's socket, provided that tmux is installed. This blocks while it searches `PATH`.
    pub fn socket(&self) -> Result<PathBuf> {
        find_executable().map(|_| self.folder.socket())
    }

    /// The version of tmux, provided that the session user can run it and it is recent enough.
    pub async fn version(&self) -> Result<String> {
        let version = self.run_checked(["-V"]).await?;
        let mut numbers =
            version.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse::<u32>().ok());
        if numbers.next().zip(numbers.next()).is_some_and(|found| found < (3, 2)) {
            return Err(unavailable(format!("This is {version}. Install tmux 3.2 or later.")));
        }
        Ok(version)
    }

    /// The token that `blockdeck mcp` uses in the shells, if there is one. This blocks while it
    /// reads a file.
    pub fn agent_token(&self) -> Option<String> {
        self.folder.agent_token()
    }

    /// Makes `blockdeck mcp` connect to `url` with `token`, also in shells that are already
    /// running. This blocks while it writes files.
    pub fn connect_agents(&self, url: &str, token: &str) -> Result<()> {
        self.folder.write_agent_login(&self.user, url, token).map_err(|e| self.folder.error(e))
    }

    /// The terminals that have been started and have not ended.
    pub async fn running(&self) -> Result<Vec<TerminalName>> {
        let socket = self.folder.socket();
        if !blocking(move || find_executable().map(|_| socket.exists())).await? {
            return Ok(Vec::new());
        }
        match self.run(["list-sessions", "-F", "#{session_name}"], b"").await? {
            Ok(names) => Ok(names.lines().filter_map(|name| name.parse().ok()).collect()),
            Err(message) => {
                // The server leaves its socket behind when its last terminal ends.
                if !message.starts_with("no server running") {
                    tracing::warn!("tmux cannot list the terminals: {message}");
                }
                Ok(Vec::new())
            }
        }
    }

    /// Kills whatever runs in the terminal, and starts its program again. Viewers stay attached.
    pub async fn restart(&self, name: TerminalName) -> Result<()> {
        if !self.running().await?.contains(&name) {
            return self.ensure_running(name, DEFAULT_SIZE).await;
        }
        self.install().await?;
        let pane = format!("={name}:");
        let respawn = ["respawn-pane", "-k", "-t", &pane].map(OsString::from).into_iter();
        self.run_checked(respawn.chain(self.program_arguments(name))).await?;
        self.run_checked(["clear-history", "-t", &pane]).await.map(drop)
    }

    pub(crate) async fn size_of(&self, name: TerminalName) -> Result<Size> {
        let format = "#{window_width} #{window_height}";
        let size = self.run_checked(["display", "-p", "-t", &format!("={name}:"), format]).await?;
        let parsed = size
            .split_once(' ')
            .and_then(|(x, y)| Some(Size { columns: x.parse().ok()?, rows: y.parse().ok()? }));
        if parsed.is_none() {
            tracing::warn!("tmux reports the size of {name} as {size:?}. Assuming 80 by 24.");
        }
        parsed.unwrap_or(DEFAULT_SIZE).within(MAX_SIZE)
    }

    /// Sets the terminal's size, which also stops tmux from resizing it to fit its clients.
    pub(crate) async fn resize(&self, name: TerminalName, size: Size) -> Result<()> {
        let (columns, rows) = (size.columns.to_string(), size.rows.to_string());
        self.run_checked(["resize-window", "-t", &format!("={name}:"), "-x", &columns, "-y", &rows])
            .await
            .map(drop)
    }

    /// Pastes through tmux, because only tmux knows whether the program wants bracketed paste,
    /// especially while the terminal is scrolled back.
    pub(crate) async fn paste(&self, name: TerminalName, text: &str) -> Result<()> {
        let text = crate::input::pasteable(text);
        if !text.is_empty() {
            let script = format!(
                "copy-mode -q -t ={name}: ; load-buffer -b {name} - ; paste-buffer -dp -b {name} -t ={name}:"
            );
            self.run(script.split(' '), text.as_bytes()).await?.map_err(unavailable)?;
        }
        Ok(())
    }

    pub(crate) async fn attach(
        &self,
        name: TerminalName,
        size: Size,
    ) -> Result<(Client, ClientInput)> {
        let mut command = pty_process::Command::new(executable().await?)
            .args(self.global_arguments())
            .args(["attach-session", "-t", &format!("={name}")])
            .env_clear()
            .envs(self.environment())
            .current_dir("/");
        if self.user.is_other() {
            command = command.uid(self.user.uid.as_raw()).gid(self.user.gid.as_raw());
        }
        timeout(COMMAND_TIMEOUT, Client::spawn(command, size))
            .await
            .map_err(|_| unavailable(NO_ANSWER))?
            .map_err(|cause| unavailable(format!("Cannot attach to {name}: {cause}")))
    }

    pub(crate) async fn ensure_running(&self, name: TerminalName, size: Size) -> Result<()> {
        self.install().await?;
        let _starting = self.starting.lock().await;
        if !self.running().await?.contains(&name) {
            let (columns, rows) = (size.columns.to_string(), size.rows.to_string());
            let create = ["new-session", "-d", "-s", name.as_str(), "-x", &columns, "-y", &rows];
            let program = self.program_arguments(name);
            self.run_checked(create.map(OsString::from).into_iter().chain(program)).await?;
        }
        // tmux silently ignores a configuration that it cannot read. Also, a server that an earlier
        // release started still has that release's configuration.
        if !self.is_configured().await? {
            self.run_checked([OsStr::new("source-file"), self.folder.config().as_os_str()]).await?;
            if !self.is_configured().await? {
                return Err(unavailable(format!(
                    "tmux did not load {}. Blockdeck needs tmux 3.2 or later.",
                    self.folder.config().display()
                )));
            }
        }
        Ok(())
    }

    async fn install(&self) -> Result<()> {
        let (folder, user) = (self.folder.clone(), self.user.clone());
        let install = move || folder.install(&user).map_err(|cause| folder.error(cause));
        self.installed.get_or_try_init(|| blocking(install)).await.copied()
    }

    async fn is_configured(&self) -> Result<bool> {
        let show = ["show", "-gv", "prefix", ";", "show", "-gqv", folder::CONFIG_HASH_OPTION];
        Ok(self.run_checked(show).await?.split_whitespace().eq(["None", &folder::config_hash()]))
    }
}
