//! The link to the game, through `/api/command`.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

async fn is_connected(panel: &Panel) -> bool {
    panel.status().await["minecraft"]["connected"] == true
}

#[tokio::test]
async fn replies_of_any_length_arrive_whole_also_from_a_server_that_reads_late() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for delay in [0, 100] {
        game.state().faults.read_delay = Duration::from_millis(delay);
        for (count, text) in
            [(0, "a"), (4095, "b"), (4096, "c"), (8192, "d"), (100_000, "e"), (5000, "日")]
        {
            let reply = panel.command(&format!("repeat {count} {text}")).await.field("reply");
            assert!(
                reply == text.repeat(count),
                "{count} of {text}: got {}",
                reply.chars().count()
            );
        }
    }
    assert_eq!((game.commands().len(), game.state().stats.connections), (12, 1));
}

#[tokio::test]
async fn each_of_32_callers_gets_its_own_reply() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    join_all((1..=32).map(async |n| {
        let reply = panel.command(&format!("repeat {} {n},", n * 100)).await.field("reply");
        assert!(reply == format!("{n},").repeat(n * 100), "caller {n}");
    }))
    .await;
    assert_eq!((game.commands().len(), game.state().stats.connections), (32, 1));
}

#[tokio::test]
async fn a_caller_that_gives_up_leaves_no_reply_for_the_next_and_is_still_audited() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    tokio::select! {
        answer = panel.command("wait") => panic!("{answer:?}"),
        _ = eventually(async || game.commands(), |commands| !commands.is_empty()) => {}
    }
    game.release();
    assert_eq!(panel.command("repeat 1 mine").await.field("reply"), "mine");
    assert_eq!(game.commands(), ["wait", "repeat 1 mine"]);
    eventually(
        async || panel.audit().await,
        |log| log.contains(&"admin api command wait: answered".into()),
    )
    .await;
}

#[tokio::test]
async fn a_link_that_drops_after_sending_means_an_unknown_outcome_and_no_second_try() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    assert_contains(
        panel.command("crash").await.error(503, "outcome_unknown"),
        "outcome is unknown",
    );
    assert_eq!(panel.command("repeat 1 back").await.field("reply"), "back");
    assert_eq!(game.commands(), ["crash", "repeat 1 back"]);
    assert!(panel.audit().await.contains(&"admin api command crash: unknown".into()));
}

#[tokio::test]
async fn the_link_comes_back_by_itself_after_a_restart() {
    let mut game = Game::start().await;
    let panel = Panel::beside(&game).await;
    game.stop().await;
    eventually(async || is_connected(&panel).await, |connected| !connected).await;
    assert_contains(
        panel.command("say lost").await.error(503, "rcon_unreachable"),
        "Start the Minecraft server",
    );

    game.resume().await;
    eventually(async || is_connected(&panel).await, |connected| *connected).await;
    assert_eq!(panel.command("say hi").await.field("reply"), "");
    assert_eq!(game.commands(), ["say hi"]);
}

#[tokio::test]
async fn each_mistake_in_the_settings_has_its_own_message_and_is_cured_without_a_restart() {
    let mut other_ports = Vec::new();
    for greeting in
        [&b"HTTP/1.1 400 Bad Request\r\n\r\n"[..], b"\x01\0\0\0\0\0\0\0\0\0\0\0\0\0", b""]
    {
        let other = TcpListener::bind("127.0.0.1:0").await.unwrap();
        other_ports.push(format!("rcon.port={}", other.local_addr().unwrap().port()));
        tokio::spawn(async move {
            let mut held_open = Vec::new();
            while let Ok((mut stream, _)) = other.accept().await {
                _ = stream.write_all(greeting).await;
                held_open.push(stream);
            }
        });
    }
    let game = Game::start().await;
    game.set_properties("enable-rcon=false");
    let panel = Panel::beside(&game).await;

    let mistakes = [
        ("enable-rcon=false", "rcon_disabled", "set enable-rcon=true"),
        ("rcon.password=wrong", "rcon_password", "refused the RCON password"),
        ("rcon.port=25575x", "bad_server_properties", "not a port"),
    ];
    let not_rcon = other_ports.iter().map(|line| (&**line, "not_rcon", "does not speak RCON"));
    for (line, code, words) in mistakes.into_iter().chain(not_rcon) {
        game.set_properties(line);
        // An attempt that was already under way may still report the mistake before this one.
        let answer =
            eventually(async || panel.command("list").await, |it| it.text.contains(code)).await;
        assert_contains(answer.error(503, code), words);
    }
    game.set_properties("");
    eventually(async || panel.command("list").await.status, |status| *status == 200).await;
}

#[tokio::test]
async fn the_longest_command_is_sent_and_one_byte_more_is_not() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let longest = format!("repeat 0 {}", "x".repeat(1437));
    assert_eq!(panel.command(&longest).await.field("reply"), "");
    assert_contains(
        panel.command(&format!("{longest}x")).await.error(400, "command_too_long"),
        "1,446",
    );
    assert_eq!(game.commands(), [longest]);
}

#[tokio::test]
async fn a_command_whose_caller_leaves_while_it_is_queued_is_never_sent() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let leave_while_queued = async {
        eventually(async || game.commands(), |commands| !commands.is_empty()).await;
        let mut stream = TcpStream::connect(&panel.url["http://".len()..]).await.unwrap();
        let login = panel.admin().headers["authorization"].to_str().unwrap().to_owned();
        let request = format!(
            "POST /api/command HTTP/1.1\r\nhost: localhost\r\nauthorization: {login}\r\n\
             content-type: application/json\r\ncontent-length: 19\r\n\r\n{{\"command\":\"op Bo\"}}"
        );
        stream.write_all(request.as_bytes()).await.unwrap();
        eventually(async || panel.audit().await, |log| log.last().unwrap().contains("op Bo")).await;
        // The panel closes its own end once it has seen the caller go.
        stream.shutdown().await.unwrap();
        _ = stream.read_to_end(&mut Vec::new()).await;
        game.release();
    };
    tokio::join!(panel.command("wait"), leave_while_queued);
    eventually(async || panel.audit().await, |log| log.last().unwrap().ends_with("op Bo: failed"))
        .await;
    assert_eq!(game.commands(), ["wait"]);
}
