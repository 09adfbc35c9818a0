-- +goose Up
-- "resources" is the last nova.resources.v1.WatchResponse; "learned" is a config.Learned as JSON.
CREATE TABLE config (
    key   TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;
