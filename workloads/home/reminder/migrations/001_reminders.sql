-- +goose Up
CREATE TABLE reminders (
    id       TEXT PRIMARY KEY,
    -- An entry, as JSON.
    reminder TEXT NOT NULL
) STRICT;

CREATE TABLE reminder_requests (
    digest   BLOB    PRIMARY KEY,
    response BLOB,
    at_ms    INTEGER NOT NULL
) STRICT;
