package journal_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/journal"
)

func TestAPurgeKeepsEarlierHeadsAndVouchesForNoForgery(t *testing.T) {
	for tampering, fault := range map[string]string{`SELECT 1`: "", `UPDATE requests SET at = at + 1 WHERE id = 'robin with token Phone'`: "was altered"} {
		ctx, db := t.Context(), openDatabase(t)
		entries := must(journal.Open(ctx, db))
		for _, principal := range []string{"robin with token Phone", "voice of robin", "robina", "sam with token robin"} {
			must(0, entries.Write(ctx, journal.Entry{
				Request: &housev1.ExecuteRequest{RequestId: principal, Principal: principal}, Settled: true,
				Response: &housev1.ExecuteResponse{AuthorizedAt: timestamppb.New(day(2)), Outcomes: []*housev1.Outcome{{Device: "door"}}},
			}))
		}
		record(t, entries, 4)
		head := must(entries.Verify(ctx, "")).GetHead()
		must(db.ExecContext(ctx, tampering))
		if count := must(entries.PurgeRequests(ctx, "robin", nil)); count != 2 {
			t.Errorf("%d entries were purged, want 2", count)
		}
		if faults := strings.Join(must(entries.Verify(ctx, head)).GetFaults(), ""); !strings.Contains(faults, fault) || (fault == "") != (faults == "") {
			t.Errorf("after %s the faults are %q, want %q", tampering, faults, fault)
		}
		must(0, entries.Forget(ctx, day(3), day(3)))
		if faults := must(entries.Verify(ctx, "")).GetFaults(); len(faults) > 0 {
			t.Errorf("after retention: %q", faults)
		}
	}
}
