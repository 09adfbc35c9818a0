-- +goose Up
CREATE TABLE climate_memory (
    -- "zone/ID" or "equipment/ID".
    subject TEXT PRIMARY KEY,
    -- JSON: what people have asked of a zone, or a device's history and unanswered commands.
    memory  TEXT NOT NULL
) STRICT;
