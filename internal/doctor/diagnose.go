package doctor

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/version"
)

const (
	homeTimeout = 30 * time.Second
	// turnTimeout allows for a large voice on a small processor, which gives way to the family's turns.
	turnTimeout = 100 * time.Second
)

// Reach is how a diagnosis gets at a household. Only Home and Turn are needed.
type Reach struct {
	Home, Turn grpc.ClientConnInterface
	// Mend says how to bring back a workload that does not answer.
	Mend string
	// WithoutHome runs the checks that can still be made while home does not answer.
	WithoutHome func(context.Context) []*Check
	// Remote says that the caller is no part of the installation, and so may be of another release.
	Remote bool
}

// Diagnose runs every check. Whatever does not answer is a finding, never an error.
func Diagnose(ctx context.Context, reach Reach) *doctorv1.DiagnoseResponse {
	mend := cmp.Or(reach.Mend, "Look at its log, and restart it.")
	home, turn := &Peer{Role: pki.Home, Conn: reach.Home, Mend: mend}, &Peer{Role: pki.Turn, Conn: reach.Turn, Mend: mend}
	var greetings sync.WaitGroup
	greetings.Go(func() { home.Greet(ctx) })
	turn.Greet(ctx)
	greetings.Wait()

	found := home.Examine(ctx, homeTimeout)
	if home.Trouble != nil && reach.WithoutHome != nil {
		found = reach.WithoutHome(ctx)
	}
	if found = append(found, turn.Examine(ctx, turnTimeout)...); turn.Trouble != nil {
		found = append(found, SpokenTurn.Whole().Unchecked("It needs turn."))
	}
	if home.Trouble == nil && home.Ahead.Abs() > noticeableSkew {
		found = append(found, Clock.Of("this machine").Warning("Nova's clock is %s this machine's.", lead(home.Ahead)).Remedy(syncClocks))
	}
	return Conclude(append([]*Check{reach.judge(home), reach.judge(turn)}, found...), "It needs home.")
}

func (r Reach) judge(peer *Peer) *Check {
	about := Workloads.Of(string(peer.Role))
	switch {
	case peer.Trouble != nil:
		return peer.Trouble
	case peer.Release == version.Version:
		return about.Passed("It answers, and is Nova %s.", peer.Release)
	case r.Remote:
		return about.Warning("It is Nova %s, and this command is %s.", peer.Release, version.Version).Remedy("Use the nova of the release that is installed.")
	default:
		return about.Failed("It is Nova %s, and the doctor is %s.", peer.Release, version.Version).Remedy(finishUpgrade)
	}
}

// Conclude orders the findings, and gives each surface that has none the reason why.
func Conclude(checks []*Check, whyUnchecked string) *doctorv1.DiagnoseResponse {
	checks = Complete(checks, whyUnchecked, IDs...)
	slices.SortStableFunc(checks, func(a, b *Check) int { return slices.Index(IDs, ID(a.GetId())) - slices.Index(IDs, ID(b.GetId())) })
	return &doctorv1.DiagnoseResponse{Passed: !slices.ContainsFunc(checks, Fails), Checks: checks}
}

// Complete marks as unchecked each of those surfaces that has no finding.
func Complete(checks []*Check, why string, ids ...ID) []*Check {
	for _, id := range ids {
		if !slices.ContainsFunc(checks, func(c *Check) bool { return c.GetId() == string(id) }) {
			checks = append(checks, id.Whole().Unchecked("%s", why))
		}
	}
	return checks
}
