//! Commands that people send, and the console in which they read the game's log.

mod completion;
mod crash_reports;
mod log_search;

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use minecraft::{Command, ServerDir, log, reply};
use model::action::{Action, Method, Returns, Route};
use model::{
    CONSOLE_SOCKET, ConsoleFilter, ConsoleLine, Error, ErrorCode, FoundLines, LineId,
    ListLogEvents, LogEntry, LogEvent, Outcome, Permission, Reply, Result, RunCommand,
    SearchConsole, ServerAction, shortened,
};
use schemars::JsonSchema;

use crate::core::call::Call;
use crate::core::registry::Handlers;
use crate::features::items::Items;
use crate::features::players::Players;
use crate::game::GameServer;
use crate::game::console::ConsoleReader;

/// How many lines a search or a page starts with.
const FIRST_LINES: usize = 200;

const MAX_EVENTS: usize = 10;
const MAX_EVENT_CHARS: usize = 200;

/// Asks to follow the console over a socket.
pub struct FollowConsole {
    /// The last line that the reader has. Without one, it starts with the newest lines.
    pub after: Option<LineId>,
    /// Which lines it wants.
    pub filter: ConsoleFilter,
}

impl Action for FollowConsole {
    type Output = ConsoleReader;
    const NAME: &str = "console.follow";
    const PERMISSION: Permission = Permission::ReadConsole;
    const ROUTE: Option<Route<Self>> = Some(Route::socket(CONSOLE_SOCKET));
}

/// The same, as server-sent events.
pub struct StreamConsole(pub FollowConsole);

impl Action for StreamConsole {
    type Output = ConsoleReader;
    const NAME: &str = "console.stream";
    const PERMISSION: Permission = Permission::ReadConsole;
    const ROUTE: Option<Route<Self>> = Some(
        Route::custom(
            Method::Get,
            "/api/console/stream",
            "The console, as server-sent events",
            Returns::Media("text/event-stream"),
        )
        .taking(ConsoleFilter::json_schema),
    );
}

pub struct ConsoleFeature {
    game: Arc<GameServer>,
    items: Arc<Items>,
    players: Arc<Players>,
    /// The game runs on the same machine, so searching takes one core at most.
    searching: Arc<tokio::sync::Mutex<()>>,
}

impl ConsoleFeature {
    pub fn new(game: Arc<GameServer>, items: Arc<Items>, players: Arc<Players>) -> Self {
        Self { game, items, players, searching: Arc::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::run_command);
        handlers.add(Self::run_server_action);
        handlers.add(Self::follow);
        handlers.add(Self::stream);
        handlers.add(Self::search);
        handlers.add(Self::list_events);
        completion::register(handlers);
        crash_reports::register(handlers);
        log_search::register(handlers);
    }

    /// Sends a command as it was typed. Only for a call that has [`Permission::Administer`].
    pub async fn send_typed(&self, call: &Call, command: &str) -> Result<Reply> {
        call.caller.require(Permission::Administer)?;
        let reply = self.game.run_for(call, Command::typed(command)?).await?;
        if let Some(player) = reply::banned_or_pardoned(&reply) {
            // The command has run, so its reply matters more than a fault here, which is logged.
            _ = self.players.forget_ban_end(player).await;
        }
        Ok(Reply { outcome: reply::outcome(&reply), reply })
    }

    /// Spam soon pushes a crash out of the console's memory, so a filter reads the log file itself.
    async fn find_lines(&self, filter: ConsoleFilter) -> Result<FoundLines> {
        let in_memory = self.game.console.newest(&filter, FIRST_LINES);
        if !filter.searches_log() || self.game.dir().is_err() {
            return Ok(in_memory);
        }
        let search =
            move |dir: &ServerDir| Ok(log::search_latest(&dir.log_file(), &filter, FIRST_LINES));
        // The status says when the log cannot be read.
        let Ok(found) = self.read_in_turn(search).await? else { return Ok(in_memory) };
        // These lines are not in the console's memory, so they get ids from before any that are.
        let line = |(id, LogEntry { time, thread, kind, text })| ConsoleLine {
            id: LineId(id),
            kind,
            time,
            source: thread,
            text,
        };
        Ok(FoundLines { lines: (0..).zip(found).map(line).collect(), ..in_memory })
    }

    /// Runs `read` on the server's folder, once no other search is running.
    async fn read_in_turn<T: Send + 'static>(
        &self,
        read: impl FnOnce(&ServerDir) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.searching.clone().lock_owned().await;
        // The thread holds the turn, since it reads on when its caller has left.
        let read = move |dir: &ServerDir| {
            let _turn = turn;
            read(dir)
        };
        self.game.read_files(read).await
    }

    async fn run_command(&self, call: &Call, RunCommand { command }: RunCommand) -> Result<Reply> {
        self.send_typed(call, &command).await
    }

    async fn run_server_action(&self, call: &Call, action: ServerAction) -> Result<Reply> {
        let reply = self.game.run_for(call, Command::for_server(&action)).await?;
        let outcome = reply::server_outcome(&action, &reply);
        if matches!(action, ServerAction::Save) && outcome != Outcome::Done {
            tracing::warn!("A save failed. The game said: {}", shortened(&reply, 200));
        }
        Ok(Reply { outcome, reply })
    }

    async fn follow(
        &self,
        _: &Call,
        FollowConsole { after, filter }: FollowConsole,
    ) -> Result<ConsoleReader> {
        Ok(self.game.console.reader(after, filter))
    }

    async fn stream(
        &self,
        call: &Call,
        StreamConsole(request): StreamConsole,
    ) -> Result<ConsoleReader> {
        self.follow(call, request).await
    }

    async fn list_events(&self, _: &Call, _: ListLogEvents) -> Result<Vec<LogEvent>> {
        let names: HashSet<_> = self.players.names().await?.into_iter().collect();
        let lines = self.game.console.newest(&ConsoleFilter::default(), usize::MAX).lines;
        let event = |ConsoleLine { kind, time, text, .. }| {
            let first_line = text.lines().next().filter(|_| !time.is_empty())?;
            let kind = log::event_in(kind, first_line, |name| names.contains(name))?;
            Some(LogEvent { kind, text: shortened(first_line, MAX_EVENT_CHARS), time })
        };
        let mut events: Vec<_> = lines.into_iter().rev().filter_map(event).collect();
        // One error that repeats must not push out everything else.
        events.dedup_by(|older, newer| older.text == newer.text);
        events.truncate(MAX_EVENTS);
        Ok(events)
    }

    async fn search(&self, _: &Call, SearchConsole(filter): SearchConsole) -> Result<FoundLines> {
        self.find_lines(filter).await
    }
}

/// The folder is named without its path, since agents read this too.
fn unreadable_folder(name: &str, cause: &io::Error) -> Error {
    ErrorCode::NoServer.because(format!(
        "Cannot read the server's folder {name}: {cause}. Check that the panel's user may read it."
    ))
}
