package journal_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

func day(n int) time.Time { return time.Date(2027, 1, n, 0, 0, 0, 0, time.UTC) }

func openDatabase(t *testing.T) *sql.DB {
	db := must(store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db")))
	t.Cleanup(func() { db.Close() })
	must(db.ExecContext(t.Context(), "PRAGMA synchronous = OFF"))
	return db
}

// record writes a request for each day, as the gate does: first its intent, and then its result.
func record(t *testing.T, entries *journal.Journal, days ...int) {
	for _, n := range days {
		for _, settled := range []bool{false, true} {
			must(0, entries.Write(t.Context(), journal.Entry{
				Request: &housev1.ExecuteRequest{RequestId: fmt.Sprint("r", n)}, Settled: settled, Grounds: []byte("{}"),
				Response: &housev1.ExecuteResponse{AuthorizedAt: timestamppb.New(day(n)), Outcomes: []*housev1.Outcome{{Device: "door"}}},
			}))
		}
	}
}

func TestTamperingShowsAfterRetentionToo(t *testing.T) {
	for _, test := range [][2]string{
		{`SELECT 1`, ""},
		{`UPDATE requests SET request = x'' WHERE id = 'r4'`, `"r4" of 2027-01-04T00:00:00Z was altered`},
		{`UPDATE requests SET response = x'' WHERE id = 'r4'`, "was altered"},
		{`UPDATE requests SET grounds = NULL WHERE id = 'r4'`, "was altered"},
		{`UPDATE requests SET at = 0 WHERE id = 'r4'`, "was altered"},
		{`DELETE FROM changes WHERE request_id = 'r4'`, "was altered"},
		{`DELETE FROM requests WHERE id = 'r3'`, "was removed"},
		{`INSERT INTO requests VALUES ('new', 0, x'', x'', 1, NULL)`, "not in the chain"},
		{`UPDATE chain SET at = 0 WHERE request_id = 'r4'`, "link 7 was altered"},
		{`DELETE FROM requests WHERE id = 'r4'; DELETE FROM chain WHERE request_id = 'r4'`, "does not follow"},
		{`DELETE FROM requests WHERE id = 'r3'; DELETE FROM chain WHERE request_id = 'r3'`, "begins at link 7, and should at link 5"},
		{`DELETE FROM requests WHERE id = 'r6'; DELETE FROM chain WHERE request_id = 'r6'`, "cut short or rewritten"},
		{`DELETE FROM requests; DELETE FROM chain`, "cut short or rewritten"},
	} {
		ctx, db := t.Context(), openDatabase(t)
		entries := must(journal.Open(ctx, db))
		record(t, entries, 1, 2, 3, 4, 5)
		must(0, entries.Forget(ctx, day(3), day(3)))
		record(t, entries, 6)
		head := must(entries.Verify(ctx, "")).GetHead()
		must(db.ExecContext(ctx, test[0]))
		if got := strings.Join(must(entries.Verify(ctx, head)).GetFaults(), "; "); !strings.Contains(got, test[1]) || (got == "") != (test[1] == "") {
			t.Errorf("%s gave %q, want %q", test[0], got, test[1])
		}
	}
}

func TestTheChainSurvivesRetentionAndAClockThatJumps(t *testing.T) {
	ctx := t.Context()
	entries := must(journal.Open(ctx, openDatabase(t)))
	record(t, entries, 1, 200, 2)
	first := must(entries.Verify(ctx, "")).GetHead()
	for n := 3; n <= 70; n++ {
		record(t, entries, n)
	}
	for _, step := range [][2]int{{0, 71}, {3, 69}, {2, 69}, {61, 11}, {201, 0}, {202, 0}} {
		must(0, entries.Forget(ctx, day(step[0]), day(step[0])))
		if report := must(entries.Verify(ctx, "")); len(report.GetFaults()) > 0 || int(report.GetEntries()) != step[1] {
			t.Errorf("forgetting before day %d left %v, want %d entries and no fault", step[0], report, step[1])
		}
	}
	if faults := must(entries.Verify(ctx, first)).GetFaults(); len(faults) != 1 || !strings.Contains(faults[0], "older than") {
		t.Errorf("got %q, want to hear that the head is too old", faults)
	}
}

func TestEntriesFromBeforeTheChainJoinIt(t *testing.T) {
	ctx, db := t.Context(), openDatabase(t)
	must(0, store.Migrate(ctx, db, "journal", fstest.MapFS{"1_journal.sql": {Data: must(os.ReadFile("migrations/1_journal.sql"))}}))
	must(db.ExecContext(ctx, `INSERT INTO requests VALUES ('old', 1, x'', x'', 1)`))
	for range 2 {
		if report := must(must(journal.Open(ctx, db)).Verify(ctx, "")); len(report.GetFaults()) > 0 || !strings.HasPrefix(report.GetHead(), "1:") {
			t.Errorf("got %v, want one link and no fault", report)
		}
	}
}
