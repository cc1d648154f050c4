-- The longest tick time of each minute. Older rows have only their mean.
ALTER TABLE history ADD COLUMN tick_ms_max REAL;

ALTER TABLE tokens ADD COLUMN last_used_at INTEGER;

ALTER TABLE command_requests ADD COLUMN decided_at INTEGER;
-- Every page of an admin counts these.
CREATE INDEX command_requests_pending ON command_requests (at) WHERE state = 'pending';

-- What admins have chosen on a page. `value` is JSON.
CREATE TABLE preferences (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- Only a ranked run has these. `solver_gems` is JSON: the action with which the solver takes each gem.
ALTER TABLE arena_groups ADD COLUMN solver_gems TEXT;
ALTER TABLE arena_runs ADD COLUMN score REAL;

-- A profile looks up who made its ban.
CREATE INDEX audit_bans ON audit (at) WHERE substr(result, 1, 7) = 'Banned ';
