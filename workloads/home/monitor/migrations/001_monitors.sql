-- +goose Up
-- Each Monitor's last good reading, as JSON.
CREATE TABLE monitor_readings (
    name    TEXT PRIMARY KEY,
    reading TEXT NOT NULL
) STRICT;
