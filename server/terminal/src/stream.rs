//! A terminal as a stream of bytes, for a client that emulates it itself.

use std::sync::Arc;

use model::screen::Size;
use model::{Access, Result};

use crate::sizing::{Priority, SizeRequest, Terminal};
use crate::tmux::{Client, ClientInput, MAX_SIZE};

/// The writing side of a stream.
pub struct StreamInput {
    client: ClientInput,
    size_request: SizeRequest,
    priority: Priority,
}

pub(crate) async fn open(
    terminal: &Arc<Terminal>,
    access: Access,
    size: Size,
) -> Result<(Client, StreamInput)> {
    let size = size.within(MAX_SIZE)?;
    let priority = if access == Access::Type { Priority::Active } else { Priority::Watcher };
    let size_request = terminal.request_size(priority, size);
    terminal.open(size).await?;
    let (output, client) = terminal.tmux.attach(terminal.name, size).await?;
    Ok((output, StreamInput { client, size_request, priority }))
}

impl StreamInput {
    /// Types `bytes`, unless this is a watcher.
    pub async fn write(&mut self, bytes: &[u8]) {
        if self.priority != Priority::Watcher {
            self.client.write(bytes).await;
        }
    }

    /// Reports that the client's screen has a new size.
    pub async fn resize(&self, size: Size) -> Result<()> {
        let size = size.within(MAX_SIZE)?;
        self.client.resize(size);
        self.size_request.update(self.priority, size).await;
        Ok(())
    }
}
