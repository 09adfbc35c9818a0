-- +goose Up
CREATE TABLE voices (
  name TEXT PRIMARY KEY,
  display_name TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE voice_clips (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  voice TEXT NOT NULL REFERENCES voices (name),
  transcript TEXT NOT NULL,
  millis INTEGER NOT NULL,
  -- A JSON list of nova.voice.v1.Flaw's numbers.
  flaws TEXT NOT NULL
) STRICT;

-- Apart from its clip, so that correcting a word does not rewrite the sound.
CREATE TABLE voice_sounds (
  clip TEXT PRIMARY KEY REFERENCES voice_clips (id) ON DELETE CASCADE,
  pcm BLOB NOT NULL
) STRICT;
