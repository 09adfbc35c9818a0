-- +goose Up
-- A link or a session is a person's or a panel's. The other name is empty.
ALTER TABLE identity_links ADD COLUMN panel TEXT NOT NULL DEFAULT '';

CREATE TABLE identity_sessions_2 (
    id         TEXT PRIMARY KEY,
    digest     BLOB NOT NULL UNIQUE,
    person     TEXT NOT NULL,
    panel      TEXT NOT NULL DEFAULT '',
    -- A nova.identity.v1.Way.
    way        INTEGER NOT NULL,
    label      TEXT NOT NULL DEFAULT '',
    -- The Tailscale login that began it.
    login      TEXT NOT NULL DEFAULT '',
    -- A token's rights, with one bit for each nova.access.v1.Right.
    scope      INTEGER NOT NULL DEFAULT 0,
    started_at INTEGER NOT NULL,
    used_at    INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

INSERT INTO identity_sessions_2 (id, digest, person, way, started_at, used_at, expires_at)
SELECT lower(hex(randomblob(8))), digest, person, 1, started_at, started_at, expires_at FROM identity_sessions;
DROP TABLE identity_sessions;
ALTER TABLE identity_sessions_2 RENAME TO identity_sessions;

-- Passwords and PINs, as argon2id hashes in the PHC string format.
CREATE TABLE identity_secrets (
    person        TEXT NOT NULL,
    kind          TEXT NOT NULL,
    hash          TEXT NOT NULL,
    -- Set while no Person has this name.
    missing_since INTEGER,
    PRIMARY KEY (person, kind)
) STRICT;

-- Browsers that a person has signed in on.
CREATE TABLE identity_browsers (
    digest     BLOB PRIMARY KEY,
    person     TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

CREATE TABLE identity_failures (
    -- A Person's name, or the digest of a name that is nobody's.
    person       TEXT NOT NULL,
    kind         TEXT NOT NULL,
    -- The digest of a known browser's token, in hex; empty for all others together.
    browser      TEXT NOT NULL,
    failures     INTEGER NOT NULL,
    failed_at    INTEGER NOT NULL,
    locked_until INTEGER NOT NULL,
    PRIMARY KEY (person, kind, browser)
) STRICT;

-- A pass opens one app, for as long as its session lasts.
CREATE TABLE identity_passes (
    digest  BLOB PRIMARY KEY,
    session TEXT NOT NULL REFERENCES identity_sessions (id) ON DELETE CASCADE,
    app     TEXT NOT NULL,
    UNIQUE (session, app)
) STRICT;
