-- +goose Up

-- The facts that the gate decided on, as JSON.
ALTER TABLE requests ADD COLUMN grounds BLOB;

-- A grant's uses outlive the requests that made them.
CREATE TABLE grant_uses (
    person     TEXT NOT NULL,
    name       TEXT NOT NULL,
    request_id TEXT NOT NULL,
    -- It tells a request from an earlier one of the same id, which retention has deleted.
    link       INTEGER NOT NULL,
    PRIMARY KEY (person, name, request_id, link)
) STRICT;

-- Each write of a request adds a link, whose content is the digest of what the view below then
-- held. So does retention: with no request, its cut-off as the time, and the first link kept as content.
CREATE TABLE chain (
    number     INTEGER PRIMARY KEY,
    request_id TEXT NOT NULL,
    at         INTEGER NOT NULL,
    content    TEXT NOT NULL,
    previous   TEXT NOT NULL,
    hash       TEXT NOT NULL
) STRICT;
CREATE INDEX chain_by_request ON chain (request_id);

CREATE VIEW sealed AS
SELECT id, at, concat_ws(',', at, settled, hex(request), hex(response), hex(grounds),
    (SELECT group_concat(hex(device) || ':' || hex(change), ',' ORDER BY changes.rowid) FROM changes WHERE request_id = id)) AS content
FROM requests;

-- Requests from before there was a chain, which the next start links.
CREATE TABLE unsealed (request_id TEXT NOT NULL) STRICT;
INSERT INTO unsealed SELECT id FROM requests ORDER BY at;
