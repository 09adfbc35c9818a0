package judgement

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	// principalPrefix begins who the journal says ran a watch's routine.
	principalPrefix = "An alert about "
	// revertedWithin is how soon undoing an action says that it was unwanted.
	revertedWithin = 30 * time.Minute
	// maxDoings wait between two looks. Further ones are not watched for being undone.
	maxDoings = 64
)

// change is something that a routine did for a matter, as text.
type change struct {
	Device     string `json:"device"`
	Capability string `json:"capability"`
	Before     string `json:"before"`
	// Took says that the device was seen to leave that value.
	Took bool `json:"took,omitempty"`
}

// doing is a change, with the principal for whom it was made.
type doing struct {
	change
	starter string
}

func (m *matter) principal() string { return principalPrefix + cmp.Or(m.Called, string(m.Watch)) }

func routineID(name string) string { return config.RoutineKind + "." + name }

func (at moment) routineName(name string) string {
	return cmp.Or(at.house.Device(routineID(name)).GetName(), name)
}

// runRoutine starts the watch's routine through the gate, once, and says what came of it.
func (s *Service) runRoutine(ctx context.Context, m *matter, at moment) string {
	name := at.setting(m.Watch).Declared.Routine
	id, called := routineID(name), at.routineName(name)
	response, err := s.deps.Execute(ctx, &housev1.ExecuteRequest{
		RequestId: fmt.Sprintf("%s%x", keyPrefix, digest(m.ID)), Actions: []*housev1.Action{{Target: &housev1.Action_Device{Device: id}, Capability: house.Activate}},
		Principal: m.principal(), Channel: housev1.Channel_CHANNEL_ALERT, Assurance: housev1.Assurance_ASSURANCE_TOUCHED, Zone: m.Zone,
	})
	result := fmt.Sprintf("The routine %s could not be started: %s.", called, status.Convert(err).Message())
	for _, outcome := range response.GetOutcomes() {
		result = fmt.Sprintf("The routine %s could not be started: %s.", called, cmp.Or(outcome.GetReason(), "it did not answer"))
		if outcome.GetVerdict() == housev1.Verdict_VERDICT_VERIFIED {
			result = fmt.Sprintf("The routine %s has been started.", called)
		}
	}
	m.Ran, m.Done = true, append(m.Done, result)
	s.matters.put(m.ID, m)
	return result
}

// Witness is shown each request by the gate, and keeps what the watches' routines are about to change.
func (s *Service) Witness(_ context.Context, request *housev1.ExecuteRequest, outcomes []*housev1.Outcome) {
	starter := request.GetStarter().GetPrincipal()
	for _, outcome := range outcomes {
		if strings.HasPrefix(starter, principalPrefix) && outcome.GetVerdict() == housev1.Verdict_VERDICT_UNSPECIFIED {
			select {
			case s.doings <- doing{change{Device: outcome.GetDevice(), Capability: outcome.GetCapability(), Before: house.Format(outcome.GetBefore())}, starter}:
			default:
			}
		}
	}
}

// noticeReversals reviews an unasked action that someone soon undid.
func (s *Service) noticeReversals(at moment) {
	var doings []doing
	for len(s.doings) > 0 {
		doings = append(doings, <-s.doings)
	}
	for _, m := range s.matters.records {
		if !m.Unasked || at.now.Sub(m.TellingAt) > revertedWithin {
			continue
		}
		for _, d := range doings {
			if d.starter != m.principal() || d.Before == "" {
				continue
			}
			// A routine may put a thing back itself, as one that flashes a lamp does.
			same := func(c change) bool { return c.Device == d.Device && c.Capability == d.Capability }
			if slices.ContainsFunc(m.Changes, same) {
				m.Changes = slices.DeleteFunc(m.Changes, same)
			} else {
				m.Changes = append(m.Changes, d.change)
			}
			s.matters.put(m.ID, m)
		}
		for i, c := range m.Changes {
			device := at.house.Device(c.Device)
			switch value := house.Capability(device, c.Capability).GetValue(); {
			case value == nil || device.GetMoving():
			case house.Format(value) != c.Before:
				m.Changes[i].Took = true
			case c.Took:
				s.reviewReversal(m, device.GetName(), at)
			}
		}
	}
}
