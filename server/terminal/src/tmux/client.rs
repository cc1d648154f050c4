use model::screen::Size;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use pty_process::{OwnedReadPty, OwnedWritePty};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

/// More than a 4K display holds at a legible size.
pub(crate) const MAX_SIZE: Size = Size { columns: 1000, rows: 500 };

const READ_BUFFER_BYTES: usize = 32 * 1024;

/// When more output than this is waiting, the rest is skipped and the screen is redrawn.
const MAX_UNREAD_BYTES: usize = 512 * 1024;

/// Ends any escape sequence that was cut off.
const CANCEL: u8 = 0x18;

/// A tmux client on a PTY. Dropping it detaches, and leaves the terminal running.
pub struct Client {
    pty: OwnedReadPty,
    buffer: Box<[u8]>,
    unread: Vec<u8>,
    has_skipped: bool,
    process: Child,
}

/// The writing side of a [`Client`]. It is separate so that a slow write never delays a read.
pub(crate) struct ClientInput(OwnedWritePty);

impl Client {
    /// Resolves once tmux has taken over the PTY. Until then, Ctrl+C would end the client.
    pub(super) async fn spawn(
        command: pty_process::Command,
        size: Size,
    ) -> pty_process::Result<(Self, ClientInput)> {
        let (pty, pts) = pty_process::open()?;
        pty.resize(pty_size(size))?;
        let process = command.kill_on_drop(true).spawn(pts)?;
        let (pty, input) = pty.into_split();
        let buffer = vec![0; READ_BUFFER_BYTES].into();
        let mut client = Self { pty, buffer, unread: Vec::new(), has_skipped: false, process };
        client.read_pty().await;
        Ok((client, ClientInput(input)))
    }

    /// The next piece of output, or `None` once the terminal has ended. Safe to cancel.
    pub async fn read(&mut self) -> Option<Vec<u8>> {
        if self.unread.is_empty() {
            self.read_pty().await?;
        }
        if std::mem::take(&mut self.has_skipped) {
            self.unread.push(CANCEL);
            // tmux treats this signal as a change of size, and redraws the whole screen.
            _ = kill(Pid::from_raw(self.process.id()? as i32), Signal::SIGWINCH);
        }
        Some(std::mem::take(&mut self.unread))
    }

    /// Keeps reading output while the caller cannot accept it, and never resolves. Safe to cancel.
    ///
    /// The tmux server queues without limit for a client that is not read.
    pub async fn drain(&mut self) -> std::convert::Infallible {
        while self.read_pty().await.is_some() {}
        std::future::pending().await
    }

    async fn read_pty(&mut self) -> Option<()> {
        let length = self.pty.read(&mut self.buffer).await.ok().filter(|&length| length > 0)?;
        self.has_skipped |= self.unread.len() + length > MAX_UNREAD_BYTES;
        if !self.has_skipped {
            self.unread.extend(&self.buffer[..length]);
        }
        Some(())
    }
}

/// Errors are ignored here: they only occur once the client has ended, which `Client::read`
/// reports.
impl ClientInput {
    pub async fn write(&mut self, bytes: &[u8]) {
        _ = self.0.write_all(bytes).await;
    }

    pub fn resize(&self, size: Size) {
        _ = self.0.resize(pty_size(size));
    }
}

fn pty_size(size: Size) -> pty_process::Size {
    pty_process::Size::new(size.rows, size.columns)
}
