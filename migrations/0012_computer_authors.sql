-- The least trusted caller who has put code on the computer: 0 an admin, 1 a dev shell, 2 an agent.
ALTER TABLE computers ADD COLUMN author INTEGER NOT NULL DEFAULT 0;
