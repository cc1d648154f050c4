//! Runs the panel until it is told to stop.

use std::fs::{File, TryLockError};
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::serve::ListenerExt;
use model::{Part, Status};
use panel::{Caller, FirstAdmin, GetStatus, Panel};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{Options, environment};
use crate::web::{self, App};

/// How long requests that are under way get to finish.
const STOP_GRACE: Duration = Duration::from_secs(2);

pub async fn run(options: &Options) -> Result<()> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let settings = options.settings()?;
    let data_dir = settings.data_dir.clone();
    // First, so that a start which fails here has not made a password that nobody saw.
    let listener = listen(options.bind, "--bind").await?;
    let bridge = match options.bridge_bind {
        Some(address) => Some(listen(address, "--bridge-bind").await?),
        None => None,
    };
    let bridge_address = bridge.as_ref().map(TcpListener::local_addr).transpose()?;
    let addresses = options.addresses(listener.local_addr()?, bridge_address);

    let panel = Panel::open(settings).await?;
    let _lock = lock(&data_dir)?;
    options.remember_game_address(&addresses.game())?;
    let admin = panel.ensure_admin(environment::admin_login()?).await?;
    let url = addresses.local_url();
    if let Err(problem) = panel.connect_shells(&url).await {
        tracing::warn!("{problem}");
    }

    let stop = CancellationToken::new();
    let app = App::new(panel.clone(), addresses, options.max_tool_output, stop.clone());
    tokio::spawn(stop.clone().run_until_cancelled_owned(panel.clone().keep_history()));
    tokio::spawn(stop.clone().run_until_cancelled_owned(panel.clone().watch_players()));
    tokio::spawn(stop.clone().run_until_cancelled_owned(panel.clone().keep_arena()));
    tokio::spawn(stop.clone().run_until_cancelled_owned(panel.clone().keep_settling()));
    let mut servers = JoinSet::new();
    servers.spawn(serve(listener, web::router(&app), stop.clone()));
    println!("Blockdeck {} is listening on {url}", env!("CARGO_PKG_VERSION"));
    report_login(admin);
    if let Some((bridge, address)) = bridge.zip(bridge_address) {
        servers.spawn(serve(bridge, web::bridge_router(&app), stop.clone()));
        println!("  Bridge     http://{address}");
    }
    println!("  Data       {}", data_dir.display());
    report_status(&panel.run(&Caller::operator(), GetStatus).await?);

    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    stop.cancel();
    _ = tokio::join!(panel.leave_game(), tokio::time::timeout(STOP_GRACE, servers.join_all()));
    panel.close().await;
    Ok(())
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

/// Two panels on one data folder would share terminals, and each spend the whole flush budget.
fn lock(data_dir: &Path) -> Result<File> {
    let file = File::create(data_dir.join("panel.lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!(
            "Another panel is running on {}. Stop it, or give this one its own --data-dir.",
            data_dir.display()
        ),
        Err(TryLockError::Error(error)) => Err(error).context("Cannot lock the data folder"),
    }
}

async fn serve(
    listener: TcpListener,
    router: Router,
    stop: CancellationToken,
) -> std::io::Result<()> {
    // Otherwise the echo of a key can wait 40 ms for company.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    axum::serve(listener, router).with_graceful_shutdown(stop.cancelled_owned()).await
}

fn report_login(FirstAdmin { login, differs }: FirstAdmin) {
    println!("  User       {}", login.name);
    if let Some(password) = login.password {
        println!("  Password   {password}");
        println!("             This is shown only once. `blockdeck password` makes a new one.");
    }
    if differs {
        println!(
            "             The stored login differs from BLOCKDECK_USER or BLOCKDECK_PASSWORD, \
             which only set the first. `blockdeck password` applies them."
        );
    }
}

fn report_status(status: &Status) {
    let line = |name: &str, Part { path, problem }: &Part, prefix: &str| match problem {
        None => println!("  {name:<10} {prefix}{}", path.as_deref().unwrap_or_default()),
        Some(problem) => println!("  {name:<10} {problem}"),
    };
    let link =
        Part { path: status.minecraft.address.clone(), problem: status.minecraft.problem.clone() };
    line("Minecraft", &link, "RCON at ");
    // Without a server, these two would only say so again.
    if link.problem.is_none_or(|problem| problem.code != model::ErrorCode::NoServer)
        || status.world.problem.is_none()
    {
        line("World", &status.world, "");
        line("Log", &status.log, "");
    }
    let user = status.session_user.as_deref().unwrap_or_default();
    line("Terminals", &status.terminals, &format!("as the user {user}, on the tmux socket "));
}
