package monitor

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/store"
)

func items(words string) (all []*outsidev1.SourceItem) {
	for word := range strings.FieldsSeq(words) {
		all = append(all, &outsidev1.SourceItem{Id: word, Text: word})
	}
	return all
}

// feed has an entry for each word, and is down when it has none.
type feed struct{ latest.Value[string] }

func (f *feed) ReadSource(context.Context, *outsidev1.ReadSourceRequest, ...grpc.CallOption) (*outsidev1.ReadSourceResponse, error) {
	if f.Now() == "" {
		return nil, status.Error(codes.Aborted, "it is down")
	}
	return &outsidev1.ReadSourceResponse{Items: items(f.Now())}, nil
}

func TestOnlyWhatIsNewIsToldAndNoneOfItIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		var source feed
		var plans latest.Value[Plan]
		var refusal latest.Value[error]
		heard := make(chan string, 64)
		s, err := New(t.Context(), db, Deps{
			Sources: &source,
			Record:  func(_ context.Context, fact Fact) error { heard <- "fact " + fact.Value; return nil },
			Observe: func(_ context.Context, o Observation) error {
				heard <- map[bool]string{true: "read ", false: "failed"}[o.Worked] + o.Summary
				return refusal.Now()
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		start := func() (stop func()) {
			ctx, cancel := context.WithCancel(t.Context())
			var running sync.WaitGroup
			s = &Service{db: db, deps: s.deps, slots: s.slots}
			running.Go(func() { s.Run(ctx, plans.All(ctx)) })
			return func() { cancel(); running.Wait() }
		}
		after := func(wait time.Duration, entries string, want ...string) {
			t.Helper()
			source.Set(entries)
			time.Sleep(wait)
			synctest.Wait()
			var got []string
			for len(heard) > 0 {
				got = append(got, <-heard)
			}
			if !slices.Equal(got, want) {
				t.Errorf("with %q got %q, want %q", entries, got, want)
			}
		}
		declare := func(containing ...string) {
			plans.Set(Plan{Monitors: map[string]v1.MonitorSpec{"news": {Feed: &v1.MonitoredFeed{}, Person: "sam", Containing: containing}}})
		}

		source.Set("a")
		declare()
		stop := start()
		after(0, "a", "fact a", "read ")
		after(time.Hour, "b a", "fact b; a", "read b")
		stop()
		stop = start()
		defer stop()
		after(59*time.Minute, "b")
		after(time.Minute, "b", "read ")
		after(time.Hour, "", "failed")
		after(firstRetry, "a b", "read ")

		refusal.Set(errors.New("the disk is full"))
		after(time.Hour, "c a", "fact c; a", "read c")
		refusal.Set(nil)
		after(firstRetry, "c a", "fact c; a", "read c")

		source.Set("snow rain")
		declare("SNOW")
		after(0, "snow rain", "fact snow", "read ")
		after(time.Hour, "fog snowman snow", "fact snowman; snow", "read snowman")
		if count, err := s.Purge(t.Context(), "sam", nil); count != 1 || err != nil {
			t.Errorf("purged %d, %v", count, err)
		}
	})
}

func TestAPagesChangeIsToldInFewLines(t *testing.T) {
	for _, c := range [][3]string{
		{"a b", "a b", ""},
		{"open", "closed", "Now: closed\nBefore: open"},
		{"", "snow", "Now: snow\nBefore: nothing that matches"},
		{"a b c d", "a b x d", "New:\nx\n\nGone:\nc"},
		{"a yes b yes", "a yes b", "Gone:\nyes"},
		{"a", "a 1 2 3 4 5 6 7", "New:\n1\n2\n3\n4\n5\nand 2 more"},
		{"a b c d", "a c b d", "Its lines are in another order:\na\nc\nb\nd"},
	} {
		last, _, _ := comparePage(reading{}, items(c[0]))
		if _, got, _ := comparePage(last, items(c[1])); got != c[2] {
			t.Errorf("from %q to %q got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
