//! What the mod does in Java: the event queue, the timers, and the functions that Lua calls.

mod network;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};

use mlua::{
    BString, FromLua, Function, HookTriggers, IntoLua, Lua, Table, Value, Variadic, VmState,
};
use parking_lot::{Mutex, MutexGuard};
use reqwest::header::HeaderMap;
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::Message;

use super::json;

const QUEUE_LIMIT: usize = 256;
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
