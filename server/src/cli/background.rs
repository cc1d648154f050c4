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

use super::Options;
use super::instance::{Instance, Launch};
use super::serve::LAST_LINE_LABEL;
use crate::environment;

/// Tells a panel to leave the session of the terminal that it was started from.
pub const DETACH_VARIABLE: &str = "BLOCKDECK_DETACH";

/// Tells a panel only to check its settings, and that it has the secrets which this lists.
const CHECK_VARIABLE: &str = "BLOCKDECK_REHEARSAL";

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
            let is_harmless = value.is_empty() || !environment::is_secret(name);
            (name.clone(), is_harmless.then(|| value.clone()))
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

    /// The command that starts such a panel. Secrets come from this process, or its `.env.local`.
    fn command(&self) -> Result<Command> {
        ensure!(self.folder.is_dir(), "That folder is gone.");
        let others = environment::original().iter().filter(|it| !environment::is_setting(&it.0));
        let mut command = Command::new(std::env::current_exe()?);
        command.args(&self.arguments).current_dir(&self.folder).stdin(Stdio::null());
        command.env_clear().envs(others.cloned()).env(DETACH_VARIABLE, "1");
        for (name, stored) in &self.variables {
            command.envs(stored.clone().or(environment::variable(name)?).map(|it| (name, it)));
        }
        Ok(command)
    }

    /// Has such a panel read its settings, and go no further.
    fn check_startable(&self) -> Result<()> {
        // The other secrets matter only at a first start.
        let needed = Some("RCON_PASSWORD").filter(|&name| self.variables.contains_key(name));
        let result = self.command()?.env(CHECK_VARIABLE, needed.unwrap_or_default()).output()?;
        ensure!(
            result.status.success(),
            "{}",
            error_message(&String::from_utf8_lossy(&result.stderr))
        );
        Ok(())
    }
}

/// Whether this start only checks the settings. The check fails if a secret is missing.
pub fn is_only_a_check() -> Result<bool> {
    let Ok(needed) = std::env::var(CHECK_VARIABLE) else { return Ok(false) };
    ensure!(
        needed.is_empty() || environment::variable(&needed)?.is_some(),
        "It was started with {needed}, which is not stored. Set it again, or put it into .env.local."
    );
    Ok(true)
}

fn error_message(stderr: &str) -> &str {
    stderr.trim_start_matches("blockdeck: ").trim_end()
}

/// Starts a panel that outlives this process, and shows what it prints at its start.
pub fn start(launch: &Launch, options: &Options) -> Result<Instance> {
    let data_dir = &options.data_dir()?;
    Instance::require_none(data_dir)?;
    let path = data_dir.join(LOG_FILE);
    let open_log = || {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(data_dir)?;
        if path.metadata().is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
            fs::rename(&path, path.with_extension("log.old"))?;
        }
        let (log, mut new_lines) =
            (File::options().create(true).append(true).open(&path)?, File::open(&path)?);
        new_lines.seek(io::SeekFrom::End(0)).map(|_| (log, new_lines))
    };
    let (log, mut new_lines) =
        open_log().with_context(|| format!("Cannot write {}", path.display()))?;
    // Its first lines can hold the admin's password, which must not end up in the log.
    let mut panel = launch.command()?.stdout(Stdio::piped()).stderr(log).spawn()?;
    let mut lines = BufReader::new(panel.stdout.take().context("The panel has no output")?).lines();
    let has_started = lines
        .by_ref()
        .map_while(Result::ok)
        .inspect(|line| println!("{line}"))
        .any(|line| line.trim_start().starts_with(LAST_LINE_LABEL));

    if !has_started {
        panel.wait()?;
    }
    let mut warnings = String::new();
    new_lines.read_to_string(&mut warnings)?;
    ensure!(has_started, "{}", error_message(&warnings));
    eprint!("{warnings}");
    println!(
        "It runs in the background, and logs to {}. {} ends it.",
        path.display(),
        options.command_line("stop")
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
            "Process {pid} has not ended within {} s. `kill -9 {pid}` is safe.",
            STOP_TIMEOUT.as_secs()
        );
        std::thread::sleep(Duration::from_millis(20));
    }
    println!("Stopped the panel. The terminals go on running.");
    Ok(())
}

/// Stops the panel if it runs, and starts it in the background as it was last started.
pub fn restart(options: &Options) -> Result<()> {
    let data_dir = &options.data_dir()?;
    let running = Instance::find(data_dir)?;
    let is_running = running.is_some();
    let Some(Instance { launch, .. }) = running.or_else(|| Instance::last(data_dir)) else {
        let serve = options.command_line("serve --background");
        bail!("No panel has run on {}. Start one with {serve}.", data_dir.display());
    };
    if let Some(Some(supervisor)) = launch.variables.get(SUPERVISOR_VARIABLE) {
        let command = if supervisor == "docker" { "docker compose" } else { "systemctl" };
        bail!(
            "This panel is run by {supervisor}. Restart it there, as with: {command} restart blockdeck"
        );
    }
    let has_other_flags = std::env::args_os().any(|it| {
        it.to_str().is_some_and(|it| it.starts_with("--") && !it.starts_with("--data-dir"))
    });
    ensure!(
        !has_other_flags,
        "A restart keeps the panel's flags. To change them, use `blockdeck stop`, then `blockdeck serve --background`."
    );
    launch.check_startable().with_context(|| {
        let (arguments, folder) = (launch.arguments.join(" "), launch.folder.display());
        format!("Nothing was done, since `blockdeck {arguments}` would not start again in {folder}")
    })?;
    if is_running {
        stop(data_dir)?;
    }
    start(&launch, options).map(drop).context("The panel is down, and did not start again")
}
