package lighting

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	// inFlight is how long a request through Nova may take to show in a lamp's state.
	inFlight = 10 * time.Second
	// journalDepth reaches past the calls of a whole evening.
	journalDepth = 100
)

// requests is what others have asked of a lamp through Nova. Its state cannot tell all of that: "turn
// it on at 100%" looks like "turn it on", and a lamp that is being switched off still reads on.
type requests struct {
	// set is whether anyone has chosen how it shines since it came on, and brightness is the latest such choice.
	set        bool
	brightness float64
	switchedOn bool
	// switchedOff is whether the latest word on its power, a moment ago, was off.
	switchedOff bool
}

func (f *Follower) requestsOf(ctx context.Context, device string, l *lamp, now time.Time) (requests, error) {
	changes, err := f.changesOf(ctx, device)
	var found requests
	for _, change := range changes {
		at, outcome := change.GetAt().AsTime(), change.GetOutcome()
		if strings.HasPrefix(change.GetRequestId(), requestPrefix) || at.Before(l.CameOn.Add(-inFlight)) || !at.After(l.WentOff) || unsent(outcome) {
			continue
		}
		switch name, wanted := outcome.GetCapability(), outcome.GetWanted(); {
		case name == house.Power && !wanted.GetOn(), name == house.Brightness && wanted.GetNumber() == 0:
			found.switchedOff = now.Sub(at) < inFlight
		case name == house.Power:
			found.switchedOn, found.switchedOff = true, false
		case name == house.Brightness:
			found.set, found.brightness, found.switchedOff = true, wanted.GetNumber(), false
		default:
			found.set, found.switchedOff = true, false
		}
	}
	return found, err
}

// changesOf lists a lamp's journal, oldest first, with the requests that are still out.
func (f *Follower) changesOf(ctx context.Context, device string) ([]*housev1.Change, error) {
	// In this order, a request that settles in between is seen twice and not missed.
	open, openErr := f.deps.Journal.Unsettled(ctx)
	changes, err := f.deps.Journal.Changes(ctx, device, journalDepth)
	slices.Reverse(changes)
	for _, entry := range open {
		for _, outcome := range entry.Response.GetOutcomes() {
			if outcome.GetDevice() == device {
				changes = append(changes, &housev1.Change{RequestId: entry.Request.GetRequestId(), At: entry.Response.GetAuthorizedAt(), Outcome: outcome})
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b *housev1.Change) int { return a.GetAt().AsTime().Compare(b.GetAt().AsTime()) })
	return changes, errors.Join(openErr, err)
}

func unsent(outcome *housev1.Outcome) bool {
	verdict := outcome.GetVerdict()
	return verdict == housev1.Verdict_VERDICT_REFUSED || verdict == housev1.Verdict_VERDICT_UNREACHABLE || verdict == housev1.Verdict_VERDICT_NEEDS_APPROVAL
}
