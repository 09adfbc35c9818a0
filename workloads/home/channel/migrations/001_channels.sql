-- +goose Up
-- Messages that wait, as JSON, in the order of their rowid.
CREATE TABLE channel_letters (
    id     TEXT PRIMARY KEY,
    letter TEXT NOT NULL
) STRICT;

-- Digests of the messages that are done with, sent or received, so that none is dealt with twice.
CREATE TABLE channel_marks (
    id       TEXT    PRIMARY KEY,
    taken    INTEGER NOT NULL,
    until_ms INTEGER NOT NULL
) STRICT;
