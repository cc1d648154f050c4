//! The ten terminals: tmux keeps them alive, and an emulator draws them for thin clients.
//!
//! Invariant: every tmux process runs as the session user, with an environment made here.
//! Invariant: a watcher's input never reaches a terminal.
//! Invariant: there is no HTTP here; the caller owns the sockets.
//! Invariant: async functions never read a file on the runtime. Functions that block say so.

mod blit;
pub mod browser;
mod emulator;
mod input;
#[cfg(test)]
mod replay;
mod screen;
mod sizing;
mod stream;
mod text_frame;
mod theme;
mod tmux;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use model::screen::{Size, View};
use model::{Access, Result, TerminalName};
use parking_lot::Mutex;

use crate::screen::SharedScreen;
pub use crate::screen::{Frame, Viewer};
use crate::sizing::Terminal;
pub use crate::stream::StreamInput;
pub use crate::tmux::{Client, Settings, Tmux};

/// The terminals of one data folder.
pub struct Terminals {
    tmux: Arc<Tmux>,
    terminals: Mutex<HashMap<TerminalName, Arc<Terminal>>>,
    screens: Mutex<HashMap<TerminalName, Weak<SharedScreen>>>,
}

impl Terminals {
    /// Finds the session user and its folder, without starting tmux. This blocks, because it reads
    /// the user database and the file system.
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            tmux: Arc::new(Tmux::new(settings)?),
            terminals: Mutex::default(),
            screens: Mutex::default(),
        })
    }

    /// The tmux server behind the terminals.
    pub fn tmux(&self) -> &Tmux {
        &self.tmux
    }

    /// Attaches a separate tmux client, for a caller that emulates the terminal itself.
    pub async fn attach(
        &self,
        name: TerminalName,
        access: Access,
        size: Size,
    ) -> Result<(Client, StreamInput)> {
        stream::open(&self.terminal(name), access, size).await
    }

    /// Adds a viewer to the terminal's emulated screen.
    pub async fn view(&self, name: TerminalName, access: Access, view: View) -> Result<Viewer> {
        let terminal = self.terminal(name);
        Viewer::join(&terminal, access, view, |first_size| {
            let mut screens = self.screens.lock();
            let live =
                screens.get(&name).and_then(Weak::upgrade).filter(|screen| !screen.has_ended());
            let screen = live.unwrap_or_else(|| SharedScreen::start(terminal.clone(), first_size));
            screens.insert(name, Arc::downgrade(&screen));
            screen
        })
        .await
    }

    fn terminal(&self, name: TerminalName) -> Arc<Terminal> {
        self.terminals
            .lock()
            .entry(name)
            .or_insert_with(|| Terminal::new(self.tmux.clone(), name))
            .clone()
    }
}
