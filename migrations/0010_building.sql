ALTER TABLE edits ADD COLUMN label TEXT;

-- Blueprints belong to no world. `size` is JSON. `file` is an upload as it came, or else a .schem.
CREATE TABLE blueprints (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL UNIQUE COLLATE NOCASE,
    owner     TEXT NOT NULL,
    actor     TEXT NOT NULL,
    at        INTEGER NOT NULL DEFAULT (unixepoch()),
    size      TEXT NOT NULL,
    blocks    INTEGER NOT NULL,
    is_upload INTEGER NOT NULL,
    file      BLOB NOT NULL
) STRICT;
