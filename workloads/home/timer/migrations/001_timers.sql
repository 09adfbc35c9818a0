-- +goose Up
CREATE TABLE timers (
    id            TEXT    PRIMARY KEY,
    -- A nova.timer.v1.Timer.
    timer         BLOB    NOT NULL,
    -- What an alarm's due time was worked out from.
    not_before_ms INTEGER NOT NULL,
    time_zone     TEXT    NOT NULL
) STRICT;

CREATE TABLE timer_requests (
    digest   BLOB    PRIMARY KEY,
    response BLOB,
    at_ms    INTEGER NOT NULL
) STRICT;
