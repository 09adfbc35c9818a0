package engines

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	// completeMark is written last, so a folder without it was interrupted.
	completeMark = ".complete"
	lockInterval = 200 * time.Millisecond
)

// ensure calls fill unless dir is complete. Only one process fills it at a time, and the others
// wait. A complete folder is only read, so it may be on a read-only disk.
func ensure(ctx context.Context, dir string, report func(string), fill func() error) error {
	if exists(dir, completeMark) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("%w; set NOVA_CACHE to a folder that Nova can write", err)
	}
	lock := flock.New(dir + ".lock")
	defer lock.Close()
	locked, err := lock.TryLock()
	if err == nil && !locked {
		report("waiting for another nova to fill " + dir)
		_, err = lock.TryLockContext(ctx, lockInterval)
	}
	if err != nil {
		return fmt.Errorf("lock %s: %w", dir, err)
	}
	if exists(dir, completeMark) {
		return nil
	}
	if err := fill(); err != nil {
		return err
	}
	if err := flush(dir); err != nil {
		return fmt.Errorf("write %s: %w", dir, err)
	}
	return os.WriteFile(filepath.Join(dir, completeMark), nil, 0o644)
}

// flush puts a folder's large files on the disk before the mark, against a power cut. Doing so for
// thousands of small ones would take minutes on a memory card.
func flush(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() < 1<<20 {
			return err
		}
		file, err := os.Open(path) //nolint:gosec // The folder is Nova's own, and locked.
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
}

// empty removes what an interrupted fill left in dir.
func empty(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o755)
}

func exists(elements ...string) bool {
	_, err := os.Stat(filepath.Join(elements...))
	return err == nil
}

// fingerprint is a short name for some content, so that a change to it gets a new folder.
func fingerprint(content ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", content))
	return hex.EncodeToString(sum[:6])
}
