package directory

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// state is what the files alone do not say: what was last accepted from them, generations, and
// which changes the workspace made.
type state struct {
	Dir string
	// Accepted is by Key.String, as are Versions and Edits.
	Accepted map[string]accepted
	Versions map[string]version
	Edits    map[string]manifest.Edits `json:",omitempty"`
	Removals manifest.Removals         `json:",omitempty"`
	// Paths are the files and folders that were there.
	Paths map[string]bool

	// saved is the digest of what the state file holds.
	saved [32]byte
}

type accepted struct {
	manifest.Key
	File string
	JSON json.RawMessage
}

func (a accepted) entry() manifest.Entry {
	return manifest.Entry{Key: a.Key, File: a.File, Object: &resourcesv1.Object{Kind: a.Kind, Name: a.Name, Json: a.JSON}}
}

type version struct {
	Generation int64
	SpecDigest []byte
}

// readState starts afresh when the file is missing, damaged or about another directory.
func readState(file, dir string) state {
	var stored state
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("cannot read the manifests accepted earlier; starting from the files alone", "file", file, "error", err)
	}
	if err != nil || stored.Dir != dir {
		return state{Dir: dir}
	}
	return stored
}

// next is the state after a reload. It gives the objects their generations.
func (s state) next(entries []manifest.Entry, objects []*resourcesv1.Object, found []manifest.Found) state {
	next := state{Dir: s.Dir, Accepted: map[string]accepted{}, Versions: map[string]version{}, Edits: map[string]manifest.Edits{}, Paths: map[string]bool{}, saved: s.saved}
	for _, entry := range entries {
		next.Accepted[entry.String()] = accepted{entry.Key, entry.File, entry.Object.GetJson()}
		if standing := s.Edits[entry.String()].Standing(entry.Object); len(standing) > 0 {
			next.Edits[entry.String()] = standing
		}
	}
	next.Removals = s.Removals.Without(func(key manifest.Key) bool { return next.Accepted[key.String()].JSON != nil })
	for _, object := range objects {
		key := manifest.KeyOf(object).String()
		current, digest := s.Versions[key], sha256.Sum256(manifest.Spec(object))
		if !bytes.Equal(current.SpecDigest, digest[:]) {
			current = version{current.Generation + 1, digest[:]}
		}
		next.Versions[key], object.Generation = current, current.Generation
	}
	for _, each := range found {
		next.Paths[each.Path] = true
	}
	return next
}

// save writes the state unless the file holds it already.
func (s *state) save(file string) error {
	if file == "" {
		return nil
	}
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	digest := sha256.Sum256(text)
	if digest == s.saved {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(file, text, 0o600); err != nil {
		return err
	}
	s.saved = digest
	return nil
}
