package routine

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// echo is how long the same report is taken for a repeat. After that it counts, since a phone may
// have missed the movement between.
const echo = 10 * time.Minute

// whereabouts is what someone's phone last said.
type whereabouts struct {
	Home bool      `json:"home"`
	At   time.Time `json:"at"`
}

// ReportPresence implements RoutineService.
func (s *Service) ReportPresence(ctx context.Context, request *routinev1.ReportPresenceRequest) (*routinev1.ReportPresenceResponse, error) {
	signedIn := rpc.Visitor(ctx).GetPerson()
	person, home := cmp.Or(request.GetPerson(), signedIn), request.GetMovement() == routinev1.Movement_MOVEMENT_ARRIVED
	switch {
	case !home && request.GetMovement() != routinev1.Movement_MOVEMENT_LEFT:
		return nil, status.Error(codes.InvalidArgument, "say whether they arrived or left")
	case person == "":
		return nil, status.Error(codes.InvalidArgument, "say who arrived or left")
	case person != signedIn:
		if err := rpc.Require(ctx, accessv1.Right_RIGHT_CONFIGURE); err != nil {
			return nil, err
		}
	}
	response := &routinev1.ReportPresenceResponse{}
	return response, s.change(ctx, func(now time.Time) error {
		if response.DisplayName = s.compiled.PersonName(person); response.GetDisplayName() == "" {
			return status.Errorf(codes.NotFound, "nobody here is called %.60s", person)
		}
		if last := s.people[person]; last != nil && last.Home == home && now.Sub(last.At) < echo {
			response.Repeated = true
			return nil
		}
		s.people[person] = &whereabouts{Home: home, At: now}
		s.book.put(kindPerson, person, s.people[person])
		view, alone := s.deps.House.Now(), !s.othersHome(person, now)
		for _, d := range s.routines {
			for _, trigger := range d.spec.Triggers {
				if !d.runnable() || !awaits(trigger, person, home, alone) {
					continue
				}
				if r := s.fire(d, origin{Cause: s.compiled.TriggerWords(view, trigger), By: person, Asked: true}, view, now); r != nil {
					response.Runs = append(response.Runs, r.describe(ctx))
				}
				break
			}
		}
		return nil
	})
}

// othersHome does not count someone who is no longer declared, nor a guest whose stay has ended.
func (s *Service) othersHome(person string, now time.Time) bool {
	gone := map[string]bool{person: true}
	for _, declared := range s.compiled.Spec.People {
		if until := declared.Spec.Until; until != nil && until.Time.Before(now) {
			gone[declared.Name] = true
		}
	}
	for name, where := range s.people {
		if where.Home && !gone[name] && s.compiled.PersonName(name) != "" {
			return true
		}
	}
	return false
}

func awaits(trigger v1.RoutineTrigger, person string, home, alone bool) bool {
	if t := trigger.Arrives; home && t != nil {
		return cmp.Or(t.Person, person) == person && (alone || !t.First)
	}
	t := trigger.Leaves
	return !home && t != nil && cmp.Or(t.Person, person) == person && (alone || !t.Last)
}
