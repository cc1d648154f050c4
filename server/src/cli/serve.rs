//! Runs the panel until it is told to stop.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use model::{GetStatus, PathStatus, Status};
use nix::sys::signal::Signal;
use panel::{Caller, FirstAdmin, Panel, Settings};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::instance::{Instance, Launch};
use super::{Options, background};
use crate::web::listener::serve;
use crate::web::{self, App};
use crate::{environment, mcp};

/// How long requests that are under way get to finish.
const STOP_GRACE: Duration = Duration::from_secs(2);

/// What the last line that a starting panel prints begins with.
pub const LAST_LINE_LABEL: &str = "Terminals";

/// How to start.
#[derive(Clone, Copy, clap::Args)]
pub struct Start {
    /// Go on running after this command returns, and log to panel.log in the data folder
    #[arg(long)]
    background: bool,
    /// Open the dashboard in a browser
    #[arg(long)]
    open: bool,
}

impl Start {
    /// The flags can come before or after the word `serve`.
    pub fn and(self, other: Self) -> Self {
        Self { background: self.background || other.background, open: self.open || other.open }
    }

    fn announce(self, url: &str) {
        if self.open
            && let Err(cause) = open::that_detached(url)
        {
            eprintln!("Warning: cannot open a browser ({cause}). Go to {url} yourself.");
        }
    }
}

pub async fn run(options: &Options, start: Start) -> Result<()> {
    let (settings, launch) = (options.settings()?, Launch::of_this_process()?);
    let data_dir = settings.data_dir.clone();
    if background::is_only_a_check()? {
        return Ok(());
    }
    if start.background {
        return background::start(&launch, options).map(|panel| start.announce(&panel.url));
    }
    if environment::variable(background::DETACH_VARIABLE)?.is_some() {
        nix::unistd::setsid()?;
    }
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // A limit on file sizes then makes a write fail, as a full disk does, and does not end the panel.
    let _file_too_large = signal(SignalKind::from_raw(Signal::SIGXFSZ as i32))?;
    // This comes first, so that a start which fails here has not made a password that nobody saw.
    let listener = listen(options.bind, "--bind").await?;
    let bridge = match options.bridge_bind {
        Some(address) => Some(listen(address, "--bridge-bind").await?),
        None => None,
    };
    let bridge_address = bridge.as_ref().map(TcpListener::local_addr).transpose()?;
    let addresses = options.addresses(listener.local_addr()?, bridge_address);

    let url = addresses.local_url();
    let instance =
        Instance { pid: std::process::id(), url: url.clone(), started_at: panel::now(), launch };
    // The folder is locked first, or the database could be migrated under an older panel.
    let _lock = instance.lock(&data_dir)?;
    let (public_url, game_url) = (addresses.outside_url(), addresses.game().url);
    let panel = Panel::open(Settings { public_url, game_url, ..settings }).await?;
    if let Err(cause) = options.remember_game_address(&addresses.game()) {
        tracing::warn!("Cannot note the game's address for the panel in the data folder: {cause}.");
    }
    panel.start().await?;
    let admin = panel.ensure_admin(environment::admin_login()?).await?;
    if let Err(problem) = panel.connect_shells(&url).await {
        tracing::warn!("{problem}");
    }

    let stop = CancellationToken::new();
    let mcp = mcp::routes(&mcp::HttpSettings {
        panel: panel.clone(),
        origins: addresses.own_origins(),
        max_tool_output: options.max_tool_output,
        stop: stop.clone(),
    });
    let app = App::new(panel.clone(), addresses, stop.clone());
    let mut servers = JoinSet::new();
    servers.spawn(serve(listener, web::router(&app, mcp), stop.clone()));
    println!("Blockdeck {} is listening on {url}", env!("CARGO_PKG_VERSION"));
    report_login(admin, &options.command_line("password"));
    if let Some((bridge, address)) = bridge.zip(bridge_address) {
        servers.spawn(serve(bridge, web::bridge_router(&app), stop.clone()));
        println!("  Bridge     http://{address}");
    }
    println!("  Data       {}", data_dir.display());
    panel.wait_for_game().await;
    report_status(&panel.run(&Caller::operator(), GetStatus {}).await?);
    start.announce(&url);

    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
        () = end_of_input(), if options.simulated => {}
    }
    tracing::info!("The panel is stopping.");
    stop.cancel();
    _ = tokio::join!(panel.stop(), tokio::time::timeout(STOP_GRACE, servers.join_all()));
    panel.close().await;
    Ok(())
}

/// The demo holds the other end of standard input, which closes even if the demo is killed.
async fn end_of_input() {
    _ = tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await;
}

/// A taken port is an error rather than a reason to try the next: computers remember the address.
async fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await.with_context(|| {
        format!(
            "Cannot listen on {address}. Stop what uses that port, or choose another with {flag}"
        )
    })?;
    if !address.ip().is_loopback() {
        eprintln!(
            "Warning: {flag} {address} can be reached from other machines, and passwords and \
             terminals cross plain HTTP unencrypted. Prefer 127.0.0.1 behind a proxy with TLS."
        );
    }
    Ok(listener)
}

fn report_login(FirstAdmin { login, differs }: FirstAdmin, reset: &str) {
    println!("  User       {}", login.name);
    if let Some(password) = login.password {
        println!("  Password   {password}");
        println!("             This is shown only once. {reset} makes a new one.");
    }
    if differs {
        println!(
            "             The stored login differs from BLOCKDECK_USER or BLOCKDECK_PASSWORD, \
             which only set the first. {reset} applies them."
        );
    }
}

fn report_status(status: &Status) {
    let line = |name: &str, PathStatus { path, problem }: &PathStatus, prefix: &str| match problem {
        None => println!("  {name:<10} {prefix}{}", path.as_deref().unwrap_or_default()),
        Some(problem) => println!("  {name:<10} {problem}"),
    };
    let link = PathStatus {
        path: status.minecraft.address.clone(),
        problem: status.minecraft.problem.clone(),
    };
    line("Minecraft", &link, "RCON at ");
    // Without a server, these two would only say so again.
    if link.problem.is_none_or(|problem| problem.code != model::ErrorCode::NoServer)
        || status.world.problem.is_none()
    {
        line("World", &status.world, "");
        line("Log", &status.log, "");
    }
    for world in &status.held_worlds {
        println!("  Held       {}", world.explanation());
    }
    let user = status.session_user.as_deref().unwrap_or_default();
    line(LAST_LINE_LABEL, &status.terminals, &format!("as the user {user}, on the tmux socket "));
}
