package backup

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/home/store"
)

// A restore is laid out in scratch, and decided by one rename to pendingDir. Its parts then move from
// newDir into their places, and whatever was there to oldDir, which ends up in replacedDir.
const (
	pendingDir  = "restoring"
	newDir      = "new"
	oldDir      = "old"
	replacedDir = "replaced"
)

// parts are in the order that they move. What accompanies one would mislead its successor, and makes way with it.
var parts = []struct {
	pattern    string
	companions []string
}{
	{realDatabase, []string{realDatabase + "-wal", realDatabase + "-shm", realDatabase + "-journal"}},
	{demoDatabase, []string{demoDatabase + "-wal", demoDatabase + "-shm", demoDatabase + "-journal"}},
	{archive.Manifests, []string{"manifests-state.json", "manifests-state.json.saving"}},
	{archive.Authority, []string{archive.Paired}},
	{archive.Paired, nil},
	{archive.Secrets + "/*/*", nil},
}

// Staged is a backup that has been read, and has replaced nothing.
type Staged struct {
	*archive.Backup
	directory Directory
	dir       string
}

// Stage reads an archive onto the directory's own disk. The caller ends with Discard.
func (d Directory) Stage(in io.Reader) (*Staged, error) {
	dir, err := d.scratch()
	if err != nil {
		return nil, err
	}
	staged := &Staged{directory: d, dir: dir}
	if staged.Backup, err = archive.Read(in, filepath.Join(dir, realDatabase)); err != nil {
		staged.Discard()
		return nil, err
	}
	return staged, nil
}

// Discard removes what was staged, unless it was committed.
func (s *Staged) Discard() { _ = os.RemoveAll(s.dir) } // The next start clears what stays.

// Yield leaves out what the directory has a newer version of, since a token may have been replaced or a
// satellite paired again. It returns the secrets that differ from the backup's.
func (s *Staged) Yield() (differing []string) {
	leave := func(folder string) {
		for name := range s.Under(folder) {
			delete(s.Files, name)
		}
	}
	certificate := archive.Authority + "/" + pki.CertFile
	if present, err := os.ReadFile(s.directory.at(certificate)); s.Files[certificate] == nil || err == nil && bytes.Equal(present, s.Files[certificate]) {
		leave(archive.Authority)
		leave(archive.Paired)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Under(archive.Secrets))) {
		if present, err := os.ReadFile(s.directory.at(name)); err == nil {
			if !bytes.Equal(present, s.Files[name]) {
				differing = append(differing, name)
			}
			delete(s.Files, name)
		}
	}
	return differing
}

// Commit decides the restore. From then on Finish, or the next start, only renames.
func (s *Staged) Commit() error {
	laid := filepath.Join(s.dir, newDir)
	if err := rename(s.Database, filepath.Join(laid, databaseName(s.Demo))); err != nil {
		return err
	}
	for name, content := range s.Files {
		path := filepath.Join(laid, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	err := filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, archive.Sync(path))
	})
	if err != nil {
		return err
	}
	return rename(s.dir, s.directory.at(pendingDir))
}

// Resume finishes a restore that was cut short.
func (d Directory) Resume() error {
	if !exists(d.at(pendingDir)) {
		return nil
	}
	lock, err := store.Lock(d.Path)
	if err != nil {
		return err
	}
	defer lock.Close()
	_, err = d.Finish()
	return err
}

// Finish puts a committed restore in place, if there is one, and returns the folder that keeps what it
// replaced, if anything. It may be cut short anywhere, and run again.
func (d Directory) Finish() (kept string, err error) { return d.finish(rename) }

func (d Directory) finish(move func(from, to string) error) (kept string, err error) {
	if !exists(d.at(pendingDir)) {
		return "", nil
	}
	step := func(from, to string) {
		if err == nil && exists(from) {
			err = move(from, to)
		}
	}
	for _, part := range parts {
		// While a part is still in newDir, whatever is in its place is old.
		names, _ := fs.Glob(os.DirFS(d.at(pendingDir, newDir)), part.pattern) // The pattern is well formed.
		for _, name := range names {
			for _, old := range append(slices.Clone(part.companions), name) {
				step(d.at(old), d.at(pendingDir, oldDir, old))
			}
			step(d.at(pendingDir, newDir, name), d.at(name))
		}
	}
	if exists(d.at(pendingDir, oldDir)) {
		kept = d.NewReplaced()
		step(d.at(pendingDir, oldDir), kept)
	}
	if err != nil {
		return "", fmt.Errorf("finish the restore that waits in %s: %w; mend that, and Nova finishes it as it starts", d.at(pendingDir), err)
	}
	return kept, os.RemoveAll(d.at(pendingDir))
}

// NewReplaced names a new folder for what a restore replaces.
func (d Directory) NewReplaced() string {
	return d.at(replacedDir, time.Now().UTC().Format(archive.StampLayout)+"-"+rand.Text()[:4])
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// rename syncs both folders, so that a power cut keeps renames in their order.
func rename(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return errors.Join(archive.Sync(filepath.Dir(to)), archive.Sync(filepath.Dir(from)))
}
