//! Who may open which terminal.

use std::sync::Arc;

use model::screen::{Size, View};
use model::{
    Access, AgentRole, CreateToken, ErrorCode, Permission, Result, RosterEntry, TerminalName,
};
use terminal::{Client, StreamInput, Terminals, Viewer};

use crate::action::Permit;
use crate::{Action, Caller, Panel};

impl Panel {
    /// Makes `blockdeck mcp` work in the shells, against `url`, with an observer's token.
    ///
    /// The token is kept across restarts, so that agents which are running stay connected.
    pub async fn connect_shells(&self, url: &str) -> Result<()> {
        let terminals = self.terminals.clone()?;
        let token = match terminals.tmux().agent_token() {
            Some(token) if crate::tokens::find_by_secret(&self.db, &token).await?.is_some() => {
                token
            }
            _ => {
                let create = CreateToken {
                    name: "dev terminals".parse()?,
                    role: AgentRole::Observer,
                    bounds: None,
                    may_step: false,
                };
                self.run(&Caller::operator(), create).await?.token
            }
        };
        terminals.tmux().connect_agents(url, &token)
    }
}

/// Lists the terminals that the caller may open.
pub struct ListTerminals;

impl Action for ListTerminals {
    type Output = Vec<RosterEntry>;

    fn permission(&self) -> Permission {
        Permission::UseTerminals
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Self::Output> {
        let running = panel.terminals.clone()?.tmux().running().await?;
        let entry = |&name: &TerminalName| {
            let access = caller.access_to(name)?;
            Some(RosterEntry { name, kind: name.kind(), access, running: running.contains(&name) })
        };
        Ok(TerminalName::ALL.iter().filter_map(entry).collect())
    }
}

/// Asks for leave to open a terminal.
pub struct OpenTerminal(pub TerminalName);

/// Leave to open one terminal, once the client has said how large it is.
pub struct TerminalPass {
    terminals: Arc<Terminals>,
    name: TerminalName,
    access: Access,
}

impl TerminalPass {
    /// Which terminal it is for.
    pub fn name(&self) -> TerminalName {
        self.name
    }

    /// Opens it as a stream of bytes.
    pub async fn attach(&self, size: Size) -> Result<(Client, StreamInput)> {
        self.terminals.attach(self.name, self.access, size).await
    }

    /// Opens it as a stream of frames.
    pub async fn view(&self, view: View) -> Result<Viewer> {
        self.terminals.view(self.name, self.access, view).await
    }
}

impl Action for OpenTerminal {
    type Output = TerminalPass;

    fn permission(&self) -> Permission {
        Permission::UseTerminals
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("terminal.open".into(), self.0.to_string()))
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<TerminalPass> {
        let Self(name) = self;
        let access = caller.access_to(name).ok_or_else(|| {
            ErrorCode::Forbidden.because(format!(
                "This computer has no grant for {name}. An admin can add one on the Terminals page."
            ))
        })?;
        Ok(TerminalPass { terminals: panel.terminals.clone()?, name, access })
    }
}

/// Ends whatever runs in a terminal, and starts it anew.
pub struct RestartTerminal(pub TerminalName);

impl Action for RestartTerminal {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("terminal.restart".into(), self.0.to_string()))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        panel.terminals.clone()?.tmux().restart(self.0).await
    }
}
