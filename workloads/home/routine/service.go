package routine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	usualRuns   = 20
	maxIDLength = 200
	stopped     = "someone stopped it"
)

var errStarting = status.Error(codes.Unavailable, "Nova is still starting")

// Callers lists who may call the service.
var Callers = rpc.Callers{
	routinev1.RoutineService_ListRoutines_FullMethodName:   {pki.Turn, pki.Dashboard, pki.CLI},
	routinev1.RoutineService_RunRoutine_FullMethodName:     {pki.Turn, pki.Dashboard, pki.CLI},
	routinev1.RoutineService_ReportPresence_FullMethodName: {pki.Dashboard, pki.CLI},
	routinev1.RoutineService_ListRuns_FullMethodName:       {pki.Turn, pki.Dashboard, pki.CLI},
	routinev1.RoutineService_CancelRuns_FullMethodName:     {pki.Turn, pki.Dashboard, pki.CLI},
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { routinev1.RegisterRoutineServiceServer(server, s) }

// ListRoutines implements RoutineService.
func (s *Service) ListRoutines(ctx context.Context, _ *routinev1.ListRoutinesRequest) (*routinev1.ListRoutinesResponse, error) {
	response := &routinev1.ListRoutinesResponse{Lamps: s.deps.Lamps()}
	return response, s.change(ctx, func(time.Time) error {
		for _, d := range s.routines {
			response.Routines = append(response.Routines, s.describe(ctx, d))
		}
		slices.SortStableFunc(response.GetRoutines(), func(a, b *routinev1.Routine) int {
			return cmp.Compare(strings.ToLower(a.GetDisplayName()), strings.ToLower(b.GetDisplayName()))
		})
		for _, zone := range s.compiled.Spec.Zones {
			if policy := zone.Spec.Lighting; policy != nil && (policy.Dimming != nil || policy.White != nil) {
				response.LightingZones = append(response.LightingZones, zone.Name)
			}
		}
		return nil
	})
}

func (s *Service) describe(ctx context.Context, d *definition) *routinev1.Routine {
	view := s.deps.House.Now()
	described := &routinev1.Routine{Name: d.name, DisplayName: d.called, Zone: d.spec.Zone, Paused: d.spec.Paused, Shortcut: d.shortcut()}
	for _, trigger := range d.spec.Triggers {
		described.Triggers = append(described.Triggers, s.compiled.TriggerWords(view, trigger))
	}
	for _, condition := range d.spec.Conditions {
		described.Conditions = append(described.Conditions, config.ConditionWords(view, condition))
	}
	for _, words := range config.StepsWords(view, d.spec) {
		described.Steps = append(described.Steps, capital(words))
	}
	described.NextRunAt = stamp(s.nextRun(d))
	if last := cmp.Or(s.newest(d.name, (*run).running), s.newest(d.name, nil)); last != nil {
		described.LastRun = last.describe(ctx)
	}
	if verdict := proto.CloneOf(d.verdict); verdict != nil {
		s.judge(verdict, d)
		described.Problem = verdict.GetMessage()
	}
	return described
}

// nextRun passes over the times at which a condition on the clock, the day or the sun will not hold.
func (s *Service) nextRun(d *definition) (next time.Time) {
	a, view := s.almanac(), s.deps.House.Now()
	foreseeable := slices.DeleteFunc(slices.Clone(d.spec.Conditions), func(c v1.RoutineCondition) bool { return c.State != nil })
	for _, w := range d.watches {
		for due := w.due; !due.IsZero() && due.Before(w.due.AddDate(1, 0, 7)); due = a.next(w.trigger, due) {
			if unmet(foreseeable, view, a, due) == "" {
				next = sooner(next, due)
				break
			}
		}
	}
	return next
}

func (d *definition) shortcut() bool {
	return slices.ContainsFunc(d.spec.Triggers, func(trigger v1.RoutineTrigger) bool { return trigger.Shortcut != nil })
}

func (r *run) describe(ctx context.Context) *routinev1.Run {
	described := &routinev1.Run{
		Id: r.ID, Routine: r.Routine, DisplayName: r.Called, State: r.State, Cause: r.From.Cause,
		StartedAt: stamp(r.Started), EndedAt: stamp(r.Ended), Reason: r.Reason,
	}
	if r.From.By != "" && rpc.May(ctx, accessv1.Right_RIGHT_ACTIVITY) {
		described.Cause += " (" + r.From.By + ")"
	}
	for i, p := range r.Steps {
		described.Steps = append(described.Steps, &routinev1.Step{
			Id: r.Spec.Steps[i].ID, What: capital(p.What), State: p.State, Reason: p.Reason, Until: stamp(p.Until),
		})
	}
	return described
}

// capital takes Nova's own words, which begin with a plain letter.
func capital(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

func stamp(at time.Time) *timestamppb.Timestamp {
	if at.IsZero() {
		return nil
	}
	return timestamppb.New(at)
}

// RunRoutine implements RoutineService.
func (s *Service) RunRoutine(ctx context.Context, request *routinev1.RunRoutineRequest) (*routinev1.RunRoutineResponse, error) {
	id := request.GetRequestId()
	if len(id) > maxIDLength {
		return nil, status.Errorf(codes.InvalidArgument, "a request id can be at most %d bytes long", maxIDLength)
	}
	response := &routinev1.RunRoutineResponse{}
	return response, s.change(ctx, func(now time.Time) error {
		d, err := s.find(request.GetName())
		if err != nil {
			return err
		}
		if first := s.newest(d.name, func(r *run) bool { return id != "" && r.From.RequestID == id }); first != nil {
			response.Run = first.describe(ctx)
			return nil
		}
		view := s.deps.House.Now()
		var zone string
		if request.GetZone() != "" {
			zone = view.FindZone(request.GetZone()).GetId()
		}
		from := origin{Cause: "By touch", By: rpc.Person(ctx), Starter: rpc.Person(ctx), RequestID: id, Asked: true, TellIn: zone}
		switch {
		case request.GetShortcut() && !d.shortcut():
			return status.Errorf(codes.FailedPrecondition, "%s has no shortcut trigger, so a phone may not run it", d.called)
		case request.GetShortcut():
			from.Cause = "From a phone"
		case rpc.Caller(ctx).Role == pki.Turn:
			// Only a phrase is the owner's word that speech may do all that the routine does.
			from.Cause, from.Heard, from.TellIn = "By voice", len(d.phrases()) == 0, cmp.Or(zone, d.spec.Zone)
			from.Starter, from.Spoke = request.GetPrincipal(), true
		}
		r, err := s.begin(d, from, view, now)
		if response.AlreadyRunning = errors.Is(err, errRunning); err != nil && !response.GetAlreadyRunning() {
			return status.Error(codes.FailedPrecondition, err.Error())
		}
		response.Run = r.describe(ctx)
		return nil
	})
}

// find goes by name first, then by what a routine is called, and then by its phrases.
func (s *Service) find(name string) (*definition, error) {
	if d := s.definition(name); d != nil {
		return d, nil
	}
	wanted := plain(name)
	if wanted == "" {
		return nil, status.Error(codes.InvalidArgument, "say which routine")
	}
	for _, namesOf := range []func(*definition) []string{func(d *definition) []string { return []string{d.name, d.called} }, (*definition).phrases} {
		found := slices.DeleteFunc(slices.Clone(s.routines), func(d *definition) bool {
			return !slices.ContainsFunc(namesOf(d), func(known string) bool { return plain(known) == wanted })
		})
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return nil, status.Errorf(codes.FailedPrecondition, "%d routines are called %.60s", len(found), name)
		}
	}
	return nil, status.Errorf(codes.NotFound, "there is no routine called %.60s", name)
}

// plain keeps letters and digits, since a phone's keyboard and a recogniser punctuate as they please.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// ListRuns implements RoutineService.
func (s *Service) ListRuns(ctx context.Context, request *routinev1.ListRunsRequest) (*routinev1.ListRunsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Of those that started together, the one recorded last comes first.
	keys, together := map[*run]page.Key{}, map[int64]int{}
	for _, r := range s.runs {
		together[r.Started.UnixMicro()]++
		if cmp.Or(request.GetRoutine(), r.Routine) == r.Routine && (r.running() || !request.GetRunning()) {
			keys[r] = page.Newest(r.Started, strconv.Itoa(math.MaxInt32-together[r.Started.UnixMicro()]))
		}
	}
	runs, next, err := page.Of(request, usualRuns, slices.Collect(maps.Keys(keys)), func(r *run) page.Key { return keys[r] })
	response := &routinev1.ListRunsResponse{NextPageToken: next}
	for _, r := range runs {
		response.Runs = append(response.Runs, r.describe(ctx))
	}
	return response, err
}

// CancelRuns implements RoutineService.
func (s *Service) CancelRuns(ctx context.Context, request *routinev1.CancelRunsRequest) (*routinev1.CancelRunsResponse, error) {
	given := slices.DeleteFunc([]bool{request.GetId() != "", request.GetName() != "", request.GetAll()}, func(set bool) bool { return !set })
	if len(given) != 1 {
		return nil, status.Error(codes.InvalidArgument, "give one of a run's id, a routine's name, or all")
	}
	response := &routinev1.CancelRunsResponse{}
	return response, s.change(ctx, func(now time.Time) error {
		var routine string
		if request.GetName() != "" {
			d, err := s.find(request.GetName())
			if err != nil {
				return err
			}
			routine = d.name
		}
		for _, r := range s.runs {
			if r.running() && (request.GetAll() || r.ID == request.GetId() || r.Routine == routine) {
				s.cancel(r, stopped, now)
				response.Cancelled = append(response.Cancelled, r.describe(ctx))
			}
		}
		return nil
	})
}
