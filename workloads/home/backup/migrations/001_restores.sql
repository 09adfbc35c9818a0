-- +goose Up
-- Each time that home first started from a backup, in Unix microseconds.
CREATE TABLE backup_restores (
    at INTEGER NOT NULL
) STRICT;
