-- The process that stored a rollback, and when. `blockdeck world backup` holds one beside a running panel.
ALTER TABLE debts ADD COLUMN pid INTEGER;
ALTER TABLE debts ADD COLUMN at INTEGER;

-- `request` and `report` are JSON. A restore that is 'running' with no job was cut short.
CREATE TABLE restores (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    world_id INTEGER NOT NULL,
    at       INTEGER NOT NULL DEFAULT (unixepoch()),
    actor    TEXT NOT NULL,
    request  TEXT NOT NULL,
    state    TEXT NOT NULL DEFAULT 'running',
    job_id   INTEGER,
    report   TEXT
) STRICT;

-- The edits that a restore is made of. A row outlives its edit, so that an undo can say what it lacks.
CREATE TABLE restore_edits (
    edit_id    INTEGER PRIMARY KEY,
    restore_id INTEGER NOT NULL REFERENCES restores ON DELETE CASCADE
) STRICT;

-- Written before the entity is summoned. `pos` is JSON, and so is `items`, which it came with.
CREATE TABLE restore_entities (
    restore_id INTEGER NOT NULL REFERENCES restores ON DELETE CASCADE,
    uuid       TEXT NOT NULL,
    pos        TEXT NOT NULL,
    items      TEXT NOT NULL,
    PRIMARY KEY (restore_id, uuid)
) STRICT;

CREATE TABLE positions (
    world_id  INTEGER NOT NULL,
    at        INTEGER NOT NULL DEFAULT (unixepoch()),
    player    TEXT NOT NULL,
    dimension TEXT NOT NULL,
    x         INTEGER NOT NULL,
    z         INTEGER NOT NULL
) STRICT;
CREATE INDEX positions_by_time ON positions (at);

-- `file` is the player's file as the game wrote it, and `deaths` comes from their statistics.
CREATE TABLE player_versions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    world_id INTEGER NOT NULL,
    uuid     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    deaths   INTEGER,
    file     BLOB NOT NULL
) STRICT;
CREATE INDEX player_versions_by_player ON player_versions (uuid, world_id, at, deaths);

-- `gear` is NBT. `state` becomes 'unknown' before the command that delivers it, as a gift's does.
CREATE TABLE gear_returns (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    world_id     INTEGER NOT NULL,
    at           INTEGER NOT NULL DEFAULT (unixepoch()),
    uuid         TEXT NOT NULL,
    player       TEXT NOT NULL,
    moment       TEXT NOT NULL,
    slot         TEXT NOT NULL,
    what         TEXT NOT NULL,
    state        TEXT NOT NULL DEFAULT 'stored',
    detail       TEXT NOT NULL DEFAULT '',
    delivered_at INTEGER,
    gear         BLOB NOT NULL,
    UNIQUE (uuid, world_id, moment, slot)
) STRICT;
