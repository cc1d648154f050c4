//! The link over which a computer takes orders for its files and programs.
//!
//! A message is one line of JSON, and perhaps bytes after it. `docs/protocols.md` has the rest.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use model::action::{Action, Route};
use model::{
    ComputerId, ComputerPath, Error, ErrorCode, MAX_COMPUTER_FILE_BYTES, Permission, ProgramState,
    Result, shortened,
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::core::error::OrInternal;

/// The mod takes messages of up to 128 KiB.
const PIECE_BYTES: usize = 64 * 1024;

/// This holds the pieces of the largest file.
const MAX_QUEUED_MESSAGES: usize = MAX_COMPUTER_FILE_BYTES / PIECE_BYTES + 4;

/// A program that never yields holds its computer for 7 s, until the mod ends it.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(12);

/// Offers the calling computer for files and programs.
pub struct ServePrograms;

impl Action for ServePrograms {
    type Output = ProgramLink;
    const NAME: &str = "programs.serve";
    const PERMISSION: Permission = Permission::ServePrograms;
    const ROUTE: Option<Route<Self>> = Some(Route::socket("/api/programs/socket").for_computers());
}

/// A computer's end of its link. The orders end when the same computer connects again.
pub struct ProgramLink {
    /// The messages to send it.
    pub orders: mpsc::Receiver<Vec<u8>>,
    /// Where its messages go. One that finds no room is dropped, which the panel notices.
    pub answers: mpsc::Sender<Vec<u8>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Order<'a> {
    /// A part of the bytes of the order that follows.
    Piece,
    List {
        path: &'a str,
    },
    Read {
        path: &'a ComputerPath,
        limit: usize,
    },
    Write {
        path: &'a ComputerPath,
    },
    Run {
        path: &'a ComputerPath,
        arguments: &'a [String],
    },
    Output {
        from: u64,
    },
    Stop,
}

#[derive(Serialize)]
struct OrderLine<'a> {
    order: u32,
    #[serde(flatten)]
    what: &'a Order<'a>,
    /// How many bytes its pieces have in all.
    size: usize,
}

#[derive(Deserialize)]
struct AnswerLine {
    order: u32,
    #[serde(flatten)]
    what: AnswerKind,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum AnswerKind {
    Piece,
    Done { size: usize, program: Option<Program> },
    Failed { reason: String },
}

/// The program that was last started on a computer.
#[derive(Deserialize)]
pub struct Program {
    /// The order that started it.
    pub order: u32,
    pub state: ProgramState,
    pub error: Option<String>,
    /// How many bytes it has printed.
    pub length: u64,
}

pub struct Answer {
    pub order: u32,
    pub bytes: Vec<u8>,
    pub program: Option<Program>,
}

#[derive(Clone)]
struct Connection {
    orders: mpsc::Sender<Vec<u8>>,
    /// Whoever holds the lock has the computer.
    answers: Arc<tokio::sync::Mutex<mpsc::Receiver<Vec<u8>>>>,
}

/// The computers that take such orders right now.
#[derive(Clone, Default)]
pub struct ProgramLinks(Arc<Mutex<HashMap<ComputerId, Connection>>>);

impl ProgramLinks {
    pub fn connect(&self, id: ComputerId) -> ProgramLink {
        let (order_sender, orders) = mpsc::channel(MAX_QUEUED_MESSAGES);
        let (answers, receiver) = mpsc::channel(MAX_QUEUED_MESSAGES);
        let mut connections = self.0.lock();
        connections.retain(|_, it| !it.orders.is_closed());
        connections
            .insert(id, Connection { orders: order_sender, answers: Arc::new(receiver.into()) });
        ProgramLink { orders, answers }
    }

    pub fn is_connected(&self, id: ComputerId) -> bool {
        self.connection(id).is_some()
    }

    fn connection(&self, id: ComputerId) -> Option<Connection> {
        self.0.lock().get(&id).filter(|it| !it.orders.is_closed()).cloned()
    }

    /// Sends one order with its `bytes`, and waits for the whole answer.
    pub async fn ask(&self, id: ComputerId, what: Order<'_>, bytes: &[u8]) -> Result<Answer> {
        let Connection { orders, answers } = self.connection(id).ok_or_else(not_connected)?;
        let busy = |_| ErrorCode::Busy.because("The computer is busy with other orders.");
        let mut answers = timeout(ANSWER_TIMEOUT, answers.lock()).await.map_err(busy)?;
        while answers.try_recv().is_ok() {}

        let order = rand::random();
        let exchange = async {
            let pieces = bytes.chunks(PIECE_BYTES).map(|piece| (&Order::Piece, piece));
            for (what, piece) in pieces.chain([(&what, &[][..])]).collect::<Vec<_>>() {
                let line = serde_json::to_vec(&OrderLine { order, what, size: bytes.len() });
                let message = [&line.or_internal("encode an order")?[..], b"\n", piece].concat();
                orders.send(message).await.map_err(|_| not_connected())?;
            }
            receive(&mut answers, order).await
        };
        timeout(ANSWER_TIMEOUT, exchange).await.map_err(|_| no_answer())?
    }
}

async fn receive(answers: &mut mpsc::Receiver<Vec<u8>>, order: u32) -> Result<Answer> {
    let mut bytes = Vec::new();
    loop {
        let message = answers.recv().await.ok_or_else(no_answer)?;
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let (line, piece) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let line: AnswerLine = serde_json::from_slice(line).map_err(|_| garbled())?;
        match line.what {
            _ if line.order != order => {}
            AnswerKind::Piece if bytes.len() + piece.len() <= MAX_COMPUTER_FILE_BYTES => {
                bytes.extend(piece)
            }
            AnswerKind::Done { size, program } if size == bytes.len() => {
                return Ok(Answer { order, bytes, program });
            }
            AnswerKind::Failed { reason } => {
                let reason = shortened(&reason, 400).replace(char::is_control, " ");
                return Err(ErrorCode::Conflict.because(format!("The computer says: {reason}.")));
            }
            _ => return Err(garbled()),
        }
    }
}

pub fn garbled() -> Error {
    ErrorCode::UnexpectedReply.because("Part of what the computer sent was lost. Try again.")
}

fn no_answer() -> Error {
    ErrorCode::OutcomeUnknown
        .because("The computer did not answer. It may have carried the order out.")
}

fn not_connected() -> Error {
    ErrorCode::NotFound.because(
        "That computer does not take programs right now. It must be switched on, in a loaded chunk, \
         and running blockdeck, and a player must have allowed programs in its menu, with P.",
    )
}
