package directory

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// edit is one file's content, before and after.
type edit struct {
	path          string
	before, after []byte
	isNew         bool
}

// writeAll replaces each file atomically. It prepares them all before it replaces any, so that a
// full disk or a read-only folder changes nothing, and it takes back what it did if one still fails.
func writeAll(edits []edit) error {
	prepared := make([]*renameio.PendingFile, len(edits))
	for i, change := range edits {
		pending, err := prepare(change.path, change.after)
		if err != nil {
			return err
		}
		defer pending.Cleanup() //nolint:errcheck // At worst a hidden file stays behind.
		prepared[i] = pending
	}
	for i, pending := range prepared {
		if err := pending.CloseAtomicallyReplace(); err != nil {
			for _, done := range edits[:i] {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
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

func (e edit) undo() error {
	if e.isNew {
		return os.Remove(e.path)
	}
	pending, err := prepare(e.path, e.before)
	if err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
