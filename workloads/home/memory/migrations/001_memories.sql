-- +goose Up
CREATE TABLE memories (
  -- An id is never used twice, so one that was forgotten can name nothing else.
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind INTEGER NOT NULL,
  -- Empty for the household's.
  person TEXT NOT NULL,
  -- What it is about. Of one person's memories with one topic, one is true at a time.
  topic TEXT NOT NULL,
  text TEXT NOT NULL,
  subject TEXT NOT NULL,
  predicate INTEGER NOT NULL,
  object TEXT NOT NULL,
  from_ms INTEGER NOT NULL,
  -- Zero while it is true.
  until_ms INTEGER NOT NULL,
  origin INTEGER NOT NULL,
  taught_by TEXT NOT NULL,
  source TEXT NOT NULL,
  taught_ms INTEGER NOT NULL,
  device TEXT NOT NULL,
  zone TEXT NOT NULL,
  everywhere INTEGER NOT NULL,
  detail TEXT NOT NULL,
  times INTEGER NOT NULL,
  waiting INTEGER NOT NULL,
  -- Zero for one that lasts.
  expires_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX memories_by_topic ON memories (topic, person);
CREATE INDEX memories_by_kind ON memories (kind);
CREATE INDEX memories_expiring ON memories (expires_ms) WHERE expires_ms > 0;

-- It has a row while the file may hold traces of something that was forgotten.
CREATE TABLE memory_traces (id INTEGER PRIMARY KEY CHECK (id = 1)) STRICT;
