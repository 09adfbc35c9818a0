-- +goose Up
-- An id is the Unix microsecond of its writing, or one more than the id before it.
CREATE TABLE events (
    id      INTEGER PRIMARY KEY,
    type    TEXT NOT NULL,
    request TEXT UNIQUE, -- the journal's entry, for an event that tells of one
    event   BLOB NOT NULL -- nova.event.v1.Event, without its id
) STRICT;

-- It has one row.
CREATE TABLE events_state (
    horizon INTEGER NOT NULL, -- every event after this id is still held
    link    INTEGER NOT NULL -- how far the journal's chain has been read
) STRICT;

-- The last event that each sink has dealt with.
CREATE TABLE events_sinks (
    name     TEXT PRIMARY KEY,
    position INTEGER NOT NULL
) STRICT;
