-- +goose Up
-- One row for each day of UTC, counted from 1970, with its 96 quarters packed.
CREATE TABLE energy_days (
    day      INTEGER PRIMARY KEY,
    quarters BLOB NOT NULL
) STRICT;

-- Where the meters stood when energy_days was last written.
CREATE TABLE energy_meters (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL
) STRICT;

CREATE TABLE energy_bills (
    first_day INTEGER PRIMARY KEY,
    last_day  INTEGER NOT NULL,
    amount    TEXT NOT NULL,
    kwh       TEXT
) STRICT;
