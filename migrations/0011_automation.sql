-- `plan` is JSON. `next_at` is NULL while the schedule is paused.
CREATE TABLE schedules (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    plan       TEXT NOT NULL,
    owner_id   INTEGER REFERENCES accounts ON DELETE SET NULL,
    next_at    INTEGER,
    -- The start of the time in which someone must have played, for that condition.
    idle_since INTEGER NOT NULL DEFAULT (unixepoch()),
    -- Runs from before this time raise no alert.
    resumed_at INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A row is written before its run begins, and its key keeps that run from beginning twice.
CREATE TABLE schedule_runs (
    schedule_id INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
    due_at      INTEGER NOT NULL,
    state       TEXT NOT NULL,
    detail      TEXT NOT NULL DEFAULT '',
    -- The backup that made it fail, which has an alert of its own.
    job_id      INTEGER,
    -- When it told the server to stop.
    stopped_at  INTEGER,
    PRIMARY KEY (schedule_id, due_at)
) STRICT;

-- `kinds` is JSON. `url` is a secret that has to be sent, so it cannot be kept as a hash.
CREATE TABLE alert_destinations (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL,
    service TEXT NOT NULL,
    url     TEXT NOT NULL,
    kinds   TEXT NOT NULL
) STRICT;

-- The open incidents and the undelivered messages, as one JSON value.
CREATE TABLE alert_state (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    value TEXT NOT NULL
) STRICT;
