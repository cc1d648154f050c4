//! `serve --background`, `status`, `stop` and `restart`, for machines without systemd.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::environment;
use super::instance::{Instance, Launch};
use super::serve::LAST_LINE_LABEL;

/// Tells a panel to leave the session of the terminal that it was started from.
pub const DETACH_VARIABLE: &str = "BLOCKDECK_DETACH";

/// Names what restarts the panel by itself. The systemd unit sets it.
const SUPERVISOR_VARIABLE: &str = "BLOCKDECK_SUPERVISOR";

const LOG_FILE: &str = "panel.log";

/// A longer log is put aside at the next start.
const MAX_LOG_BYTES: u64 = 10 * 1024 * 1024;

const STOP_TIMEOUT: Duration = Duration::from_secs(20);

impl Launch {
    /// How this process was started, without what only concerns its start.
    pub fn of_this_process() -> Result<Self> {
        let is_kept = |it: &String| !matches!(&**it, "--background" | "--open");
        let settings = environment::original()
            .iter()
            .filter(|(name, _)| environment::is_setting(name) && name != DETACH_VARIABLE);
        let stored = |(name, value): &(String, String)| {
            (name.clone(), (!environment::is_secret(name)).then(|| value.clone()))
        };
        Ok(Self {
            folder: std::env::current_dir().unwrap_or_else(|_| "/".into()),
            arguments: std::env::args_os()
                .skip(1)
                .map(|it| it.to_string_lossy().into_owned())
                .filter(is_kept)
                .collect(),
            variables: settings.map(stored).collect(),
        })
    }

    /// The command that starts such a panel. Secrets come from this process's environment.
    fn command(&self) -> Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        let (settings, others): (Vec<_>, Vec<_>) = environment::original()
            .iter()
            .cloned()
            .partition(|(name, _)| environment::is_setting(name));
        command
            .args(&self.arguments)
            .current_dir(&self.folder)
            .env_clear()
            .envs(others)
            .env(DETACH_VARIABLE, "1");
        for (name, stored) in &self.variables {
            let own = settings.iter().find(|(own, _)| own == name).map(|(_, value)| value);
            match stored.as_ref().or(own) {
                Some(value) => _ = command.env(name, value),
                None if name == "RCON_PASSWORD" => bail!(
                    "The panel was started with {name}, which is not stored. Set it again, or put it into .env.local."
                ),
                None => {}
            }
        }
        Ok(command)
    }
}

/// Starts a panel that outlives this process, and shows what it prints at its start.
pub fn start(launch: &Launch, data_dir: &Path) -> Result<Instance> {
    Instance::require_none(data_dir)?;
    let path = data_dir.join(LOG_FILE);
    let open_log = || {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(data_dir)?;
        if path.metadata().is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
            fs::rename(&path, path.with_extension("log.old"))?;
        }
        let (log, mut news) =
            (File::options().create(true).append(true).open(&path)?, File::open(&path)?);
        news.seek(io::SeekFrom::End(0)).map(|_| (log, news))
    };
    let (log, mut news) = open_log().with_context(|| format!("Cannot write {}", path.display()))?;
    // Its first lines can hold the admin's password, which must not end up in the log.
    let mut panel =
        launch.command()?.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log).spawn()?;
    let mut lines = BufReader::new(panel.stdout.take().context("The panel has no output")?).lines();
    let has_started = lines
        .by_ref()
        .map_while(Result::ok)
        .inspect(|line| println!("{line}"))
        .any(|line| line.trim_start().starts_with(LAST_LINE_LABEL));

    if !has_started {
        panel.wait()?;
    }
    let mut complaints = String::new();
    news.read_to_string(&mut complaints)?;
    ensure!(has_started, "{}", complaints.trim_start_matches("blockdeck: ").trim_end());
    eprint!("{complaints}");
    println!(
        "It runs in the background, and logs to {}. `blockdeck stop` ends it.",
        path.display()
    );
    Instance::find(data_dir)?.context("The panel has ended again")
}

pub fn status(data_dir: &Path) -> Result<()> {
    let Some(Instance { pid, url, started_at, .. }) = Instance::find(data_dir)? else {
        println!("No panel is running on {}.", data_dir.display());
        // As init scripts have it.
        std::process::exit(3);
    };
    println!(
        "Blockdeck is running at {url}, as process {pid}. It started {}.",
        started_at.ago(panel::now())
    );
    Ok(())
}

pub fn stop(data_dir: &Path) -> Result<()> {
    let Some(Instance { pid, .. }) = Instance::find(data_dir)? else {
        println!("No panel is running on {}.", data_dir.display());
        return Ok(());
    };
    kill(Pid::from_raw(pid.try_into()?), Signal::SIGTERM)
        .with_context(|| format!("Cannot stop process {pid}"))?;
    let deadline = Instant::now() + STOP_TIMEOUT;
    while Instance::find(data_dir)?.is_some_and(|it| it.pid == pid) {
        ensure!(
            Instant::now() < deadline,
            "Process {pid} has not ended within 20 s. `kill -9 {pid}` is safe."
        );
        std::thread::sleep(Duration::from_millis(20));
    }
    println!("Stopped the panel. The terminals go on running.");
    Ok(())
}

/// Stops the panel, and starts it in the background as it was started before.
pub fn restart(data_dir: &Path) -> Result<()> {
    let Some(Instance { launch, .. }) = Instance::find(data_dir)? else {
        bail!(
            "No panel is running on {}. Start one with: blockdeck serve --background",
            data_dir.display()
        );
    };
    if let Some(Some(supervisor)) = launch.variables.get(SUPERVISOR_VARIABLE) {
        bail!(
            "This panel is run by {supervisor}. Restart it there, as with: systemctl restart blockdeck"
        );
    }
    let has_other_flags = std::env::args_os().any(|it| {
        it.to_str().is_some_and(|it| it.starts_with("--") && !it.starts_with("--data-dir"))
    });
    ensure!(
        !has_other_flags,
        "A restart keeps the panel's flags. To change them, use `blockdeck stop`, then `blockdeck serve --background`."
    );
    // First, so that a panel which could not start again is not stopped.
    launch.command()?;
    stop(data_dir)?;
    start(&launch, data_dir).map(drop)
}
