//! The panel behind a real nginx, set up as the docs say.

use std::fs;

use reqwest::Method;
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;

use crate::access::form_token;
use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::{Launch, PASSWORD};
use crate::support::{DEADLINE, assert_contains, eventually};

#[tokio::test]
#[cfg_attr(not(has_nginx), ignore = "needs nginx")]
async fn pages_forms_events_and_sockets_all_work_on_the_proxys_port() {
    let reserved = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = reserved.local_addr().unwrap();
    let url = format!("http://{address}");
    let game = Game::start().await;
    let launch = Launch::new().flag("--server-dir", game.dir());
    let panel = launch.flag("--public-url", "https://mc.example.org").start().await;

    let docs = include_str!("../../../docs/setup.md");
    let location = docs.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
    let location = location.replace("http://127.0.0.1:3000", &panel.url);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {it};"));
    let config = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {} server {{ listen {address}; {location} }} }}",
        folders.concat()
    );
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("nginx.conf"), config).unwrap();
    drop(reserved);
    let mut nginx = Command::new("nginx");
    let _nginx = nginx
        .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
        .arg(dir.path())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    eventually(async || TcpStream::connect(address).await.is_ok(), |is_up| *is_up).await;

    let outside = Client::anonymous(&url)
        .header("host", "mc.example.org")
        .header("origin", "https://mc.example.org");
    assert_eq!(outside.get("/").await.status, 401);
    let admin = outside.basic("admin", PASSWORD);
    let fields = [("csrf", &*form_token(&admin).await), ("back", "/console"), ("command", "op Bo")];
    let page = admin.post_form("/forms/command", &fields).await.header("location").to_owned();
    assert_contains(admin.get(&page).await.text, "Made Bo a server operator");

    let mut events =
        admin.request(Method::GET, "/api/console/stream").timeout(DEADLINE).send().await.unwrap();
    game.log("through the proxy");
    let mut seen = Vec::new();
    while !String::from_utf8_lossy(&seen).contains("through the proxy") {
        seen.extend(events.chunk().await.unwrap().unwrap());
    }
    assert_eq!(admin.ttyd("dev1", 80, 24).await.ask_shell("echo hi").await, "hi");
    assert_contains(admin.get("/api/setup").await.text, "run(\"https://mc.example.org\"");
}
