-- +goose Up
CREATE TABLE search_passages (
    -- Never used twice, so that a vector that comes late cannot be given to another passage.
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    kind   TEXT NOT NULL,
    source TEXT NOT NULL,
    part   INTEGER NOT NULL,
    -- Empty for the household.
    owner  TEXT NOT NULL,
    title  TEXT NOT NULL,
    page   INTEGER NOT NULL,
    text   TEXT NOT NULL,
    UNIQUE (kind, source, part)
) STRICT;

CREATE VIRTUAL TABLE search_words USING fts5(
    title, text, content = search_passages, content_rowid = id, columnsize = 0,
    tokenize = 'porter unicode61 remove_diacritics 2'
);
-- Otherwise a forgotten passage's words stay in the index until it is next merged.
INSERT INTO search_words (search_words, rank) VALUES ('secure-delete', 1);

CREATE TABLE search_vectors (
    id     INTEGER PRIMARY KEY REFERENCES search_passages ON DELETE CASCADE,
    model  TEXT NOT NULL,
    -- A signed byte for each dimension. Only its direction counts.
    vector BLOB NOT NULL
) STRICT;

-- +goose Down
DROP TABLE search_vectors;
DROP TABLE search_words;
DROP TABLE search_passages;
