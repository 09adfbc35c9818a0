// Package footage keeps each camera's last segments on disk, within a window and a cap.
package footage

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// Archive is a folder with a Reel for each camera. One that is no longer recorded keeps its last
// limits, and so empties as its window passes.
type Archive struct {
	dir   string
	mu    sync.Mutex
	reels map[string]*Reel
}

// Open takes up the footage that is there. It makes no folder until there is some to keep.
func Open(dir string) *Archive {
	a := &Archive{dir: dir, reels: map[string]*Reel{}}
	folders, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Error("earlier footage cannot be read", "error", err)
	}
	for _, folder := range folders {
		if folder.IsDir() {
			a.Reel(folder.Name())
		}
	}
	return a
}

// Reel returns a camera's footage, by the Camera's valid name.
func (a *Archive) Reel(camera string) *Reel {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.reels[camera] == nil {
		a.reels[camera] = openReel(filepath.Join(a.dir, camera))
	}
	return a.reels[camera]
}

// Expire deletes what has left its window.
func (a *Archive) Expire(now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, reel := range a.reels {
		reel.mu.Lock()
		reel.expire(now)
		reel.mu.Unlock()
	}
}
