package judgement

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/journal"
)

func TestTheAuditFlagsOnlyWhatTheJournalCannotExplain(t *testing.T) {
	const flagged = "to owners: Something was changed in Nova's name"
	for name, c := range map[string]struct {
		ago              time.Duration
		answered, shared bool
		want             []string
	}{
		"a call that went unanswered": {ago: time.Second},
		"one that was answered":       {ago: time.Second, answered: true, want: []string{flagged}},
		"one of long ago":             {ago: time.Hour, want: []string{flagged}},
		"a user that a person shares": {ago: time.Hour, shared: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			audit := &Audit{Service: r.Service, Journal: must(journal.Open(t.Context(), r.db))}
			changed := time.Now().Add(c.ago)
			response := &housev1.ExecuteResponse{AuthorizedAt: timestamppb.Now(), Outcomes: []*housev1.Outcome{{Device: garage, Verdict: housev1.Verdict_VERDICT_UNVERIFIED}}}
			if c.answered {
				response.SentAt = timestamppb.Now()
			}
			err := audit.Journal.Write(t.Context(), journal.Entry{Request: &housev1.ExecuteRequest{RequestId: "a"}, Response: response, Settled: true})
			for range 2 {
				err = errors.Join(err, audit.flag(t.Context(), map[string]time.Time{garage: changed}, c.shared))
				r.pass(time.Minute)
			}
			if err != nil {
				t.Fatal(err)
			}
			r.want(c.want...)
			equal(t, "whether it is on record", len(r.matters.records) == 1, c.want != nil || c.shared)
		})
	}
}

func TestOnlyLateAnswersInARowAreSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answers := make(chan error, 1)
		pulse := &Pulse{Ping: func(ctx context.Context) error {
			select {
			case err := <-answers:
				return err
			case <-ctx.Done():
				return ctx.Err()
			}
		}}
		go func() { _ = pulse.Run(t.Context()) }()
		time.Sleep(150 * time.Second)
		equal(t, "slow after two", pulse.Slow(), false)
		time.Sleep(time.Minute)
		equal(t, "slow after three", pulse.Slow(), true)
		answers <- errors.New("the link is down")
		time.Sleep(time.Minute)
		equal(t, "slow once it is away", pulse.Slow(), false)
	})
}
