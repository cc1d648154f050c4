-- One row for each minute in which the game answered, kept for a week.
CREATE TABLE history (
    at          INTEGER PRIMARY KEY,
    players     INTEGER NOT NULL,
    tick_ms_sum REAL NOT NULL,
    tick_polls  INTEGER NOT NULL
) STRICT;
