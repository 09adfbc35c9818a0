-- +goose Up
-- A document's text is its passages in the search index. Each version of it has a row of its own.
CREATE TABLE documents (
    id        TEXT PRIMARY KEY,
    -- 0 while its passages are being added or removed. Whatever a crash leaves so is removed.
    whole     INTEGER NOT NULL,
    -- Empty for the household.
    person    TEXT NOT NULL,
    -- Empty for an upload.
    folder    TEXT NOT NULL,
    path      TEXT NOT NULL,
    name      TEXT NOT NULL COLLATE NOCASE,
    -- Of a watched file as it was last read, and of its text.
    revision  TEXT NOT NULL,
    digest    TEXT NOT NULL,
    format    TEXT NOT NULL,
    bytes     INTEGER NOT NULL,
    passages  INTEGER NOT NULL,
    pages     INTEGER NOT NULL,
    read_at   INTEGER NOT NULL,
    added_by  TEXT NOT NULL,
    problem   TEXT NOT NULL,
    forgotten INTEGER NOT NULL
) STRICT;
CREATE INDEX documents_by_place ON documents (folder, path);
CREATE INDEX documents_by_name ON documents (name, id);

-- +goose Down
DROP TABLE documents;
