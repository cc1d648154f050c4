-- An undo is on record as an edit, so that it can be undone in turn. This is the edit that it undid.
ALTER TABLE edits ADD COLUMN undoes INTEGER;
