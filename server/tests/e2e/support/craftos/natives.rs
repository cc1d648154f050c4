//! What the mod does in Java: the event queue, timers and the network.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};

use futures_util::{SinkExt, StreamExt};
use mlua::{
    BString, FromLua, Function, HookTriggers, IntoLua, Lua, Table, Value, Variadic, VmState,
};
use parking_lot::{Mutex, MutexGuard};
use reqwest::header::HeaderMap;
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::json;
use crate::support::http;

const QUEUE_LIMIT: usize = 256;
const SOCKET_LIMIT: usize = 4;
const MESSAGE_LIMIT: usize = 128 * 1024;
const SEND_LIMIT: usize = 512;
const USUAL_TICK_RATE: f64 = 20.0;
const YIELD_LIMIT: Duration = Duration::from_secs(7);

/// One value of an event.
#[derive(Debug, Clone)]
pub enum Arg {
    Nil,
    Bool(bool),
    Number(f64),
    Bytes(Vec<u8>),
}

fn text(text: impl ToString) -> Arg {
    Arg::Bytes(text.to_string().into_bytes())
}

impl IntoLua for Arg {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Nil => Ok(Value::Nil),
            Self::Bool(truth) => truth.into_lua(lua),
            Self::Number(number) => number.into_lua(lua),
            Self::Bytes(bytes) => BString::from(bytes).into_lua(lua),
        }
    }
}

impl FromLua for Arg {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        Ok(match value {
            Value::String(bytes) => Self::Bytes(bytes.as_bytes().to_vec()),
            Value::Boolean(truth) => Self::Bool(truth),
            Value::Integer(number) => Self::Number(number as f64),
            other => other.as_number().map_or(Self::Nil, Self::Number),
        })
    }
}

pub struct Natives {
    /// The one `host:port` that `http.rules` allows.
    allowed: String,
    state: Mutex<State>,
    wake: Notify,
}

#[derive(Default)]
pub struct State {
    /// Handles no events, as when another program hogs the Lua thread.
    pub stalled: bool,
    /// Keeps sockets from opening.
    pub slow_sockets: bool,
    /// How many sockets have ended with a close frame.
    pub closed_by_panel: usize,
    /// How many of the next socket messages get lost.
    pub messages_to_lose: usize,
    /// Shorter messages than this, such as heartbeats, are not among those.
    pub shortest_lost_message: usize,
    /// How many of the next messages that it sends get lost, as happens on a socket that has just opened.
    pub sends_to_lose: usize,
    /// How many sockets it has asked for.
    pub sockets_opened: usize,
    /// What `/tick rate` has been set to. Timers and `os.clock` count ticks.
    pub tick_rate: Option<f64>,
    /// Cuts downloads of the program to so many bytes.
    pub cut_downloads_at: Option<usize>,
    /// The length of each socket message that has come.
    pub message_lengths: Vec<usize>,
    /// The most socket messages that ever waited in the queue at once.
    pub most_messages_queued: usize,
    events: VecDeque<Vec<Arg>>,
    sockets: HashMap<u32, mpsc::Sender<Message>>,
    tasks: JoinSet<()>,
    last_id: u32,
    /// When the event that is being handled came.
    busy_since: Option<Instant>,
}

impl State {
    pub fn open_sockets(&self) -> usize {
        self.sockets.len()
    }
}

impl Natives {
    pub fn new(url: &str) -> Arc<Self> {
        Arc::new(Self {
            allowed: url["http://".len()..].to_owned(),
            state: Mutex::default(),
            wake: Notify::new(),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.wake.notify_one();
        self.state.lock()
    }

    /// Ends every timer, request and socket.
    pub fn reset(&self) {
        let mut state = self.state.lock();
        state.tasks.abort_all();
        state.events.clear();
        state.sockets.clear();
    }

    pub async fn pump(self: Arc<Self>, dispatch: Function) {
        loop {
            let event = Some(self.state.lock())
                .filter(|it| !it.stalled)
                .and_then(|mut it| it.events.pop_front());
            match event {
                Some(event) => {
                    self.state.lock().busy_since = Some(Instant::now());
                    dispatch.call::<()>(Variadic::from(event)).unwrap();
                    self.state.lock().busy_since = None;
                }
                None => self.wake.notified().await,
            }
        }
    }

    /// Throws an error into code that has not yielded for 7 s, once.
    pub fn limit_run_time(self: &Arc<Self>, lua: &Lua) {
        let this = self.clone();
        let check = move |_: &Lua, _: &mlua::debug::Debug| match this
            .state
            .lock()
            .busy_since
            .take_if(|since| since.elapsed() > YIELD_LIMIT)
        {
            Some(_) => Err(mlua::Error::runtime("Too long without yielding")),
            None => Ok(VmState::Continue),
        };
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(1_000_000), check).unwrap();
    }

    fn queue(&self, event: impl Into<Vec<Arg>>) {
        let mut state = self.state();
        if state.events.len() < QUEUE_LIMIT {
            state.events.push_back(event.into());
        }
        let is_message = |event: &&Vec<Arg>| matches!(&event[0], Arg::Bytes(name) if name == b"websocket_message");
        state.most_messages_queued =
            state.events.iter().filter(is_message).count().max(state.most_messages_queued);
    }

    fn spawn<F: Future<Output = ()> + Send + 'static>(
        self: &Arc<Self>,
        task: impl FnOnce(Arc<Self>, u32) -> F,
    ) -> u32 {
        let mut state = self.state.lock();
        state.last_id += 1;
        let id = state.last_id;
        while state.tasks.try_join_next().is_some() {}
        state.tasks.spawn(task(self.clone(), id));
        id
    }

    /// The URL as it is sent, without any `user:password@`, if the rules allow it.
    fn permitted(&self, url: &str) -> Option<url::Url> {
        let mut url = url::Url::parse(url).ok()?;
        url.set_username("").and(url.set_password(None)).ok()?;
        (url.authority() == self.allowed).then_some(url)
    }

    async fn request(&self, url: String, body: Option<BString>, headers: HeaderMap) {
        let failure = |why: &str| self.queue([text("http_failure"), text(&url), text(why)]);
        let Some(target) = self.permitted(&url) else { return failure("Domain not permitted") };
        let is_download = target.path() == "/api/setup";
        let request = match body {
            Some(body) => http::client().post(target).body(body.to_vec()),
            None => http::client().get(target),
        };
        let Ok(response) = request.headers(headers).send().await else {
            return failure("Could not connect");
        };
        let status = response.status();
        let mut body = response.bytes().await.unwrap_or_default().to_vec();
        body.truncate(
            self.state.lock().cut_downloads_at.filter(|_| is_download).unwrap_or(usize::MAX),
        );
        let reason = text(status.canonical_reason().unwrap_or_default());
        self.queue([
            text("http_response"),
            text(&url),
            reason,
            Arg::Number(status.as_u16().into()),
            Arg::Bytes(body),
        ]);
    }

    async fn connect(
        &self,
        id: u32,
        url: &str,
        headers: HeaderMap,
        mut outgoing: mpsc::Receiver<Message>,
    ) {
        let event = |name: &str, a, b| self.queue([text(name), text(url), a, b]);
        let failure = |why: String| event("websocket_failure", text(why), Arg::Nil);
        let Some(target) = self.permitted(url) else {
            return failure("Domain not permitted".into());
        };
        while self.state.lock().slow_sockets {
            tokio::task::yield_now().await;
        }
        let mut request = target.as_str().into_client_request().unwrap();
        request.headers_mut().extend(headers);
        let mut socket = match tokio_tungstenite::connect_async(request).await {
            Ok((socket, _)) => socket,
            Err(Error::Http(it)) => {
                return failure(format!("Invalid handshake response getStatus: {}", it.status()));
            }
            Err(_) => return failure("Could not connect".into()),
        };
        event("websocket_success", Arg::Number(id.into()), Arg::Nil);
        loop {
            let message = tokio::select! {
                incoming = socket.next() => incoming,
                next = outgoing.recv() => {
                    // `close()` drops the connection without a close frame.
                    let Some(next) = next else { return };
                    _ = socket.send(next).await;
                    continue;
                }
            };
            match message {
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                Some(Ok(Message::Close(Some(it)))) => {
                    self.state.lock().closed_by_panel += 1;
                    return event(
                        "websocket_closed",
                        text(it.reason),
                        Arg::Number(u16::from(it.code).into()),
                    );
                }
                Some(Ok(message)) if !message.is_close() && message.len() <= MESSAGE_LIMIT => {
                    if self.survives(message.len()) {
                        let is_binary = Arg::Bool(message.is_binary());
                        event(
                            "websocket_message",
                            Arg::Bytes(message.into_data().into()),
                            is_binary,
                        );
                    }
                }
                _ => return event("websocket_closed", Arg::Nil, Arg::Nil),
            }
        }
    }

    fn survives(&self, length: usize) -> bool {
        let mut state = self.state.lock();
        state.message_lengths.push(length);
        let survives = state.messages_to_lose == 0 || length < state.shortest_lost_message;
        state.messages_to_lose -= usize::from(!survives);
        survives
    }

    /// Gives the message that the mod would throw.
    fn send(&self, id: u32, data: BString, is_binary: bool) -> Option<&'static str> {
        let Some(socket) = self.state.lock().sockets.get(&id).cloned() else {
            return Some("attempt to use a closed file");
        };
        if let mut state = self.state.lock()
            && state.sends_to_lose > 0
        {
            state.sends_to_lose -= 1;
            return None;
        }
        let message = match is_binary {
            _ if data.len() > MESSAGE_LIMIT => return Some("Message is too large"),
            true => Message::binary(data.to_vec()),
            false => Message::text(String::from_utf8_lossy(&data).into_owned()),
        };
        socket.try_send(message).err().map(|_| "Too many ongoing websocket messages")
    }

    /// Whether there was room for another socket.
    fn open_socket(self: &Arc<Self>, url: String, headers: HeaderMap) -> bool {
        if self.state.lock().sockets.len() == SOCKET_LIMIT {
            return false;
        }
        let (sender, outgoing) = mpsc::channel(SEND_LIMIT);
        let id = self.spawn(async move |this, id| {
            this.connect(id, &url, headers, outgoing).await;
            this.state.lock().sockets.remove(&id);
        });
        let mut state = self.state.lock();
        state.sockets.insert(id, sender);
        state.sockets_opened += 1;
        true
    }

    pub fn table(self: &Arc<Self>, lua: &Lua) -> mlua::Result<Table> {
        let table = lua.create_table()?;
        macro_rules! native {
            ($name:literal, |$this:ident, $arguments:tt: $types:ty| $body:expr) => {{
                let $this = self.clone();
                table.set($name, lua.create_function(move |_, $arguments: $types| Ok($body))?)?;
            }};
        }
        type Headers = Option<HashMap<String, String>>;
        let header_map =
            |headers: Headers| HeaderMap::try_from(&headers.unwrap_or_default()).unwrap();

        native!("queue", |this, values: Variadic<Arg>| this.queue(values.to_vec()));
        native!("after_ticks", |this, (ticks, event): (f64, String)| this.spawn(
            async move |this, id| {
                let seconds = ticks / this.state.lock().tick_rate.unwrap_or(USUAL_TICK_RATE);
                tokio::time::sleep(Duration::from_secs_f64(seconds)).await;
                this.queue([text(event), Arg::Number(id.into())]);
            }
        ));
        let started = Instant::now();
        native!("ticks", |this, _none: ()| {
            (started.elapsed().as_secs_f64()
                * this.state.lock().tick_rate.unwrap_or(USUAL_TICK_RATE))
            .floor()
        });
        native!("request", |this, (url, body, headers): (String, Option<BString>, Headers)| {
            this.spawn(async move |this, _| this.request(url, body, header_map(headers)).await)
        });
        native!("open_socket", |this, (url, headers): (String, Headers)| this
            .open_socket(url, header_map(headers)));
        native!("send", |this, (id, data, is_binary): (u32, BString, bool)| this
            .send(id, data, is_binary));
        native!("close", |this, id: u32| drop(this.state.lock().sockets.remove(&id)));

        let epoch = |_: &Lua, ()| Ok(UNIX_EPOCH.elapsed().unwrap().as_millis() as f64);
        table.set("epoch", lua.create_function(epoch)?)?;
        let to_json =
            |_: &Lua, (value, empty_array)| Ok(json::serialise(&value, &empty_array)?.to_string());
        table.set("to_json", lua.create_function(to_json)?)?;
        let from_json = |lua: &Lua, (text, empty_array): (BString, Value)| {
            json::unserialise(lua, &serde_json::from_slice(&text).unwrap_or_default(), &empty_array)
        };
        table.set("from_json", lua.create_function(from_json)?)?;
        Ok(table)
    }
}
