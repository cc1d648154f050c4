//! The built binary, on a port and a data folder of its own.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::game::Game;
use super::http::{Answer, Client};
use super::{DEADLINE, eventually};

pub const PASSWORD: &str = "correct horse: battery";

/// How to start a panel.
pub struct Launch {
    /// Its current folder and its home. The data folder is inside.
    pub dir: TempDir,
    arguments: Vec<String>,
    variables: Vec<(&'static str, String)>,
    /// What the panels that it has started have logged.
    log: Arc<Mutex<String>>,
}

/// What a command printed.
#[derive(Debug)]
pub struct Printed {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Launch {
    pub fn new() -> Self {
        let variables = vec![("BLOCKDECK_PASSWORD", PASSWORD.to_owned())];
        Self {
            dir: tempfile::tempdir().unwrap(),
            arguments: Vec::new(),
            variables,
            log: Arc::default(),
        }
    }

    pub fn flag(mut self, name: &str, value: impl AsRef<Path>) -> Self {
        self.arguments.extend([name.to_owned(), value.as_ref().display().to_string()]);
        self
    }

    /// Sets a variable. An empty one counts as unset.
    pub fn env(mut self, name: &'static str, value: impl ToString) -> Self {
        self.variables.push((name, value.to_string()));
        self
    }

    /// The binary with these settings, and nothing of the environment that the tests run in.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_blockdeck"));
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.dir.path());
        command
            .env("BLOCKDECK_DATA_DIR", self.dir.path().join("data"))
            .envs(self.variables.clone());
        command.args(&self.arguments).current_dir(self.dir.path()).kill_on_drop(true);
        command
    }

    /// Runs a command to its end.
    pub async fn run(&self, arguments: &[&str]) -> Printed {
        let output =
            timeout(DEADLINE, self.command().args(arguments).output()).await.unwrap().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Printed { succeeded: output.status.success(), stdout, stderr }
    }

    pub async fn start(self) -> Panel {
        let (process, banner) = self.serve("127.0.0.1:0").await;
        let url = after(&banner, "listening on ").unwrap().to_owned();
        Panel { launch: self, process, banner, url }
    }

    async fn serve(&self, address: &str) -> (Child, String) {
        let mut command = self.command();
        command.args(["--bind", address]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let (mut lines, log) =
            (BufReader::new(process.stderr.take().unwrap()).lines(), self.log.clone());
        tokio::spawn(async move {
            while let Ok(Some(line)) = lines.next_line().await {
                // A test that fails shows this. A benchmark's table has no room for it.
                if cfg!(debug_assertions) {
                    eprintln!("{line}");
                }
                log.lock().extend([&line, "\n"]);
            }
        });
        let mut output = BufReader::new(process.stdout.as_mut().unwrap());
        let mut banner = String::new();
        while !banner.contains("  Terminals ") {
            let length = timeout(DEADLINE, output.read_line(&mut banner)).await.unwrap().unwrap();
            assert!(length > 0, "the panel ended after printing:\n{banner}");
        }
        (process, banner)
    }
}

/// The rest of the line of `text` on which `label` stands.
pub fn after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    Some(text.split_once(label)?.1.lines().next()?.trim())
}

pub struct Panel {
    process: Child,
    pub launch: Launch,
    /// What it printed at its start.
    pub banner: String,
    pub url: String,
}

impl Panel {
    /// A panel with no Minecraft server.
    pub async fn alone() -> Self {
        Launch::new().start().await
    }

    pub async fn beside(game: &Game) -> Self {
        Launch::new().flag("--server-dir", game.dir()).start().await
    }

    pub async fn stop(&mut self, signal: Signal) {
        kill(self.pid(), signal).unwrap();
        let status = timeout(DEADLINE, self.process.wait()).await.unwrap().unwrap();
        assert!(status.success() || signal == Signal::SIGKILL, "{status}");
    }

    /// Starts it again, at the same address.
    pub async fn resume(&mut self) {
        (self.process, self.banner) = self.launch.serve(&self.url["http://".len()..]).await;
    }

    /// Stops it, and starts it again on another Minecraft server's folder.
    pub async fn switch_to(&mut self, server_dir: &Path) {
        self.stop(Signal::SIGTERM).await;
        let arguments = &mut self.launch.arguments;
        let flag = arguments.iter().position(|it| it == "--server-dir").unwrap();
        arguments[flag + 1] = server_dir.display().to_string();
        self.resume().await;
    }

    /// Everything that it has logged, across restarts.
    pub fn log(&self) -> String {
        self.launch.log.lock().clone()
    }

    /// Waits for a line of the log that holds `wanted`, and gives it.
    pub async fn logs(&self, wanted: &str) -> String {
        let log = eventually(async || self.log(), |log| log.contains(wanted)).await;
        log.lines().find(|line| line.contains(wanted)).unwrap().to_owned()
    }

    pub async fn status(&self) -> Value {
        self.admin().get("/api/status").await.json()
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.process.id().unwrap() as i32)
    }

    pub fn anonymous(&self) -> Client {
        Client::anonymous(&self.url)
    }

    pub fn admin(&self) -> Client {
        self.anonymous().basic("admin", PASSWORD)
    }

    pub async fn command(&self, command: &str) -> Answer {
        self.admin().post("/api/command", json!({ "command": command })).await
    }

    /// Starts a job as the admin, and gives its id.
    pub async fn start_job(&self, path: &str, body: Value) -> Value {
        let answer = self.admin().post(path, body).await;
        assert_eq!(answer.status, 202, "{}", answer.text);
        serde_json::from_str::<Value>(&answer.text).unwrap()["job_id"].take()
    }

    pub async fn ended_job(&self, id: &Value) -> Value {
        let job = async || self.admin().get(&format!("/api/jobs/{id}")).await.json();
        eventually(job, |job| job["state"] != "running").await
    }

    /// The result of a job that has to succeed.
    pub async fn run_job(&self, path: &str, body: Value) -> Value {
        let mut job = self.ended_job(&self.start_job(path, body).await).await;
        assert_eq!(job["state"], "done", "{job}");
        job["result"].take()
    }

    /// Makes a backup, and gives its id.
    pub async fn back_up(&self) -> Value {
        self.run_job("/api/backups", json!({})).await["id"].take()
    }

    /// With a limit of 0, every write of the panel to a file fails, as on a full disk.
    pub fn limit_file_size(&self, limit: &str) {
        let arguments = [format!("--pid={}", self.pid()), format!("--fsize={limit}:unlimited")];
        assert!(std::process::Command::new("prlimit").args(arguments).status().unwrap().success());
    }

    pub async fn token(&self, role: &str) -> String {
        self.admin()
            .post("/api/tokens", json!({ "name": "test", "role": role }))
            .await
            .field("token")
    }

    pub async fn pairing_code(&self, grants: Value) -> String {
        self.admin().post("/api/pairing-codes", grants).await.field("code")
    }

    /// Pairs without any Lua, and gives the computer's id and a client with its token.
    pub async fn pair(&self, grants: Value) -> (Value, Client) {
        let holder = self.anonymous().basic("", &self.pairing_code(grants).await);
        let paired = holder.post("/api/pair", json!({ "computer_id": 7, "label": "Lab" })).await;
        (paired.json()["id"].clone(), self.anonymous().basic("computer", &paired.field("token")))
    }

    /// Adds an account that is named for its role.
    pub async fn account(&self, role: &str) -> Client {
        let account = json!({ "name": role, "role": role, "password": PASSWORD });
        self.admin().post("/api/accounts", account).await.json();
        self.anonymous().basic(role, PASSWORD)
    }

    /// The panel's database, for moving its times into the past.
    pub async fn database(&self) -> sqlx_sqlite::SqlitePool {
        let path = self.launch.dir.path().join("data/blockdeck.db");
        sqlx_sqlite::SqlitePool::connect(path.to_str().unwrap()).await.unwrap()
    }

    /// Runs SQL on that database.
    pub async fn alter(&self, statements: &'static str) {
        let database = self.database().await;
        sqlx::raw_sql(statements).execute(&database).await.unwrap();
        database.close().await;
    }

    /// The audit log, oldest first, as `actor door action detail: outcome`.
    pub async fn audit(&self) -> Vec<String> {
        let log = self.admin().get("/api/audit").await.json();
        let line = |entry: &Value| {
            let [who, door, action, detail, outcome] =
                ["actor", "door", "action", "detail", "outcome"]
                    .map(|key| entry[key].as_str().unwrap());
            format!("{who} {door} {action} {detail}: {outcome}")
        };
        log["entries"].as_array().unwrap().iter().rev().map(line).collect()
    }

    fn tmux_socket(&self) -> Option<PathBuf> {
        after(&self.banner, "on the tmux socket ").map(PathBuf::from)
    }

    /// Asks this panel's own tmux server.
    pub fn tmux(&self, arguments: &[&str]) -> String {
        let socket = self.tmux_socket().expect("the tests need tmux; scripts/test installs it");
        let output =
            std::process::Command::new("tmux").arg("-uS").arg(socket).args(arguments).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim_end().to_owned()
    }

    /// The size of a terminal, as `80x24`.
    pub fn size_of(&self, terminal: &str) -> String {
        self.tmux(&[
            "display",
            "-p",
            "-t",
            &format!("={terminal}:"),
            "#{window_width}x#{window_height}",
        ])
    }
}

impl Drop for Panel {
    fn drop(&mut self) {
        _ = self.process.start_kill();
        if let Some(socket) = self.tmux_socket() {
            self.tmux(&["kill-server"]);
            _ = std::fs::remove_dir_all(socket.ancestors().nth(2).unwrap());
        }
    }
}
