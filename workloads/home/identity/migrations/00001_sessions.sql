-- +goose Up
-- Tokens are stored as SHA-256 digests, and times as Unix seconds.
CREATE TABLE identity_links (
    digest     BLOB PRIMARY KEY,
    person     TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

CREATE TABLE identity_sessions (
    digest     BLOB PRIMARY KEY,
    person     TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

-- Outlives the sessions, to tell a first run from a household that has signed out.
CREATE TABLE identity_first_sign_ins (
    person TEXT PRIMARY KEY,
    at     INTEGER NOT NULL
) STRICT;
