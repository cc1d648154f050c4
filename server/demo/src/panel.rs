//! The real `blockdeck` binary, as a child process.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStdin, Command};
use tokio::time::timeout;

use crate::folder::{self, DemoFolder};
use crate::options::Options;

pub const USER: &str = "admin";

const START_TIMEOUT: Duration = Duration::from_secs(60);
const STOP_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Panel {
    pub url: String,
    pub password: String,
    process: Child,
    /// The panel stops when this closes. Held apart, since waiting for the process would close it.
    input: Option<ChildStdin>,
    tmux_socket: Option<PathBuf>,
}

impl Panel {
    /// Starts the panel, and waits until it has tried to reach the game.
    pub async fn start(options: &Options, folder: &DemoFolder) -> Result<Self> {
        let program = std::env::current_exe()?.with_file_name("blockdeck");
        let password = crate::random_text();
        let mut process = Command::new(&program)
            .arg("--simulated")
            .args([OsStr::new("--server-dir"), folder.server_dir().as_os_str()])
            .args([OsStr::new("--data-dir"), folder.data_dir().as_os_str()])
            .args(options.panel_arguments()?)
            // There is no `.env.local` here.
            .current_dir(folder.path())
            .env_clear()
            .env("RUST_LOG", "warn")
            .envs(std::env::vars_os().filter(|(name, _)| !is_panel_setting(name)))
            .envs([("BLOCKDECK_USER", USER), ("BLOCKDECK_PASSWORD", &password)])
            // This is where the terminals' files go, unless the panel runs as root.
            .env("XDG_STATE_HOME", folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // Ctrl+C then reaches only the demo, which stops everything in order.
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .with_context(|| {
                format!("Cannot run {}. `scripts/run --demo` builds it", program.display())
            })?;
        let input = process.stdin.take();
        let mut panel = Self { url: String::new(), password, process, input, tmux_socket: None };
        timeout(START_TIMEOUT, panel.read_start_report())
            .await
            .context("The panel has not started within a minute")??;
        Ok(panel)
    }

    /// Takes the address and the tmux socket from the lines that a starting panel prints.
    async fn read_start_report(&mut self) -> Result<()> {
        let output = self.process.stdout.as_mut().context("The panel has no output")?;
        let mut lines = BufReader::new(output).lines();
        while let Some(line) = lines.next_line().await? {
            let after = |label| line.split_once(label).map(|(_, rest)| rest);
            if let Some(url) = after(" is listening on ") {
                self.url = url.to_owned();
            }
            if line.trim_start().starts_with("Terminals") {
                self.tmux_socket = after(" on the tmux socket ").map(PathBuf::from);
                return Ok(());
            }
        }
        bail!("The panel did not start. Its reason is above.")
    }

    /// Resolves if the panel ends without [`Self::stop`].
    pub async fn ended(&mut self) -> Result<()> {
        let status = self.process.wait().await?;
        ensure!(status.success(), "The panel has ended ({status}), so the demo ends too.");
        Ok(())
    }

    /// Stops the panel, and also its terminals, which would outlive it.
    pub async fn stop(mut self) {
        drop(self.input);
        if timeout(STOP_TIMEOUT, self.process.wait()).await.is_err() {
            _ = self.process.kill().await;
        }
        let Some(socket) = self.tmux_socket else { return };
        let mut kill_server = Command::new("tmux");
        kill_server.arg("-S").arg(&socket).arg("kill-server").kill_on_drop(true);
        // This fails if no terminal was ever opened.
        _ = timeout(STOP_TIMEOUT, kill_server.output()).await;
        // Root's terminals are outside the demo's folder, in one that only this panel has used.
        if let Some(terminals) = socket.ancestors().nth(2).filter(|_| socket.ends_with("run/tmux"))
        {
            folder::delete(terminals);
        }
    }
}

fn is_panel_setting(variable: &OsStr) -> bool {
    let name = variable.to_string_lossy();
    name.starts_with("BLOCKDECK_") || name.starts_with("RCON_")
}
