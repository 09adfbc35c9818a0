package footage

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"sync"
	"time"
)

const (
	// reserve is what footage leaves free, since the database may share its disk.
	reserve = 500e6
	// block is the least that a file takes on disk.
	block = 4096
	// seam is the longest break that is no gap.
	seam = time.Second

	limitsFile  = "limits.json"
	partialFile = "partial"
	// A file's name is all the index there is: its start in UTC, then its length.
	nameLayout = "20060102T150405.000Z"
)

// Limits bound a Reel.
type Limits struct {
	Window time.Duration `json:"window"`
	Bytes  int64         `json:"bytes"`
}

// Span is a stretch of wall-clock time, in whole milliseconds.
type Span struct{ Start, End time.Time }

func (s Span) name() string {
	return fmt.Sprintf("%s-%dms.mp4", s.Start.UTC().Format(nameLayout), s.End.Sub(s.Start).Milliseconds())
}

func parseName(name string) (span Span, ours bool) {
	if len(name) < len(nameLayout) {
		return span, false
	}
	var length int64
	start, startErr := time.Parse(nameLayout, name[:len(nameLayout)])
	_, lengthErr := fmt.Sscanf(name[len(nameLayout):], "-%dms.mp4", &length)
	span = Span{start, start.Add(time.Duration(length) * time.Millisecond)}
	return span, startErr == nil && lengthErr == nil && span.name() == name
}

type segment struct {
	Span
	bytes int64
}

func onDisk(size int64) int64 { return (size + block - 1) / block * block }

// Reel is one camera's footage. It deletes no file that it did not name.
type Reel struct {
	dir        string
	nearlyFull func(dir string) bool

	mu     sync.Mutex
	limits Limits
	saved  bool
	// segments are in order of both start and end.
	segments []segment
	bytes    int64
}

func openReel(dir string) *Reel {
	r := &Reel{dir: dir, nearlyFull: nearlyFull}
	if text, err := os.ReadFile(filepath.Join(dir, limitsFile)); err == nil {
		_ = json.Unmarshal(text, &r.limits) // Without limits nothing is deleted, until Limit gives some.
	}
	files, _ := os.ReadDir(dir) // A folder that is there and cannot be read fails at the first Add.
	for _, file := range files {
		span, ours := parseName(file.Name())
		if info, err := file.Info(); err == nil && ours {
			r.segments = append(r.segments, segment{span, onDisk(info.Size())})
			r.bytes += onDisk(info.Size())
		} else if file.Name() == partialFile {
			_ = os.Remove(filepath.Join(dir, partialFile)) // The next Add replaces it anyway.
		}
	}
	return r
}

// Limit sets the limits, and meets them at once.
func (r *Reel) Limit(limits Limits, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.limits, r.saved = limits, false
	r.expire(now)
	r.shrink(limits.Bytes, now)
}

// Add makes room first, so the cap holds at every moment. Cramped means that the disk is nearly
// full, and that the reel has therefore stopped growing.
func (r *Reel) Add(span Span, video []byte, now time.Time) (cramped bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	added, room := segment{span, onDisk(int64(len(video)))}, r.limits.Bytes
	if added.bytes > room {
		return false, errors.New("one segment of its video is larger than its cap on disk space")
	}
	if err := r.prepare(); err != nil {
		return false, unwritable(err)
	}
	if cramped = r.nearlyFull(r.dir); cramped {
		if len(r.segments) == 0 {
			return true, errors.New("the disk is too full to record on")
		}
		room = min(room, max(r.bytes, added.bytes))
	}
	r.expire(now)
	// Once the clock has been set back, the same times come round again.
	for i := r.after(span.Start); i < len(r.segments) && r.segments[i].Start.Before(span.End); {
		if old := r.segments[i]; old.Start.Before(span.Start) && old.End.Before(span.End) {
			i++
		} else {
			r.remove(i)
		}
	}
	r.shrink(room-added.bytes, now)
	if err := r.write(span.name(), video); err != nil {
		r.saved = false // The folder may have gone.
		return cramped, unwritable(err)
	}
	r.segments, r.bytes = slices.Insert(r.segments, r.after(span.End), added), r.bytes+added.bytes
	return cramped, nil
}

// unwritable leaves out the path, which those who see a camera have no need of.
func unwritable(err error) error {
	if failure, named := errors.AsType[*fs.PathError](err); named {
		err = failure.Err
	}
	return fmt.Errorf("its footage cannot be written (%w)", err)
}

func (r *Reel) prepare() error {
	if r.saved {
		return nil
	}
	text, _ := json.Marshal(r.limits) // They are two numbers.
	err := os.MkdirAll(r.dir, 0o700)
	if err == nil {
		err = r.write(limitsFile, text)
	}
	r.saved = err == nil
	return err
}

// write does not sync: a power cut may cost the last seconds, and a memory card lasts longer.
func (r *Reel) write(name string, content []byte) error {
	partial := filepath.Join(r.dir, partialFile)
	if err := os.WriteFile(partial, content, 0o600); err != nil {
		_ = os.Remove(partial) // It may not be there.
		return err
	}
	return os.Rename(partial, filepath.Join(r.dir, name))
}

// after is the place of the first segment that ends after a time.
func (r *Reel) after(at time.Time) int {
	return sort.Search(len(r.segments), func(i int) bool { return r.segments[i].End.After(at) })
}

func (r *Reel) expire(now time.Time) {
	for r.limits.Window > 0 && r.after(now.Add(-r.limits.Window)) > 0 {
		r.remove(0)
	}
}

// shrink drops the oldest, but first those from a clock that ran ahead, which would never be oldest.
func (r *Reel) shrink(bytes int64, now time.Time) {
	for r.bytes > bytes && len(r.segments) > 0 {
		if last := len(r.segments) - 1; r.segments[last].Start.After(now) {
			r.remove(last)
		} else {
			r.remove(0)
		}
	}
}

func (r *Reel) remove(i int) {
	if err := os.Remove(filepath.Join(r.dir, r.segments[i].name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Error("old footage stays until the next start", "error", err)
	}
	r.bytes -= r.segments[i].bytes
	if i == 0 {
		r.segments = r.segments[1:]
	} else {
		r.segments = slices.Delete(r.segments, i, i+1)
	}
}

// Read returns the first segment that ends after a time, or no video when there is none. It passes
// over files that have gone.
func (r *Reel) Read(after time.Time) (Span, []byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := r.after(after); i < len(r.segments); i = r.after(after) {
		video, err := os.ReadFile(filepath.Join(r.dir, r.segments[i].name()))
		if len(video) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return r.segments[i].Span, video, err
		}
		r.remove(i)
	}
	return Span{}, nil, nil
}

// Since is the start of the oldest footage, or the zero time.
func (r *Reel) Since() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.segments) == 0 {
		return time.Time{}
	}
	return r.segments[0].Start
}

// Timeline returns the unbroken stretches of footage, the space that they take, and the limits.
func (r *Reel) Timeline() (spans []Span, bytes int64, limits Limits) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, segment := range r.segments {
		if last := len(spans) - 1; last >= 0 && segment.Start.Sub(spans[last].End) < seam {
			spans[last].End = segment.End
		} else {
			spans = append(spans, segment.Span)
		}
	}
	return spans, r.bytes, r.limits
}
