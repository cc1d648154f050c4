-- Times named `_ms` are milliseconds since 1970, but for `elapsed_ms`. Large columns come last, so
-- that a list never reads them.

-- Runs that were created together. A single run has a group to itself, which is never shown.
CREATE TABLE arena_groups (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    mode               TEXT NOT NULL,
    seed               INTEGER NOT NULL,
    max_actions        INTEGER NOT NULL,
    time_limit_seconds INTEGER,
    total_gems         INTEGER NOT NULL,
    created_at         INTEGER NOT NULL DEFAULT (unixepoch()),
    settled_at         INTEGER,
    -- Equal for groups whose results compare: a hash of the world, the budget and the time limit.
    contest            BLOB NOT NULL,
    world              TEXT NOT NULL
) STRICT;

CREATE TABLE arena_runs (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    group_id         INTEGER NOT NULL REFERENCES arena_groups ON DELETE CASCADE,
    seat             INTEGER NOT NULL,
    state            TEXT NOT NULL DEFAULT 'waiting',
    end_reason       TEXT,
    model_name       TEXT,
    harness          TEXT,
    start_operation  BLOB UNIQUE,
    epoch            INTEGER NOT NULL DEFAULT 0,
    -- A lease is good only in the process that granted it.
    lease_boot       INTEGER,
    lease_expires_ms INTEGER,
    actions          INTEGER NOT NULL DEFAULT 0,
    gems             INTEGER NOT NULL DEFAULT 0,
    last_gem_action  INTEGER,
    rooms            INTEGER NOT NULL DEFAULT 0,
    deaths           INTEGER NOT NULL DEFAULT 0,
    rank             INTEGER,
    started_ms       INTEGER,
    deadline_ms      INTEGER,
    ended_ms         INTEGER,
    -- The edit that undoes its mirror in Minecraft.
    mirror_edit      INTEGER,
    game             TEXT NOT NULL
) STRICT;
CREATE INDEX arena_runs_by_group ON arena_runs (group_id);
CREATE INDEX arena_runs_by_state ON arena_runs (state);

-- Each row holds the whole scene, so that seeking replays nothing.
CREATE TABLE arena_steps (
    run_id     INTEGER NOT NULL REFERENCES arena_runs ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    action     TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    scene      BLOB NOT NULL,
    PRIMARY KEY (run_id, number)
) STRICT, WITHOUT ROWID;

-- Which steps each operation_id made. `id` and `request` are hashes.
CREATE TABLE arena_operations (
    run_id  INTEGER NOT NULL REFERENCES arena_runs ON DELETE CASCADE,
    id      BLOB NOT NULL,
    request BLOB NOT NULL,
    epoch   INTEGER NOT NULL,
    after   INTEGER NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

-- A controller is fenced out once its epoch is not its run's. `key` is a hash of its secret.
CREATE TABLE arena_controllers (
    key    BLOB PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES arena_runs ON DELETE CASCADE,
    epoch  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX arena_controllers_by_run ON arena_controllers (run_id);
