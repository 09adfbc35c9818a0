-- +goose Up
CREATE TABLE mutes (
    -- Empty for the whole house.
    zone TEXT PRIMARY KEY,
    -- JSON: when it ends, who asked, and the satellites and panels that it holds.
    mute TEXT NOT NULL
) STRICT;
