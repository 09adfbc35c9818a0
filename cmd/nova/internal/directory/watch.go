package directory

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"nova.home.arpa/nova/internal/manifest"
)

const (
	// quietTime lets an editor finish a save that takes several steps.
	quietTime = 150 * time.Millisecond
	// stillnessTries bounds a caller's wait for files that keep changing.
	stillnessTries = 10
	// pollInterval catches what the kernel does not report: a directory made later, the target of a
	// link, a network share.
	pollInterval = 2 * time.Second
)

// Run reloads the directory on each change, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		slog.Warn("cannot watch the manifests; changes will take a few seconds", "error", err)
	} else {
		defer watcher.Close()
		events, overflows = watcher.Events, watcher.Errors
	}
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	settled := time.NewTimer(0)
	defer settled.Stop()
	// touched covers the changes that a listing does not show, such as a new owner.
	touched := false
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-events:
			if manifest.IsManifestName(filepath.Base(event.Name)) {
				touched = true
			}
			settled.Reset(quietTime)
		case <-overflows:
			touched = true
			settled.Reset(quietTime)
		case <-poll.C:
			s.refresh(ctx, watcher, false)
		case <-settled.C:
			s.refresh(ctx, watcher, touched)
			touched = false
		}
	}
}

// refresh reloads if the files have changed and then kept still. Reading in the middle of a save
// would find a file empty or gone, and delete its objects for a moment.
func (s *Service) refresh(ctx context.Context, watcher *fsnotify.Watcher, touched bool) {
	found := manifest.Find(s.options.Dir)
	for _, each := range found {
		if watcher != nil && each.Err == nil && each.Info.IsDir() {
			_ = watcher.Add(each.Path) // Polling covers a folder that cannot be watched.
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !touched && sameFiles(found, s.found) {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(quietTime):
		if sameFiles(found, manifest.Find(s.options.Dir)) {
			s.reload()
		}
	}
}

func sameFiles(a, b []manifest.Found) bool {
	return slices.EqualFunc(a, b, func(a, b manifest.Found) bool {
		switch {
		case a.Path != b.Path || (a.Err == nil) != (b.Err == nil):
			return false
		case a.Err != nil || a.Info.IsDir() && b.Info.IsDir():
			return true
		default:
			return sameFile(a.Info, b.Info)
		}
	})
}

func sameFile(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

// awaitStillness lets a save that is under way finish, and reports whether the files have changed
// since they were read. The caller holds mu.
func (s *Service) awaitStillness(ctx context.Context) (changed bool) {
	last := s.found
	for range stillnessTries {
		found := manifest.Find(s.options.Dir)
		if sameFiles(found, last) {
			break
		}
		last, changed = found, true
		select {
		case <-ctx.Done():
		case <-time.After(quietTime):
		}
	}
	return changed
}
