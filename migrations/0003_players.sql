-- A stretch of time in which the game listed a player as online.
CREATE TABLE visits (
    id        INTEGER PRIMARY KEY,
    player    TEXT NOT NULL COLLATE NOCASE,
    uuid      TEXT,
    joined_at INTEGER NOT NULL DEFAULT (unixepoch()),
    last_seen INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX visits_by_player ON visits (player, last_seen);

-- `stack` is the JSON of a give. `state` becomes 'unknown' before the command is sent, so a crash
-- can lose sight of a gift but never repeat it. A delivered gift is deleted.
CREATE TABLE gifts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    player     TEXT NOT NULL COLLATE NOCASE,
    stack      TEXT NOT NULL,
    giver      TEXT NOT NULL,
    state      TEXT NOT NULL DEFAULT 'stored',
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- `created` is the ban's own stamp in banned-players.json, which tells it from a later ban.
CREATE TABLE timed_bans (
    player  TEXT PRIMARY KEY COLLATE NOCASE,
    ends_at INTEGER NOT NULL,
    created TEXT
) STRICT;
