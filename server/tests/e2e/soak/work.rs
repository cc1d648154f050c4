//! What the soak's callers do, and what they have been promised.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::Panel;

const CONTROLLER: &str = "the soak's own controller of the arena";

#[derive(Default)]
pub struct Tally {
    /// The numbers of the commands that were answered.
    said: RefCell<Vec<u32>>,
    /// The blocks whose edit is done.
    placed: RefCell<Vec<[i32; 3]>>,
    /// How many arena actions were acknowledged, each after as many retries as it took.
    played: Cell<usize>,
    reads: Cell<usize>,
    echoes: Cell<usize>,
}

impl Tally {
    pub fn successes(&self) -> [usize; 5] {
        [
            self.said.borrow().len(),
            self.placed.borrow().len(),
            self.played.get(),
            self.reads.get(),
            self.echoes.get(),
        ]
    }

    pub async fn check(&self, panel: &Panel, game: &Game) {
        let commands = game.commands();
        let once: Vec<_> =
            commands.iter().filter(|it| it.starts_with("say ") || it.contains(" fill ")).collect();
        let distinct: HashSet<_> = once.iter().map(|it| it.as_str()).collect();
        assert_eq!(distinct.len(), once.len(), "a command has run twice");

        let audited =
            sqlx::query_scalar("SELECT detail FROM audit").fetch_all(&panel.database().await).await;
        let audited: HashSet<String> = audited.unwrap().into_iter().collect();
        assert!(
            self.said.borrow().iter().all(|number| distinct.contains(&*format!("say {number}")))
        );
        assert!(distinct.iter().all(|&it| !it.starts_with("say ") || audited.contains(it)));
        assert!(self.placed.borrow().iter().all(|&pos| game.block(pos) == "dirt"));
        let run = panel.admin().get("/api/arena/runs/run-1").await.json();
        assert_eq!(run["actions"], self.played.get());
    }
}

pub struct Workers<'a> {
    pub admin: Client,
    pub tally: &'a Tally,
    pub is_over: &'a Cell<bool>,
}

impl Workers<'_> {
    pub async fn run(&self) {
        tokio::join!(self.say(), self.build(), self.play(), self.read(), self.type_and_vanish());
    }

    /// Waits a moment, and tells whether there is to be another turn.
    async fn goes_on(&self) -> bool {
        sleep(Duration::from_millis(30)).await;
        !self.is_over.get()
    }

    /// The body of a success. Anything else is a fault's doing.
    async fn request(&self, method: Method, path: &str, body: &Value) -> Option<Value> {
        let response = self.admin.request(method, path).json(body).send().await.ok()?;
        response.error_for_status().ok()?.json().await.ok()
    }

    async fn post(&self, path: &str, body: &Value) -> Option<Value> {
        self.request(Method::POST, path, body).await
    }

    async fn say(&self) {
        let mut number = 0;
        while self.goes_on().await {
            number += 1;
            if self
                .post("/api/command", &json!({ "command": format!("say {number}") }))
                .await
                .is_some()
            {
                self.tally.said.borrow_mut().push(number);
            }
        }
    }

    /// Each edit is in a chunk that has to be force-loaded, and is retried until it is answered.
    async fn build(&self) {
        let mut number = 0;
        while self.goes_on().await {
            let pos = [16 + number % 32, 1 + number / 512, number / 32 % 16];
            let edit = json!({ "blocks": [["dirt", pos]], "operation_id": number.to_string() });
            let Some(report) = self.post("/api/blocks/set", &edit).await else { continue };
            self.tally.placed.borrow_mut().extend((report["state"] == "done").then_some(pos));
            number += 1;
        }
    }

    /// Steps the game, and hangs up on every other call midway.
    async fn read(&self) {
        let series = json!({ "pos1": [0, 0, 0], "pos2": [0, 0, 0], "count": 2, "interval": 3, "source": "stepping" });
        while self.goes_on().await {
            _ = timeout(Duration::from_millis(60), self.post("/api/blocks", &series)).await;
            if let Some(samples) = self.post("/api/blocks", &series).await {
                assert_eq!(samples, json!(vec![json!([["minecraft:stone", [0, 0, 0], {}]]); 2]));
                self.tally.reads.update(|reads| reads + 1);
            }
            // Saves have a share of each minute, which a long soak would use up.
            sleep(Duration::from_millis(500)).await;
        }
    }

    async fn arena(&self, tool: &str, arguments: Value) -> Option<Value> {
        let call = json!({ "tool": tool, "arguments": arguments, "harness": "soak", "controller": CONTROLLER });
        self.post("/api/arena/calls", &call).await
    }

    async fn play(&self) {
        while self
            .arena("start", json!({ "model_name": "soak", "operation_id": "start" }))
            .await
            .is_none()
        {}
        let mut is_settled = true;
        while self.goes_on().await || !is_settled {
            let operation = json!({ "operation_id": self.tally.played.get().to_string() });
            is_settled = self.arena("rotate_camera_left", operation).await.is_some();
            if is_settled {
                self.tally.played.update(|played| played + 1);
            } else if let Some(pending) = self.arena("resume", json!({ "run_id": "run-1" })).await {
                let Some(review) = pending["review_url"].as_str() else { continue };
                let approval = format!("/api{}/approve", &review[self.admin.url.len()..]);
                self.post(&approval, &json!({ "take_over": true })).await;
                self.arena("resume", json!({ "run_id": "run-1" })).await;
            }
        }
    }

    /// Types into a shell, starts a flood, stops reading, and cuts the socket without a goodbye.
    async fn type_and_vanish(&self) {
        let visit = async || {
            let mut request = format!("{}/session/dev1", self.admin.url.replace("http", "ws"))
                .into_client_request()
                .ok()?;
            request.headers_mut().extend(self.admin.headers.clone());
            let (mut socket, _) = tokio_tungstenite::connect_async(request).await.ok()?;
            let mark = rand::random::<u32>();
            for message in ["{}".to_owned(), format!("0\x15echo {mark}''!\r")] {
                socket.send(Message::binary(message)).await.ok()?;
            }
            let mut output = String::new();
            while !output.contains(&format!("{mark}!")) {
                output +=
                    &String::from_utf8_lossy(socket.next().await?.ok()?.into_data().get(1..)?);
            }
            self.tally.echoes.update(|echoes| echoes + 1);
            socket.send(Message::binary("0seq 5000\r")).await.ok()?;
            sleep(Duration::from_millis(200)).await;
            Some(())
        };
        while self.goes_on().await {
            _ = timeout(Duration::from_secs(5), visit()).await;
        }
    }
}
