-- Each world that this data folder has served. `server` and `folder` are canonical paths, or the
-- RCON address for a panel without --server-dir. They are NULL until the first start beside a
-- server, which is how an older database adopts the world that it next starts with.
CREATE TABLE worlds (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    server     TEXT,
    folder     TEXT,
    seed       INTEGER,
    is_current INTEGER NOT NULL
) STRICT;
INSERT INTO worlds (id, is_current) VALUES (1, 1);

CREATE VIEW current_world AS SELECT id FROM worlds WHERE is_current;

-- Bans and visits belong to a server, so they carry over when it starts a new world.
CREATE VIEW current_server_worlds AS
    SELECT id FROM worlds WHERE server IS (SELECT server FROM worlds WHERE is_current);

ALTER TABLE edits ADD COLUMN world_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE gifts ADD COLUMN world_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE debts ADD COLUMN world_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE visits ADD COLUMN world_id INTEGER NOT NULL DEFAULT 1;
-- `world_id` comes after the large `record` in each row, so lists read it from here instead.
CREATE INDEX edits_by_world ON edits (world_id);

-- `bounds` is JSON: {"pos1", "pos2", "dimension"}. From here on, `tokens.leave` holds only `may_step`.
CREATE TABLE token_bounds (
    token_id INTEGER NOT NULL REFERENCES tokens ON DELETE CASCADE,
    world_id INTEGER NOT NULL,
    bounds   TEXT NOT NULL,
    PRIMARY KEY (token_id, world_id)
) STRICT;
INSERT INTO token_bounds
    SELECT id, 1, leave -> 'bounds' FROM tokens WHERE json_type(leave, '$.bounds') = 'object';
UPDATE tokens SET leave = json_remove(leave, '$.bounds');

-- A row is written before its `ban` is sent, at `sent_at`. `created` is the ban's own stamp in
-- banned-players.json, once the panel has seen it.
ALTER TABLE timed_bans RENAME TO timed_bans_before;
CREATE TABLE timed_bans (
    world_id INTEGER NOT NULL DEFAULT 1,
    player   TEXT NOT NULL COLLATE NOCASE,
    ends_at  INTEGER NOT NULL,
    created  TEXT,
    sent_at  INTEGER,
    PRIMARY KEY (world_id, player)
) STRICT;
INSERT INTO timed_bans (player, ends_at, created)
    SELECT player, ends_at, created FROM timed_bans_before;
DROP TABLE timed_bans_before;

-- Each caller's changes are kept apart from their reads and denials, and from everyone else's.
-- Older entries count as changes, which are kept the longest.
ALTER TABLE audit ADD COLUMN is_change INTEGER NOT NULL DEFAULT 1;
CREATE INDEX audit_by_actor ON audit (actor, is_change);

-- `owner` names a token or an account by its id, and `result` is JSON.
CREATE TABLE jobs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    kind       TEXT NOT NULL,
    owner      TEXT NOT NULL,
    actor      TEXT NOT NULL,
    state      TEXT NOT NULL DEFAULT 'running',
    progress   REAL NOT NULL DEFAULT 0,
    result     TEXT,
    started_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
