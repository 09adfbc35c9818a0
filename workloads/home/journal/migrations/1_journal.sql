-- +goose Up
-- Times are Unix microseconds. Blobs are protobuf messages from nova.house.v1 and nova.turn.v1.

-- A request is written before anything is sent; settled says that its outcomes are final.
CREATE TABLE requests (
    id       TEXT PRIMARY KEY,
    at       INTEGER NOT NULL,
    request  BLOB NOT NULL, -- ExecuteRequest
    response BLOB NOT NULL, -- ExecuteResponse
    settled  INTEGER NOT NULL
) STRICT;
CREATE INDEX requests_by_time ON requests (at);
CREATE INDEX requests_unsettled ON requests (id) WHERE NOT settled;

CREATE TABLE changes (
    request_id TEXT NOT NULL REFERENCES requests ON DELETE CASCADE,
    device     TEXT NOT NULL,
    change     BLOB NOT NULL -- Change
) STRICT;
CREATE INDEX changes_by_request ON changes (request_id);
CREATE INDEX changes_by_device ON changes (device);

CREATE TABLE traces (
    id    TEXT PRIMARY KEY,
    at    INTEGER NOT NULL,
    trace BLOB NOT NULL -- Trace
) STRICT;
CREATE INDEX traces_by_time ON traces (at);

-- Words are kept apart from traces, because they expire sooner.
CREATE TABLE transcripts (
    turn_id TEXT PRIMARY KEY REFERENCES traces ON DELETE CASCADE,
    at      INTEGER NOT NULL,
    heard   TEXT NOT NULL,
    reply   TEXT NOT NULL
) STRICT;
