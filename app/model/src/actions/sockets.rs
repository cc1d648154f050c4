//! The paths of the sockets that pages open. `panel` declares their actions, with these paths.

/// Changes that every page follows.
pub const EVENTS_SOCKET: &str = "/api/events";

/// The console's lines.
pub const CONSOLE_SOCKET: &str = "/api/console/socket";

/// A terminal, as frames.
pub const SCREEN_SOCKET: &str = "/screen/{name}";

/// A run of the arena.
pub const RUN_SOCKET: &str = "/api/arena/runs/{id}/socket";

/// Each of these sends something at least this often, so that a page can tell a dead connection.
pub const SOCKET_HEARTBEAT: std::time::Duration = std::time::Duration::from_secs(20);

/// The close code of any socket whose caller has been removed, or has other rights or another password.
pub const CLOSE_RIGHTS_CHANGED: u16 = 4001;
