//! The RCON port and the game thread. Only lower bounds on time are asserted, which a slow machine
//! cannot break.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use blockdeck_simulator::{Config, Server};
use tempfile::TempDir;

const LOGIN: i32 = 3;
const COMMAND: i32 = 2;

struct Client {
    stream: TcpStream,
    server: Server,
    _dir: TempDir,
}

fn packet(kind: i32, body: &str) -> Vec<u8> {
    let header = [body.len() as i32 + 10, 7, kind].map(i32::to_le_bytes);
    [header.as_flattened(), body.as_bytes(), &[0, 0]].concat()
}

impl Client {
    fn connect() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let server = Server::start(Config::new(dir.path(), "secret")).unwrap();
        let stream = TcpStream::connect(("127.0.0.1", server.port())).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(40))).unwrap();
        Self { stream, server, _dir: dir }
    }

    fn logged_in() -> Self {
        let mut client = Self::connect();
        assert_eq!(client.ask(LOGIN, "secret"), Some((7, String::new())));
        client
    }

    /// The id and the body of the next packet, or `None` if the connection has been closed.
    fn receive(&mut self) -> Option<(i32, String)> {
        let mut header = [[0; 4]; 3];
        self.stream.read_exact(header.as_flattened_mut()).ok()?;
        let [length, id, _] = header.map(i32::from_le_bytes);
        let mut body = vec![0; length as usize - 8];
        self.stream.read_exact(&mut body).unwrap();
        Some((id, String::from_utf8(body).unwrap().trim_end_matches('\0').to_owned()))
    }

    fn ask(&mut self, kind: i32, body: &str) -> Option<(i32, String)> {
        self.stream.write_all(&packet(kind, body)).unwrap();
        self.receive()
    }

    fn run(&mut self, command: &str) -> String {
        self.ask(COMMAND, command).unwrap().1
    }

    fn ticks(&self) -> u64 {
        self.server.game().stats.ticks
    }
}

#[test]
fn a_wrong_password_leaves_the_client_logged_out() {
    let mut client = Client::connect();
    assert_eq!(
        [client.ask(LOGIN, "guess"), client.ask(COMMAND, "list")].map(|it| it.unwrap().0),
        [-1, -1]
    );
}

#[test]
fn two_packets_in_one_read_close_the_connection() {
    let mut client = Client::logged_in();
    client.stream.write_all(&packet(COMMAND, "list").repeat(2)).unwrap();
    assert_eq!((client.receive(), client.server.game().commands.len()), (None, 0));
}

#[test]
fn a_command_of_more_than_1446_bytes_closes_the_connection() {
    let mut client = Client::logged_in();
    assert!(client.ask(COMMAND, &"x".repeat(1446)).is_some());
    assert_eq!(client.ask(COMMAND, &"x".repeat(1447)), None);
}

#[test]
fn a_long_reply_is_cut_by_utf_16_units() {
    let mut client = Client::logged_in();
    client.server.game().run(&format!("data merge storage a:b {{c:\"{}\"}}", "日".repeat(5000)));
    assert_eq!(client.run("data get storage a:b c").encode_utf16().count(), 4096);
    assert!(client.receive().unwrap().1.ends_with("日\""));
}

#[test]
fn a_hung_game_answers_an_unknown_request_and_runs_its_command_late() {
    let mut client = Client::logged_in();
    client.server.set_hung(true);
    assert_eq!(client.ask(100, "").unwrap().1, "Unknown request 64");
    client.stream.write_all(&packet(COMMAND, "seed")).unwrap();
    assert!(client.server.game().commands.is_empty());
    client.server.set_hung(false);
    assert_eq!(client.receive().unwrap().1, "Seed: [0]");
}

#[test]
fn a_flush_delays_the_next_tick_by_most_of_a_second() {
    let mut client = Client::logged_in();
    client.run("save-all flush");
    assert!(client.server.game().stats.longest_tick_delay >= Duration::from_millis(950));
}

#[test]
fn an_overloaded_game_runs_one_command_a_tick() {
    let mut client = Client::logged_in();
    client.server.game().settings.busy_time = Duration::from_millis(60);
    // The second of these runs after a tick that was already too long.
    (0..2).for_each(|_| _ = client.run("save-all flush"));
    let before = client.ticks();
    (0..6).for_each(|_| _ = client.run("seed"));
    assert!(client.ticks() - before >= 5);
}

#[test]
fn tick_query_reports_the_measured_time() {
    let mut client = Client::logged_in();
    client.server.game().settings.busy_time = Duration::from_millis(120);
    let deadline = Instant::now() + Duration::from_secs(40);
    while !client.run("tick query").starts_with("The game is running, but can't keep up") {
        assert!(Instant::now() < deadline);
    }
}
