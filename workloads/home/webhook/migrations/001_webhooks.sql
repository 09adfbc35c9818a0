-- +goose Up
-- How far each has come is in the event log's own table.
CREATE TABLE webhooks (
    name     TEXT PRIMARY KEY,
    settings TEXT NOT NULL, -- as JSON; a change to them ends the parking
    parked   TEXT NOT NULL -- why it is parked, or empty
) STRICT;
