use model::screen::Size;
use model::{Access, Result};
use pty_process::{OwnedReadPty, OwnedWritePty};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

/// More than a 4K display holds at a legible size.
pub(super) const MAX_SIZE: Size = Size { columns: 1000, rows: 500 };

const READ_BUFFER_BYTES: usize = 32 * 1024;

/// A tmux client on a PTY. Dropping it detaches, and leaves the terminal running.
pub struct Client {
    output: OwnedReadPty,
    buffer: Box<[u8]>,
    /// How much of the buffer has been filled and not yet handed out.
    unread: usize,
    _process: Child,
}

/// The writing side of a [`Client`], apart so that a slow write never holds up a read.
pub struct ClientInput {
    pty: OwnedWritePty,
    access: Access,
}

impl Client {
    /// Resolves once tmux has taken over the PTY. Until then, Ctrl+C would end the client.
    pub(super) async fn spawn(
        command: pty_process::Command,
        access: Access,
        size: Size,
    ) -> pty_process::Result<(Self, ClientInput)> {
        let (pty, pts) = pty_process::open()?;
        pty.resize(pty_size(size))?;
        let process = command.kill_on_drop(true).spawn(pts)?;
        let (mut output, pty) = pty.into_split();
        let mut buffer = vec![0; READ_BUFFER_BYTES].into_boxed_slice();
        let unread = output.read(&mut buffer).await?;
        Ok((Self { output, buffer, unread, _process: process }, ClientInput { pty, access }))
    }

    /// The next piece of output, or `None` once the terminal has ended. Safe to cancel.
    pub async fn read(&mut self) -> Option<&[u8]> {
        let length = match std::mem::take(&mut self.unread) {
            0 => self.output.read(&mut self.buffer).await.ok()?,
            unread => unread,
        };
        (length > 0).then(|| &self.buffer[..length])
    }
}

impl ClientInput {
    /// Types `bytes`, unless this is a watcher.
    pub async fn write(&mut self, bytes: &[u8]) {
        if self.access == Access::Type {
            // A write only fails once the client has ended, which its reader reports.
            _ = self.pty.write_all(bytes).await;
        }
    }

    /// Tells tmux that the client's screen has a new size.
    pub fn resize(&self, size: Size) -> Result<()> {
        _ = self.pty.resize(pty_size(size.within(MAX_SIZE)?));
        Ok(())
    }
}

fn pty_size(size: Size) -> pty_process::Size {
    pty_process::Size::new(size.rows, size.columns)
}
