-- +goose Up
CREATE TABLE speaker_profiles (
    id      TEXT PRIMARY KEY,
    -- JSON: a name, a Person once it is approved, and the templates of each model. Never sound.
    profile TEXT NOT NULL
) STRICT;
