// Package logfile keeps the latest of what nova up logs, in the data directory, and reads it back.
package logfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// mostBytes are in the file before it takes the place of the earlier one.
	mostBytes = 1 << 20
	earlier   = ".1"
	pollEvery = 200 * time.Millisecond
)

// File is a data directory's log.
type File struct {
	path string
	mu   sync.Mutex
}

// In names the log of a data directory.
func In(dataDir string) *File { return &File{path: filepath.Join(dataDir, "nova.log")} }

// Write never fails, so that a full disk does not silence what is written beside it.
func (f *File) Write(lines []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if info, err := os.Stat(f.path); err == nil && info.Size() >= mostBytes {
		_ = os.Rename(f.path, f.path+earlier)
	}
	if file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(lines)
		_ = file.Close()
	}
	return len(lines), nil
}

// Print writes the last lines. To follow is to go on with each new one until ctx ends.
func (f *File) Print(ctx context.Context, out io.Writer, last int, follow bool) error {
	old, _ := os.ReadFile(f.path + earlier) // A short log has none.
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	current, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	lines := slices.Collect(bytes.Lines(append(old, current...)))
	if _, err := out.Write(bytes.Join(lines[max(len(lines)-last, 0):], nil)); err != nil || !follow {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollEvery):
		}
		// Whatever is written to the open file comes before its successor exists.
		next, err := os.Open(f.path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		_, err = io.Copy(out, file)
		was, _ := file.Stat()
		if is, _ := next.Stat(); !os.SameFile(was, is) {
			file, next = next, file
		}
		if err := errors.Join(err, next.Close()); err != nil {
			return err
		}
	}
}
