-- +goose Up
-- Each calendar's last good reading. Source is where it came from, as JSON, and events is a ListEventsResponse.
CREATE TABLE calendar_readings (
    id      TEXT    PRIMARY KEY,
    name    TEXT    NOT NULL,
    source  TEXT    NOT NULL,
    read_ms INTEGER NOT NULL,
    events  BLOB    NOT NULL
) STRICT;
