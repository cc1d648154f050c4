//! A terminal's emulated screen, which all its viewers share through one tmux client.

mod painter;
mod viewer;

use std::sync::Arc;

use model::Result;
use model::screen::Size;
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};

pub use self::painter::Frame;
pub use self::viewer::Viewer;
use crate::emulator::Emulator;
use crate::room::Room;

/// Pieces of input that may wait for tmux. Past that, the viewer who types waits.
const MAX_QUEUED_INPUTS: usize = 32;

enum Input {
    Keys(String),
    Paste(String),
}

/// What viewers hold. The tmux client detaches when the last of them lets go.
pub(crate) struct SharedScreen {
    emulator: Arc<Mutex<Emulator>>,
    input: mpsc::Sender<Input>,
    /// Changes whenever the screen may have, and holds how the terminal ended once it has.
    updates: watch::Receiver<Option<Result<()>>>,
}

impl SharedScreen {
    pub fn start(room: Arc<Room>, first_size: Size) -> Arc<Self> {
        let emulator = Arc::new(Mutex::new(Emulator::new(first_size)));
        let (input, typed) = mpsc::channel(MAX_QUEUED_INPUTS);
        let (announce, updates) = watch::channel(None);
        let screen = Arc::new(Self { emulator: emulator.clone(), input, updates });
        tokio::spawn(async move {
            let ended = relay(&room, first_size, &emulator, typed, &announce).await;
            announce.send_replace(Some(ended));
        });
        screen
    }

    pub fn has_ended(&self) -> bool {
        self.updates.borrow().is_some()
    }
}

/// Runs between a tmux client and the emulator, until the terminal ends or no viewer is left.
async fn relay(
    room: &Room,
    first_size: Size,
    emulator: &Mutex<Emulator>,
    mut typed: mpsc::Receiver<Input>,
    announce: &watch::Sender<Option<Result<()>>>,
) -> Result<()> {
    let mut sizes = room.size.subscribe();
    let size = room.open(first_size).await?;
    let (mut client, mut input) = room.tmux.attach(room.name, size).await?;
    emulator.lock().resize(size);

    let (answer, mut answers) = mpsc::channel(MAX_QUEUED_INPUTS);
    let read = async {
        while let Some(output) = client.read().await {
            let reply = emulator.lock().feed(&output);
            if !reply.is_empty() {
                // Waiting here could deadlock with a tmux that is itself waiting to write.
                _ = answer.try_send(reply);
            }
            announce.send_modify(|_| {});
        }
    };
    let write = async {
        loop {
            tokio::select! {
                biased;
                _ = sizes.changed() => {
                    let size = sizes.borrow().unwrap_or(size);
                    emulator.lock().resize(size);
                    input.resize(size);
                }
                Some(bytes) = answers.recv() => input.write(&bytes).await,
                next = typed.recv() => match next {
                    Some(Input::Keys(keys)) => input.write(keys.as_bytes()).await,
                    Some(Input::Paste(text)) => room.tmux.paste(room.name, &text).await?,
                    None => return Ok(()),
                },
            }
        }
    };
    tokio::select! {
        () = read => Ok(()),
        ended = write => ended,
    }
}
