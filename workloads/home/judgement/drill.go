package judgement

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	drillWords = "This is a test of the alarm. There is no danger."
	// drillFor is how long screens show the test, and a loudspeaker has to play it.
	drillFor = 15 * time.Second
)

// TestAlarm implements JudgementService.
func (s *Service) TestAlarm(ctx context.Context, _ *judgementv1.TestAlarmRequest) (*judgementv1.TestAlarmResponse, error) {
	at, ready := s.deps.moment()
	if !ready {
		return nil, status.Error(codes.Unavailable, "home is waiting for the household's manifests")
	}
	id, speakers := keyPrefix+"test/"+rand.Text(), s.deps.Loudspeakers
	speakers.Alarm(id, drillWords, false)
	s.testing.Set(true)
	time.AfterFunc(drillFor, func() {
		s.testing.Set(false)
		_ = speakers.Withdraw(context.WithoutCancel(ctx), id) // An alarm is not stored, so this cannot fail.
	})
	receipt, err := s.deps.Send(ctx, message.Message{To: message.To{Everyone: true}, Text: drillWords, Key: id, Urgent: true})
	// Only ears can tell that a loudspeaker works.
	return &judgementv1.TestAlarmResponse{Result: "Listen for it in each room. " + at.reached(receipt)}, err
}

// reached says to whose phones a message went.
func (at moment) reached(receipt message.Receipt) string {
	names := func(people []string) string {
		called := make([]string, len(people))
		for i, person := range people {
			called[i] = cmp.Or(at.Spec.Person(person).DisplayName, person)
		}
		return strings.Join(called, ", ")
	}
	switch {
	case len(receipt.Reached) == 0:
		return "It reached nobody's phone; add a Channel, or check those that there are."
	case len(receipt.Unreached) == 0:
		return "It was sent to " + names(receipt.Reached) + "."
	default:
		return "It was sent to " + names(receipt.Reached) + ", and did not reach " + names(receipt.Unreached) + "."
	}
}
