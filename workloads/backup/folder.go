package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nova.home.arpa/nova/internal/archive"
)

// prefix marks the only files that are ever deleted. Those of nova backup have another.
const prefix = "nova-scheduled-"

type folder string

type file struct {
	path  string
	taken time.Time
}

func (f folder) name(taken time.Time, encrypted bool) file {
	return file{filepath.Join(string(f), archive.FileName(prefix, taken, encrypted)), taken.Truncate(time.Second)}
}

// list is oldest first. It passes over names from a clock that ran ahead, which would put off every backup.
func (f folder) list(now time.Time) (files []file, err error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder %s; mount its storage, or create it", f)
	}
	for _, entry := range entries {
		stamp, _, _ := strings.Cut(strings.TrimPrefix(entry.Name(), prefix), ".")
		taken, err := time.Parse(archive.StampLayout, stamp)
		if named := f.name(taken, strings.HasSuffix(entry.Name(), ".age")); err == nil && filepath.Base(named.path) == entry.Name() && !taken.After(now) {
			files = append(files, named)
		}
	}
	return files, err
}

func (folder) prune(files []file, keep int) error {
	for _, old := range files[:max(len(files)-max(keep, 1), 0)] {
		if err := os.Remove(old.path); err != nil {
			return fmt.Errorf("delete an old backup: %w", err)
		}
	}
	return nil
}

// clearUnfinished deletes what a kill left half written.
func (f folder) clearUnfinished() {
	names, _ := fs.Glob(os.DirFS(string(f)), "."+prefix+"*") // The pattern is well formed.
	for _, name := range names {
		_ = os.Remove(filepath.Join(string(f), name)) // What stays only takes room.
	}
}
