-- +goose Up
-- Each row is JSON: a run with the definition that it began with, what a trigger has seen, or where
-- someone's phone last said that they were.
CREATE TABLE routine_records (
    kind   TEXT NOT NULL CHECK (kind IN ('run', 'watch', 'person')),
    id     TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (kind, id)
) STRICT;
