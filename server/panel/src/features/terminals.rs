//! Who may open which terminal.

use std::path::PathBuf;
use std::sync::Arc;

use model::action::{Action, Audit, Route};
use model::screen::{Size, View};
use model::{
    Access, AgentRole, CreateToken, ErrorCode, ListTerminals, NewToken, Permission,
    RestartTerminal, Result, SCREEN_SOCKET, SaveInHome, SavedFile, TerminalInfo, TerminalKind,
    TerminalList, TerminalName,
};
use terminal::{Client, StreamInput, Tmux, Viewer};

use crate::Settings;
use crate::core::call::Call;
use crate::core::caller::{Actor, Caller};
use crate::core::error::blocking;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;
use crate::features::tokens::Tokens;

/// Asks to open a terminal as a stream of frames.
pub struct OpenScreen(pub TerminalName);

impl Action for OpenScreen {
    type Output = TerminalAccess;
    const NAME: &str = "terminal.open";
    const PERMISSION: Permission = Permission::UseTerminals;
    const ROUTE: Option<Route<Self>> = Some(Route::socket(SCREEN_SOCKET).for_computers());

    fn audit(&self) -> Audit {
        Audit::Change(self.0.to_string())
    }
}

/// Asks to open a terminal as a stream of bytes, in ttyd's protocol.
pub struct OpenSession(pub TerminalName);

impl Action for OpenSession {
    type Output = TerminalAccess;
    const NAME: &str = "terminal.open_session";
    const PERMISSION: Permission = Permission::UseTerminals;
    const ROUTE: Option<Route<Self>> = Some(Route::socket("/session/{name}").for_computers());

    fn audit(&self) -> Audit {
        Audit::Change(self.0.to_string())
    }

    fn audit_name(&self) -> String {
        OpenScreen::NAME.to_owned()
    }
}

/// The right to open one terminal, once the client has said how large it is.
pub struct TerminalAccess {
    terminals: Arc<terminal::Terminals>,
    name: TerminalName,
    access: Access,
}

impl TerminalAccess {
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

pub struct Terminals {
    /// A panel whose terminals cannot run is still good for everything else.
    terminals: Result<Arc<terminal::Terminals>>,
    tokens: Arc<Tokens>,
}

/// Whom the shells run as.
pub struct SessionUser {
    pub name: String,
    pub is_panel_user: bool,
}

impl Terminals {
    pub async fn new(settings: &Settings, tokens: Arc<Tokens>) -> Result<Self> {
        let settings = terminal::Settings {
            data_dir: settings.data_dir.clone(),
            session_user: settings.session_user.clone(),
            unconfined_browser: settings.unconfined_browser,
        };
        let terminals = blocking(move || terminal::Terminals::new(&settings)).await?;
        Ok(Self { terminals: terminals.map(Arc::new), tokens })
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list);
        handlers.add(Self::open_screen);
        handlers.add(Self::open_session);
        handlers.add(Self::restart);
        handlers.add(Self::save_in_home);
    }

    pub fn session_user(&self) -> Option<SessionUser> {
        let tmux = self.terminals.as_ref().ok()?.tmux();
        Some(SessionUser {
            name: tmux.user_name().to_owned(),
            is_panel_user: tmux.shares_panel_user(),
        })
    }

    /// The socket of the tmux server, provided that tmux is installed.
    pub async fn socket(&self) -> Result<PathBuf> {
        self.with_files(Tmux::socket).await
    }

    pub async fn tmux_version(&self) -> Result<String> {
        self.terminals.clone()?.tmux().version().await
    }

    /// The token is kept across restarts, so that agents which are running stay connected.
    pub async fn connect_shells(&self, runner: &Runner, url: &str) -> Result<()> {
        let kept = self.with_files(|tmux| Ok(tmux.agent_token())).await?.unwrap_or_default();
        let (id, token) = match self.tokens.find_by_secret(&kept).await? {
            Some(Actor::Agent { id, .. }) => (id, kept),
            _ => {
                let create = CreateToken {
                    name: "dev terminals".parse()?,
                    role: AgentRole::Observer,
                    bounds: None,
                    may_step: false,
                    may_tell: false,
                    may_program: true,
                };
                let NewToken { id, token, .. } = runner.run(&Caller::operator(), create).await?;
                (id, token)
            }
        };
        self.tokens.of_shells.get_or_init(|| id);
        let url = url.to_owned();
        self.with_files(move |tmux| tmux.connect_agents(&url, &token)).await
    }

    /// Runs `work` on a thread where it may block.
    async fn with_files<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tmux) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let terminals = self.terminals.clone()?;
        blocking(move || work(terminals.tmux())).await?
    }

    async fn list(&self, call: &Call, _: ListTerminals) -> Result<TerminalList> {
        let running = self.terminals.clone()?.tmux().running().await?;
        let info = |&name: &TerminalName| {
            let access = call.caller.access_to(name)?;
            Some(TerminalInfo { name, kind: name.kind(), access, running: running.contains(&name) })
        };
        let sessions = TerminalName::ALL.iter().filter_map(info).collect();
        Ok(TerminalList { sessions, programs: call.caller.may(Permission::ServePrograms) })
    }

    async fn open_screen(
        &self,
        call: &Call,
        OpenScreen(name): OpenScreen,
    ) -> Result<TerminalAccess> {
        self.access(&call.caller, name)
    }

    async fn open_session(
        &self,
        call: &Call,
        OpenSession(name): OpenSession,
    ) -> Result<TerminalAccess> {
        self.access(&call.caller, name)
    }

    async fn restart(&self, _: &Call, RestartTerminal { name }: RestartTerminal) -> Result<()> {
        self.terminals.clone()?.tmux().restart(name).await
    }

    async fn save_in_home(&self, call: &Call, upload: SaveInHome) -> Result<SavedFile> {
        let TerminalAccess { terminals, name, access } = self.access(&call.caller, upload.name)?;
        if access != Access::Type || name.kind() != TerminalKind::Shell {
            return Err(
                ErrorCode::Forbidden.because("Only a shell that you may type in takes files.")
            );
        }
        Ok(SavedFile { file: terminals.tmux().save_in_home(&upload.file, &upload.contents).await? })
    }

    fn access(&self, caller: &Caller, name: TerminalName) -> Result<TerminalAccess> {
        let access = caller.access_to(name).ok_or_else(|| {
            ErrorCode::Forbidden.because(format!(
                "This computer has no grant for {name}. An admin can add one on the Terminals page."
            ))
        })?;
        Ok(TerminalAccess { terminals: self.terminals.clone()?, name, access })
    }
}
