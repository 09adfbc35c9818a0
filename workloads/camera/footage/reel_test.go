package footage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func at(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

// record adds a block of footage for each two seconds.
func record(t *testing.T, r *Reel, from, until int) {
	t.Helper()
	for second := from; second < until; second += 2 {
		if _, err := r.Add(Span{at(second), at(second + 2)}, make([]byte, block), at(second+2)); err != nil {
			t.Fatal(err)
		}
	}
}

// wantSpans reads the folder afresh as well, so that memory and disk must agree.
func wantSpans(t *testing.T, r *Reel, want ...int) {
	t.Helper()
	for _, reel := range []*Reel{r, openReel(r.dir)} {
		var got []int
		spans, _, _ := reel.Timeline()
		for _, span := range spans {
			got = append(got, int(span.Start.Sub(noon).Seconds()), int(span.End.Sub(noon).Seconds()))
		}
		if !slices.Equal(got, want) {
			t.Errorf("it holds %v, want %v", got, want)
		}
	}
}

func limited(dir string, window time.Duration, blocks int64) *Reel {
	r := Open(dir).Reel("porch")
	r.nearlyFull = func(string) bool { return false }
	r.Limit(Limits{window, blocks * block}, noon)
	return r
}

func TestTheCapHoldsAcrossARestartAndSparesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	record(t, limited(dir, time.Hour, 5), 0, 20)
	saved := filepath.Join(dir, "porch", "20270301T120000.000Z-2000ms.mp4.keep")
	if err := os.WriteFile(saved, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r := limited(dir, time.Hour, 5)
	record(t, r, 30, 34)
	wantSpans(t, r, 14, 20, 30, 34)
	r.Limit(Limits{time.Hour, block}, at(34))
	wantSpans(t, r, 32, 34)
	if _, err := os.Stat(saved); err != nil {
		t.Error(err)
	}
	if _, err := r.Add(Span{at(34), at(36)}, make([]byte, block+1), at(36)); err == nil || !strings.Contains(err.Error(), "larger than its cap") {
		t.Errorf("a segment over the cap gave %v", err)
	}
}

func TestARemovedCamerasFootageExpiresByItsLastWindow(t *testing.T) {
	dir := t.TempDir()
	record(t, limited(dir, time.Minute, 100), 0, 20)
	archive := Open(dir)
	archive.Expire(at(70))
	wantSpans(t, archive.Reel("porch"), 10, 20)
	archive.Expire(at(80))
	wantSpans(t, archive.Reel("porch"))
}

func TestTheWindowHoldsThroughAYearWithBothClockChanges(t *testing.T) {
	london, err := time.LoadLocation("Europe/London")
	if err != nil {
		t.Fatal(err)
	}
	r := limited(t.TempDir(), 2*time.Hour, 100)
	for day := noon.In(london).Add(10 * time.Hour); day.Before(noon.AddDate(1, 0, 0)); day = day.Add(24 * time.Hour) {
		now := day
		for range 5 {
			now = now.Add(time.Hour)
			if _, err := r.Add(Span{now.Add(-time.Hour), now}, []byte("video"), now); err != nil {
				t.Fatal(err)
			}
			if spans, _, _ := openReel(r.dir).Timeline(); len(spans) != 1 || !spans[0].End.Equal(now) || now.Sub(spans[0].Start) != min(now.Sub(day), 2*time.Hour) {
				t.Fatalf("at %v it holds %v, want the last two hours", now, spans)
			}
		}
	}
}

func TestAClockThatIsSetBackDoesNotStopRecording(t *testing.T) {
	r := limited(t.TempDir(), time.Hour, 5)
	record(t, r, 100, 110)
	record(t, r, 0, 4)
	wantSpans(t, r, 0, 4, 100, 106)
	record(t, r, 99, 103)
	wantSpans(t, r, 0, 4, 99, 103, 104, 106)
}

func TestFootageStopsGrowingOnANearlyFullDisk(t *testing.T) {
	r := limited(t.TempDir(), time.Hour, 100)
	record(t, r, 0, 6)
	r.nearlyFull = func(string) bool { return true }
	record(t, r, 6, 20)
	wantSpans(t, r, 14, 20)
}

func TestReadingPassesOverGapsAndLostFiles(t *testing.T) {
	r := limited(t.TempDir(), time.Hour, 100)
	record(t, r, 0, 2)
	record(t, r, 10, 14)
	if err := os.Truncate(filepath.Join(r.dir, Span{at(10), at(12)}.name()), 0); err != nil {
		t.Fatal(err)
	}
	if span, video, err := r.Read(at(2)); err != nil || len(video) != block || !span.Start.Equal(at(12)) {
		t.Errorf("it read %v with %d bytes and %v, want the segment from second 12", span, len(video), err)
	}
}
