package directory

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// edit is one file's content, before and after.
type edit struct {
	Path          string
	Before, After []byte

	isNew bool
	// judged is the file as it was when its objects were read. It is nil when there was none.
	judged fs.FileInfo
}

// overtakenError is a file that another program saved while Nova prepared its own save.
type overtakenError struct{ path string }

func (e *overtakenError) Error() string { return e.path + " was changed meanwhile" }

// writeAll replaces each file atomically. It prepares them all before it replaces any, so that a
// full disk or a read-only folder changes nothing, and it takes back what it did if one still fails.
// While it replaces several, intentFile lets finishWrites make up for a crash.
func writeAll(edits []edit, intentFile string) error {
	prepared := make([]*renameio.PendingFile, len(edits))
	for i, change := range edits {
		pending, err := prepare(change.Path, change.After)
		if err != nil {
			return err
		}
		defer pending.Cleanup() //nolint:errcheck // At worst a hidden file stays behind.
		prepared[i] = pending
	}
	if len(edits) > 1 && intentFile != "" {
		intent, _ := json.Marshal(edits) // It holds only text and bytes.
		if err := renameio.WriteFile(intentFile, intent, 0o600); err != nil {
			return err
		}
		defer os.Remove(intentFile)
	}
	for i, pending := range prepared {
		err := edits[i].checkUntouched()
		if err == nil {
			err = pending.CloseAtomicallyReplace()
		}
		if err != nil {
			for _, done := range edits[:i] {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

// checkUntouched comes at the last moment, since editors take no lock.
func (e edit) checkUntouched() error {
	info, _ := os.Stat(e.Path)
	if (info == nil) != (e.judged == nil) || info != nil && !sameFile(info, e.judged) || !e.holds(e.Before) {
		return &overtakenError{e.Path}
	}
	return nil
}

// holds takes a missing file for an empty one.
func (e edit) holds(content []byte) bool {
	saved, err := os.ReadFile(e.Path)
	return (err == nil || errors.Is(err, fs.ErrNotExist)) && bytes.Equal(saved, content)
}

// finishWrites completes a save that a crash cut short. A file that was edited since is left alone.
func finishWrites(intentFile string) error {
	intent, err := os.ReadFile(intentFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var edits []edit
	if err == nil {
		err = json.Unmarshal(intent, &edits)
	}
	for _, change := range edits {
		if change.holds(change.Before) {
			err = errors.Join(err, replace(change.Path, change.After))
		}
	}
	return errors.Join(err, os.Remove(intentFile))
}

func prepare(path string, content []byte) (*renameio.PendingFile, error) {
	// Replacing a link would cut the file off from, say, the owner's git checkout.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644), renameio.WithExistingPermissions())
	if err != nil {
		return nil, err
	}
	if _, err = pending.Write(content); err == nil {
		err = pending.Sync()
	}
	if err != nil {
		return nil, errors.Join(err, pending.Cleanup())
	}
	return pending, nil
}

func replace(path string, content []byte) error {
	pending, err := prepare(path, content)
	if err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

func (e edit) undo() error {
	if e.isNew {
		return os.Remove(e.Path)
	}
	return replace(e.Path, e.Before)
}
