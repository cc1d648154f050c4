//! A terminal's emulated screen, which all its viewers share through one tmux client.

mod painter;
mod sizing;
mod viewer;

use std::sync::Arc;

use model::screen::Size;
use model::{Access, Result, TerminalName};
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};

pub use self::painter::Frame;
use self::sizing::Audience;
pub use self::viewer::Viewer;
use crate::emulator::Emulator;
use crate::tmux::{Client, ClientInput, Tmux};

/// Pieces of input that may wait for tmux. Past that, the viewer who types waits.
const MAX_QUEUED_INPUTS: usize = 32;

/// What viewers hold. The tmux client detaches when the last of them lets go.
pub(crate) struct SharedScreen {
    emulator: Arc<Mutex<Emulator>>,
    audience: watch::Sender<Audience>,
    input: mpsc::Sender<Vec<u8>>,
    /// Changes whenever the screen may have, and holds how the terminal ended once it has.
    updates: watch::Receiver<Option<Result<()>>>,
}

impl SharedScreen {
    pub fn start(tmux: Arc<Tmux>, name: TerminalName) -> Arc<Self> {
        let emulator = Arc::new(Mutex::new(Emulator::new(Size { columns: 2, rows: 1 })));
        let (audience, audience_changes) = watch::channel(Audience::default());
        let (input, typed) = mpsc::channel(MAX_QUEUED_INPUTS);
        let (announce, updates) = watch::channel(None);
        let mut link =
            Link { emulator: emulator.clone(), audience: audience_changes, typed, announce };
        tokio::spawn(async move {
            let ended = link.run(&tmux, name).await;
            link.announce.send_replace(Some(ended));
        });
        Arc::new(Self { emulator, audience, input, updates })
    }

    pub fn has_ended(&self) -> bool {
        self.updates.borrow().is_some()
    }
}

/// The task between the tmux client and the emulator.
struct Link {
    emulator: Arc<Mutex<Emulator>>,
    audience: watch::Receiver<Audience>,
    typed: mpsc::Receiver<Vec<u8>>,
    announce: watch::Sender<Option<Result<()>>>,
}

impl Link {
    async fn run(&mut self, tmux: &Tmux, name: TerminalName) -> Result<()> {
        loop {
            let wish = self.audience.wait_for(|audience| audience.wish().is_some()).await;
            let Some((access, size)) = wish.ok().and_then(|audience| audience.wish()) else {
                return Ok(());
            };
            // A client that only has watchers attaches as one, so that tmux ignores its size.
            let (client, input) = tmux.attach(name, access, size).await?;
            *self.emulator.lock() = Emulator::new(size);
            if self.relay(client, input, access).await == Parting::TerminalEnded {
                return Ok(());
            }
        }
    }

    async fn relay(
        &mut self,
        mut client: Client,
        mut input: ClientInput,
        access: Access,
    ) -> Parting {
        let Self { emulator, audience, typed, announce } = self;
        let (answer, mut answers) = mpsc::channel(MAX_QUEUED_INPUTS);
        let read = async {
            while let Some(output) = client.read().await {
                let reply = emulator.lock().feed(output);
                if !reply.is_empty() {
                    // Waiting here could deadlock with a tmux that is itself waiting to write.
                    _ = answer.try_send(reply);
                }
                announce.send_modify(|_| {});
            }
            Parting::TerminalEnded
        };
        let write = async {
            loop {
                tokio::select! {
                    biased;
                    changed = audience.changed() => {
                        let wish = changed.ok().and_then(|()| audience.borrow().wish());
                        let Some((_, size)) = wish.filter(|&(wished, _)| wished == access) else {
                            return Parting::AudienceChanged;
                        };
                        emulator.lock().resize(size);
                        _ = input.resize(size);
                    }
                    Some(bytes) = answers.recv() => input.write(&bytes).await,
                    Some(bytes) = typed.recv() => input.write(&bytes).await,
                }
            }
        };
        tokio::select! {
            parting = read => parting,
            parting = write => parting,
        }
    }
}

#[derive(PartialEq, Eq)]
enum Parting {
    TerminalEnded,
    AudienceChanged,
}
