-- +goose Up
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    zone TEXT NOT NULL,
    request_id TEXT NOT NULL,
    -- open is 1 until it has ended, and untold while its latest news has yet to be sent.
    open INTEGER NOT NULL,
    untold INTEGER NOT NULL,
    created INTEGER NOT NULL,
    task BLOB NOT NULL
) STRICT;
