-- +goose Up
-- An acknowledged row stays, without its text, until it expires, so that a repeat is recognised.
CREATE TABLE announcements (
    sequence     INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT    NOT NULL UNIQUE,
    zone         TEXT    NOT NULL,
    text         TEXT    NOT NULL,
    rings        INTEGER NOT NULL,
    due_ms       INTEGER NOT NULL,
    expires_ms   INTEGER NOT NULL,
    acknowledged INTEGER NOT NULL DEFAULT 0
) STRICT;
