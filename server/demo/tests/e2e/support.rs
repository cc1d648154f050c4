//! The built demo, with a home and a temporary folder of its own.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use reqwest::{Client, Method, RequestBuilder};
use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

pub const DEMO: &str = env!("CARGO_BIN_EXE_blockdeck-demo");

/// Only a test that is going to fail waits this long.
const DEADLINE: Duration = Duration::from_secs(90);

/// Looks again and again until `is_so`.
pub async fn eventually(what: &str, mut is_so: impl AsyncFnMut() -> bool) {
    let wait = async {
        while !is_so().await {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(DEADLINE, wait).await.unwrap_or_else(|_| panic!("gave up waiting until {what}"));
}

/// `program` in `home`, with nothing of the environment that the tests run in.
pub fn command(program: impl AsRef<Path>, home: &TempDir) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.envs([("HOME", home.path()), ("TMPDIR", home.path())]).current_dir(home.path());
    command.args(["--bind", "127.0.0.1:0"]).stdout(Stdio::piped());
    command
}

/// A demo, or a panel without one.
pub struct Running {
    process: Child,
    printed: String,
    pub url: String,
}

impl Running {
    pub async fn demo(command: &mut Command) -> Self {
        Self::start(command, "Address", "Ctrl+C").await
    }

    pub async fn plain_panel(home: &TempDir) -> Self {
        let mut command = command(Path::new(DEMO).with_file_name("blockdeck"), home);
        Self::start(&mut command, "listening on", "  Terminals ").await
    }

    async fn start(command: &mut Command, url_label: &str, last_line: &str) -> Self {
        let (mut process, mut printed) = (command.spawn().unwrap(), String::new());
        let mut output = BufReader::new(process.stdout.as_mut().unwrap());
        while !printed.contains(last_line) {
            let length = timeout(DEADLINE, output.read_line(&mut printed)).await.unwrap().unwrap();
            assert!(length > 0, "it ended after printing:\n{printed}");
        }
        let mut running = Self { process, printed, url: String::new() };
        running.url = running.printed_after(url_label).to_owned();
        running
    }

    /// The word that it has printed after `label`.
    pub fn printed_after(&self, label: &str) -> &str {
        let (_, rest) = self.printed.split_once(label).expect(&self.printed);
        rest.split_whitespace().next().unwrap().trim_end_matches('"')
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        #[allow(deprecated, reason = "it is the provider that the binary uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().no_proxy().tls_certs_only([]).timeout(DEADLINE);
        client.build().unwrap().request(method, format!("{}{path}", self.url))
    }

    fn as_admin(&self, method: Method, path: &str) -> RequestBuilder {
        self.request(method, path).basic_auth("admin", Some(self.printed_after("Password")))
    }

    pub async fn page(&self, path: &str) -> String {
        self.as_admin(Method::GET, path).send().await.unwrap().text().await.unwrap()
    }

    pub async fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.page(path).await).unwrap()
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        let response = self.as_admin(Method::POST, path).json(&body).send().await.unwrap();
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert!(status.is_success(), "{path}: {text}");
        serde_json::from_str(&text).unwrap_or_default()
    }

    pub async fn tmux_socket(&self) -> PathBuf {
        let status = self.get("/api/status").await;
        status["terminals"]["path"].as_str().expect("the tests need tmux").into()
    }

    pub async fn stop(&mut self, signal: Signal) -> ExitStatus {
        kill(Pid::from_raw(self.process.id().unwrap() as i32), signal).unwrap();
        self.ended().await
    }

    pub async fn ended(&mut self) -> ExitStatus {
        timeout(DEADLINE, self.process.wait()).await.unwrap().unwrap()
    }
}

impl Drop for Running {
    /// After a failed test, this lets the demo clean up.
    fn drop(&mut self) {
        if let Some(pid) = self.process.id() {
            _ = kill(Pid::from_raw(pid as i32), Signal::SIGTERM);
        }
    }
}

/// Deletes the terminals' files of a panel that no demo has cleaned up after. Root's are not in its
/// home.
pub fn delete_terminal_files(socket: &Path) {
    _ = std::fs::remove_dir_all(socket.ancestors().nth(2).unwrap());
}
