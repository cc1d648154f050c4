-- JSON: {"bounds": {"pos1", "pos2", "dimension"}, "may_step"}. Older tokens get no new rights.
ALTER TABLE tokens ADD COLUMN leave TEXT NOT NULL DEFAULT '{}';

-- Holds its one row while an admin has stopped all agents.
CREATE TABLE agents_stopped (id INTEGER PRIMARY KEY CHECK (id = 1)) STRICT;

-- A command that puts the game back as it was found, written before the game is touched.
CREATE TABLE debts (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    command TEXT NOT NULL
) STRICT;

-- `owner` names a token or an account by its id. `area` and `report` are JSON, and `record` is in
-- the format of server/world/src/edit/record/stored.rs. A row is written before the first command.
CREATE TABLE edits (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    at           INTEGER NOT NULL DEFAULT (unixepoch()),
    owner        TEXT NOT NULL,
    actor        TEXT NOT NULL,
    operation_id TEXT,
    request_hash BLOB NOT NULL,
    summary      TEXT NOT NULL,
    dimension    TEXT NOT NULL,
    area         TEXT NOT NULL,
    state        TEXT NOT NULL,
    report       TEXT NOT NULL,
    record       BLOB NOT NULL,
    UNIQUE (owner, operation_id)
) STRICT;

-- `state` becomes 'unknown' before the command is sent, so a crash can never repeat it.
CREATE TABLE command_requests (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    at      INTEGER NOT NULL DEFAULT (unixepoch()),
    owner   TEXT NOT NULL,
    actor   TEXT NOT NULL,
    command TEXT NOT NULL,
    reason  TEXT NOT NULL,
    state   TEXT NOT NULL DEFAULT 'pending',
    reply   TEXT
) STRICT;
