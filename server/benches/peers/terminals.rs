//! How soon a key comes back, and how soon a flood ends.

use std::time::Duration;

use nix::unistd::{Uid, User};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};
use tokio::time::sleep;

use crate::report::{Report, Target, median, millis, quantile};
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::{Launch, Panel, after};
use crate::support::socket::Socket;

/// The quotes keep the mark out of the echo of the line itself.
fn flood(round: usize) -> (String, String) {
    (format!("clear; seq 2000000; echo END''{round}"), format!("END{round}"))
}

async fn echo(socket: &mut Socket, round: usize) -> f64 {
    if round % 50 == 49 {
        socket.ask_shell("true").await;
    }
    // As between two keys, everything goes back to sleep.
    sleep(Duration::from_millis(3)).await;
    let echo = async {
        socket.send("0z").await;
        socket.output_until("z").await;
    };
    millis(echo).await
}

async fn flood_stream(socket: &mut Socket, round: usize) -> f64 {
    let (line, mark) = flood(round);
    socket.send(format!("0\x15{line}\r")).await;
    let to_end = async {
        let mut tail = Vec::<u8>::new();
        while !tail.windows(mark.len()).any(|it| it == mark.as_bytes()) {
            tail.drain(..tail.len().saturating_sub(mark.len()));
            tail.extend(socket.next().await.into_data().strip_prefix(b"0").unwrap_or_default());
        }
    };
    millis(to_end).await
}

async fn flood_screen(socket: &mut Socket, round: usize) -> f64 {
    let (line, mark) = flood(round);
    socket.send(json!({ "type": "text", "text": line }).to_string()).await;
    socket.send(json!({ "type": "key", "key": "Enter" }).to_string()).await;
    millis(screen_until(socket, &mark)).await
}

async fn screen_until(socket: &mut Socket, wanted: &str) {
    loop {
        let Ok(frame) = serde_json::from_slice::<Value>(&socket.next().await.into_data()) else {
            continue;
        };
        socket.send(json!({ "type": "ack", "frame": frame["frame"] }).to_string()).await;
        if frame.to_string().contains(wanted) {
            return;
        }
    }
}

/// ttyd, attached to `dev2` of the panel's own tmux server.
async fn start_ttyd(panel: &Panel) -> Option<(Child, Socket)> {
    panel.admin().ttyd("dev2", 80, 24).await;
    let address = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap();
    let mut ttyd = Command::new("ttyd");
    ttyd.args(["-W", "-d0", "-i", "127.0.0.1", "-p", &address.port().to_string()]);
    ttyd.args([
        "tmux",
        "-uS",
        after(&panel.banner, "on the tmux socket ")?,
        "attach",
        "-t",
        "=dev2",
    ]);
    let ttyd = ttyd.kill_on_drop(true).spawn().ok()?;
    eventually(async || TcpStream::connect(address).await.is_ok(), |&is_up| is_up).await;
    let client =
        Client::anonymous(&format!("http://{address}")).header("sec-websocket-protocol", "tty");
    let mut socket = client.socket("/ws").await.unwrap();
    socket.send(r#"{"AuthToken":"","columns":80,"rows":24}"#).await;
    socket.output_until("\x1b[").await;
    Some((ttyd, socket))
}

pub async fn beside_ttyd(report: &mut Report) {
    let user = User::from_uid(Uid::effective()).unwrap().unwrap().name;
    let panel = Launch::new().flag("--session-user", user).start().await;
    let Some((_ttyd, mut peer)) = start_ttyd(&panel).await else {
        return report.skip("Terminals", "ttyd is not installed");
    };
    let mut session = panel.admin().ttyd("dev1", 80, 24).await;
    for socket in [&mut session, &mut peer] {
        socket.ask_shell("true").await;
    }
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for round in 0..1000 {
        ours.push(echo(&mut session, round).await);
        theirs.push(echo(&mut peer, round).await);
    }
    report.row(
        "Key to echo on `/session`, median",
        "ms",
        median(ours),
        ("ttyd", median(theirs)),
        Target::AtMost(1.25),
    );

    let (mut streams, mut screens, mut theirs) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..5 {
        streams.push(flood_stream(&mut session, round).await);
        theirs.push(flood_stream(&mut peer, round).await);
        // Anew for each round, since a viewer that does not acknowledge is closed.
        let mut screen = panel.admin().socket("/screen/dev3").await.unwrap();
        screen
            .send(
                json!({ "type": "view", "encoding": "unicode", "columns": 80, "rows": 24 })
                    .to_string(),
            )
            .await;
        screen_until(&mut screen, "@").await;
        screens.push(flood_screen(&mut screen, round).await);
    }
    let peer = ("ttyd", median(theirs));
    report.row("`seq 2000000` on `/session`", "ms", median(streams), peer, Target::AtMost(1.25));
    report.row("`seq 2000000` on `/screen`", "ms", median(screens), peer, Target::AtMost(1.25));
}

/// Were anything to queue behind a read, its slowest turns would take about as long as one.
pub async fn during_large_reads(report: &mut Report) {
    if report.real_server("A key and a command during large reads").is_none() {
        return;
    }
    let game = Game::on_real_world().await;
    game.state().settings.remove_delays();
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    let largest = json!({ "pos1": [-256, -64, 0], "pos2": [-1, -1, 255], "format": "grid" });
    let read =
        async move || assert_eq!(admin.post("/api/blocks", largest.clone()).await.status, 200);
    let mut session = panel.admin().ttyd("dev1", 80, 24).await;
    session.ask_shell("true").await;
    let one_read = ("one read of 4,194,304 blocks", millis(read()).await);
    let reading = tokio::spawn(async move {
        loop {
            read().await;
        }
    });
    let (mut keys, mut commands) = (Vec::new(), Vec::new());
    for round in 0..500 {
        keys.push(echo(&mut session, round).await);
        commands.push(millis(panel.command("time set noon")).await);
    }
    reading.abort();
    report.row(
        "A key during such reads, 99th percentile",
        "ms",
        quantile(keys, 0.99),
        one_read,
        Target::AtMost(0.1),
    );
    report.row(
        "A command during them, likewise",
        "ms",
        quantile(commands, 0.99),
        one_read,
        Target::AtMost(0.1),
    );
}
