//! A terminal as a stream of bytes, for a client that emulates it itself.

use std::sync::Arc;

use model::screen::Size;
use model::{Access, Result};

use crate::room::{Claim, Room, Seat};
use crate::tmux::{Client, ClientInput, MAX_SIZE};

/// The writing side of a stream.
pub struct StreamInput {
    client: ClientInput,
    seat: Seat,
    claim: Claim,
}

pub(crate) async fn open(
    room: &Arc<Room>,
    access: Access,
    size: Size,
) -> Result<(Client, StreamInput)> {
    let size = size.within(MAX_SIZE)?;
    let claim = if access == Access::Type { Claim::Typist } else { Claim::Watcher };
    let seat = room.enter(claim, size);
    room.open(size).await?;
    let (output, client) = room.tmux.attach(room.name, size).await?;
    Ok((output, StreamInput { client, seat, claim }))
}

impl StreamInput {
    /// Types `bytes`, unless this is a watcher.
    pub async fn write(&mut self, bytes: &[u8]) {
        if self.claim != Claim::Watcher {
            self.client.write(bytes).await;
        }
    }

    /// The client's screen has a new size.
    pub async fn resize(&self, size: Size) -> Result<()> {
        let size = size.within(MAX_SIZE)?;
        self.client.resize(size);
        self.seat.claim(self.claim, size).await;
        Ok(())
    }
}
