package journal_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWordsExpireBeforeTracesAndLeaveTheDisk(t *testing.T) {
	ctx, dir, now := t.Context(), t.TempDir(), time.Now()
	db := must(store.Open(ctx, filepath.Join(dir, "nova.db")))
	defer db.Close()
	entries := must(journal.Open(ctx, db))
	for id, age := range map[string]time.Duration{"new": time.Hour, "old": 48 * time.Hour, "ancient": 2400 * time.Hour} {
		at := timestamppb.New(now.Add(-age))
		must(0, entries.WriteTurn(ctx, &turnv1.Turn{Heard: id + " words", Trace: &turnv1.Trace{Id: id, StartedAt: at}}))
		must(0, entries.Write(ctx, journal.Entry{
			Request: &housev1.ExecuteRequest{RequestId: id}, Settled: true,
			Response: &housev1.ExecuteResponse{AuthorizedAt: at, Outcomes: []*housev1.Outcome{{Device: "lamp"}}},
		}))
	}
	dayAgo := now.Add(-24 * time.Hour)
	if turns := must(entries.Turns(ctx, 2, dayAgo)); turns[0].GetHeard() != "new words" || turns[1].GetHeard() != "" {
		t.Errorf("got %v, want expired words hidden even before they are deleted", turns)
	}

	must(0, entries.Forget(ctx, dayAgo, now.Add(-2000*time.Hour)))
	if turns, changes := must(entries.Turns(ctx, 9, time.Time{})), must(entries.Changes(ctx, "lamp", 9)); len(turns) != 2 || len(changes) != 2 {
		t.Errorf("got %d turns and %d changes, want two of each", len(turns), len(changes))
	}
	var stored []byte
	for _, file := range must(filepath.Glob(filepath.Join(dir, "*"))) {
		stored = append(stored, must(os.ReadFile(file))...)
	}
	if bytes.Contains(stored, []byte("old words")) || !bytes.Contains(stored, []byte("new words")) {
		t.Error("the files should hold the new words, and not the old")
	}
}
