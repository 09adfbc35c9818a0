-- +goose Up
-- Changes that Nova saw and did not ask for. Times are Unix microseconds.
CREATE TABLE activity_seen (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    at     INTEGER NOT NULL,
    device TEXT NOT NULL,
    cause  INTEGER NOT NULL, -- nova.house.v1.Cause
    change BLOB NOT NULL -- nova.house.v1.ExecuteResponse, for its outcomes
) STRICT;
CREATE INDEX activity_seen_by_time ON activity_seen (at);
CREATE INDEX activity_seen_by_device ON activity_seen (device, at);
