-- +goose Up
CREATE TABLE lighting_lamps (
    device TEXT PRIMARY KEY,
    -- JSON: how the lamp was last seen, what Nova asked of it, and whether someone has set it.
    lamp   TEXT NOT NULL
) STRICT;
