//! A terminal's emulated screen, which all its viewers share through one tmux client.

mod encoder;
mod viewer;
mod window;

use std::sync::Arc;

use model::Result;
use model::screen::Size;
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};

pub use self::encoder::Frame;
pub use self::viewer::Viewer;
use crate::emulator::Emulator;
use crate::sizing::Terminal;

/// How many inputs may wait for tmux. When the queue is full, the viewer who types waits.
const MAX_QUEUED_INPUTS: usize = 32;

enum Input {
    Keys(String),
    Paste(String),
}

/// The screen that a terminal's viewers share. Its tmux client detaches when the last one drops it.
pub(crate) struct SharedScreen {
    emulator: Arc<Mutex<Emulator>>,
    input: mpsc::Sender<Input>,
    /// Signals that the screen may have changed. Once the terminal has ended, it holds the result.
    updates: watch::Receiver<Option<Result<()>>>,
}

impl SharedScreen {
    pub fn start(terminal: Arc<Terminal>, first_size: Size) -> Arc<Self> {
        let emulator = Arc::new(Mutex::new(Emulator::new(first_size)));
        let (input, typed) = mpsc::channel(MAX_QUEUED_INPUTS);
        let (notify, updates) = watch::channel(None);
        let screen = Arc::new(Self { emulator: emulator.clone(), input, updates });
        tokio::spawn(async move {
            let ended = relay(&terminal, first_size, &emulator, typed, &notify).await;
            if let Err(error) = &ended {
                tracing::warn!("Cannot show the terminal {}: {error}", terminal.name);
            }
            notify.send_replace(Some(ended));
        });
        screen
    }

    pub fn has_ended(&self) -> bool {
        self.updates.borrow().is_some()
    }
}

/// Passes output and input between a tmux client and the emulator, until the terminal ends or no
/// viewer is left.
async fn relay(
    terminal: &Terminal,
    first_size: Size,
    emulator: &Mutex<Emulator>,
    mut typed: mpsc::Receiver<Input>,
    notify: &watch::Sender<Option<Result<()>>>,
) -> Result<()> {
    let mut sizes = terminal.size.subscribe();
    let size = terminal.open(first_size).await?;
    let (mut client, mut input) = terminal.tmux.attach(terminal.name, size).await?;
    emulator.lock().resize(size);

    let (reply_sender, mut replies) = mpsc::channel(MAX_QUEUED_INPUTS);
    let read = async {
        while let Some(output) = client.read().await {
            let reply = emulator.lock().feed(&output);
            if !reply.is_empty() {
                // Waiting here could deadlock with a tmux that is itself waiting to write.
                _ = reply_sender.try_send(reply);
            }
            notify.send_modify(|_| {});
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
                Some(bytes) = replies.recv() => input.write(&bytes).await,
                next = typed.recv() => match next {
                    Some(Input::Keys(keys)) => input.write(keys.as_bytes()).await,
                    Some(Input::Paste(text)) => terminal.tmux.paste(terminal.name, &text).await?,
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
