//! The RCON port, which is as strict as the game's.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use crate::server::{Handle, Task};
use crate::settings::Delivery;

/// The game takes one read of at most this many bytes to be exactly one packet.
const MAX_PACKET_BYTES: usize = 1460;
/// A reply is cut after this many UTF-16 units, with no end marker.
const MAX_REPLY_UNITS: usize = 4096;

const REPLY: i32 = 0;
const COMMAND: i32 = 2;
const LOGIN_REPLY: i32 = 2;
const LOGIN: i32 = 3;
const REFUSED_ID: i32 = -1;

/// Dropping it closes the port and every connection.
pub struct Listener {
    pub port: u16,
    is_closed: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone)]
struct Service {
    password: String,
    handle: Handle,
    tasks: Sender<Task>,
}

impl Listener {
    pub fn open(
        port: u16,
        password: &str,
        handle: Handle,
        tasks: Sender<Task>,
    ) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, is_closed) = (socket.local_addr()?.port(), Arc::new(AtomicBool::new(false)));
        let (service, closing) =
            (Service { password: password.to_owned(), handle, tasks }, is_closed.clone());
        let thread = thread::Builder::new()
            .name("rcon".into())
            .spawn(move || service.accept(&socket, &closing))?;
        Ok(Self { port, is_closed, thread: Some(thread) })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // Only a connection wakes a thread that is waiting for one.
        if TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).is_ok() {
            _ = self.thread.take().map(JoinHandle::join);
        }
    }
}

impl Service {
    fn accept(&self, socket: &TcpListener, is_closed: &AtomicBool) {
        let mut connections = Vec::new();
        for stream in socket.incoming().take_while(|_| !is_closed.load(Ordering::SeqCst)).flatten()
        {
            let mut game = self.handle.game();
            game.stats.connections += 1;
            game.log_as("RCON Listener #1/INFO", "Thread RCON Client /127.0.0.1 started");
            let (stream, service) = (Arc::new(stream), self.clone());
            connections.push(Arc::downgrade(&stream));
            connections.retain(|it| it.strong_count() > 0);
            thread::spawn(move || service.converse(&stream));
        }
        for stream in connections.iter().filter_map(|it| it.upgrade()) {
            _ = stream.shutdown(Shutdown::Both);
        }
    }

    /// Ends, and so closes the connection, at anything unexpected.
    fn converse(&self, mut stream: &TcpStream) -> Option<()> {
        stream.set_nodelay(true).ok()?;
        let (mut buffer, mut is_logged_in) = ([0; MAX_PACKET_BYTES], false);
        loop {
            stream.peek(&mut [0]).ok()?;
            let delay = self.handle.game().faults.read_delay;
            thread::sleep(delay);
            let length = stream.read(&mut buffer).ok()?;
            let (id, kind, body) = decode(&buffer[..length])?;
            let (id, kind, text) = match kind {
                LOGIN => {
                    is_logged_in = !body.is_empty() && body == self.password;
                    (if is_logged_in { id } else { REFUSED_ID }, LOGIN_REPLY, String::new())
                }
                COMMAND if !is_logged_in => (REFUSED_ID, LOGIN_REPLY, String::new()),
                COMMAND => (id, REPLY, self.run(body)?),
                other => (id, REPLY, format!("Unknown request {other:x}")),
            };
            encode(id, kind, &text).iter().try_for_each(|packet| stream.write_all(packet)).ok()?;
        }
    }

    fn run(&self, command: String) -> Option<String> {
        let (sender, replies) = mpsc::channel();
        self.tasks.send(Task::Command(command, sender)).ok()?;
        let reply = replies.recv().ok()?;
        match reply.delivery {
            Delivery::Sent => {}
            Delivery::Held => self.handle.wait_for_release()?,
            Delivery::Lost => return None,
        }
        Some(reply.text)
    }
}

/// The id, the type and the body, if `bytes` is one whole packet and no more.
fn decode(bytes: &[u8]) -> Option<(i32, i32, String)> {
    let (header, rest) = bytes.split_first_chunk::<12>()?;
    let [length, id, kind] = std::array::from_fn(|i| i32::from_le_bytes(header.as_chunks().0[i]));
    let body = String::from_utf8_lossy(rest.split(|&byte| byte == 0).next()?).into_owned();
    (usize::try_from(length) == Ok(bytes.len() - 4)).then_some((id, kind, body))
}

/// An empty reply is one empty packet. Each half of a character that is cut in two becomes `?`.
fn encode(id: i32, kind: i32, text: &str) -> Vec<Vec<u8>> {
    let units: Vec<_> = text.encode_utf16().collect();
    let packet = |piece: &[u16]| {
        let body: String =
            char::decode_utf16(piece.iter().copied()).map(|it| it.unwrap_or('?')).collect();
        let header = [body.len() as i32 + 10, id, kind].map(i32::to_le_bytes);
        [header.as_flattened(), body.as_bytes(), &[0, 0]].concat()
    };
    units.chunks(MAX_REPLY_UNITS).chain(units.is_empty().then_some(&[][..])).map(packet).collect()
}
