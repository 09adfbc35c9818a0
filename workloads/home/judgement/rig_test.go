package judgement

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
	_ "modernc.org/sqlite"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	smoke, leak, garage, window, motion = "smoke", "leak", "garage", "window", "motion"
	boiler, plug, meter, valve, weather = "boiler", "plug", "meter", "valve", "weather"
	right, wrong                        = judgementv1.Mark_MARK_RIGHT, judgementv1.Mark_MARK_WRONG
)

// rig is the service on a clock of its own, with a record of all that it does.
type rig struct {
	*Service
	t        *testing.T
	now      time.Time
	house    latest.Value[*house.House]
	compiled latest.Value[*config.Compiled]
	degraded func() []string
	chance   float64

	guard    sync.Mutex
	did      []string
	ids      map[string]bool
	sounding []string
}

// newRig starts on a Monday at noon. Settings are the Household's alerts, as JSON.
func newRig(t *testing.T, settings string) *rig {
	db := must(sql.Open("sqlite", ":memory:"))
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	r := &rig{Service: &Service{db: db}, t: t, now: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), ids: map[string]bool{}, degraded: func() []string { return nil }}
	r.house.Set(house.New([]*housev1.Zone{{Id: "hall", Name: "Hall"}, {Id: "den", Name: "Den"}}, nil, &housev1.Link{Up: true}))
	r.add(smoke, "binary_sensor", "smoke", "hall", house.On(false))
	r.add(leak, "binary_sensor", "moisture", "den", house.On(false))
	r.add(garage, "binary_sensor", "garage_door", "hall", house.On(false))
	r.declare(settings)
	r.restart()
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) declare(settings string) {
	household := &resourcesv1.Object{Kind: "Household", Name: "home", Json: fmt.Appendf(nil, `{"spec": {"energy": {"powerMeter": "meter"}, "alerts": {%s}}}`, settings)}
	r.compiled.Set(config.Compile(config.Read(&resourcesv1.WatchResponse{Objects: []*resourcesv1.Object{household}}), nil, config.Learned{}))
}

// restart keeps nothing but the database.
func (r *rig) restart() {
	r.sounding = nil
	r.Service = must(New(r.t.Context(), r.db, Deps{
		House: &r.house, Compiled: &r.compiled, Loudspeakers: r, Now: func() time.Time { return r.now }, Told: func(*judgementv1.Alert) {},
		Degraded: func() []string { return r.degraded() },
		Send: func(_ context.Context, m message.Message) (message.Receipt, error) {
			to := map[[2]bool]string{{true, false}: "owners", {false, true}: "everyone", {}: strings.Join(m.To.People, "+")}[[2]bool{m.To.Owners, m.To.Everyone}]
			if m.Urgent {
				to += " urgently"
			}
			r.record("message "+m.Key, "to %s: %s", to, strings.TrimSpace(m.Title+" "+m.Text))
			return message.Receipt{Reached: []string{"owner"}}, nil
		},
		Execute: func(_ context.Context, request *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error) {
			r.record(request.GetRequestId(), "run %s", request.GetActions()[0].GetDevice())
			r.Witness(r.t.Context(), &housev1.ExecuteRequest{Starter: &housev1.Starter{Principal: request.GetPrincipal()}},
				[]*housev1.Outcome{{Device: valve, Capability: house.Reading, Before: house.On(true)}})
			return &housev1.ExecuteResponse{Outcomes: []*housev1.Outcome{{Verdict: housev1.Verdict_VERDICT_VERIFIED}}}, nil
		},
		Weather: func(context.Context, *weatherv1.GetWeatherRequest) (*weatherv1.GetWeatherResponse, error) {
			if r.house.Now().Device(weather) == nil {
				return nil, sql.ErrNoRows
			}
			hour := &weatherv1.Hour{Start: timestamppb.New(r.now), Conditions: &weatherv1.Conditions{PrecipitationChance: new(100 * r.chance)}}
			return &weatherv1.GetWeatherResponse{Device: weather, Hours: []*weatherv1.Hour{hour}}, nil
		},
	}))
	r.Step(r.t.Context())
}

// record ignores a repeated id, as the queues and the gate do.
func (r *rig) record(id, format string, args ...any) {
	r.guard.Lock()
	defer r.guard.Unlock()
	if !r.ids[id] {
		r.ids[id], r.did = true, append(r.did, fmt.Sprintf(format, args...))
	}
}

func (r *rig) Sounding(id string) bool { return slices.Contains(r.sounding, id) }

func (r *rig) Say(_ context.Context, id, _, text string, _ bool) error {
	r.record(id, "say: %s", text)
	return nil
}

func (r *rig) Alarm(id, text string, _ bool) {
	r.sounding = append(r.sounding, id)
	r.record(id, "siren: %s", text)
}

func (r *rig) Withdraw(_ context.Context, id string) error {
	r.sounding = slices.DeleteFunc(r.sounding, func(other string) bool { return other == id })
	return nil
}

func (r *rig) add(id, kind, class, zone string, value *housev1.Value, more ...*housev1.Capability) *housev1.Device {
	view := r.house.Now()
	device := &housev1.Device{
		Id: id, EntityId: id, Name: house.Label(id), Kind: kind, Class: class, Zone: zone, Available: true, Shown: true,
		Capabilities: append([]*housev1.Capability{{Name: house.Reading, Value: value}}, more...),
	}
	r.house.Set(house.New(view.Zones(), append(slices.Clone(view.Devices()), device), view.Link()))
	return device
}

// put gives a device's first capability a value, or with nil makes it unreachable.
func (r *rig) put(id string, value *housev1.Value) {
	view := r.house.Now()
	device := proto.CloneOf(view.Device(id))
	device.Capabilities[0].Value, device.Available, device.ChangedAt = value, value != nil, timestamppb.New(r.now)
	r.house.Set(view.Updated([]*housev1.Device{device}, view.Link()))
}

func (r *rig) set(id string, on bool) {
	r.put(id, house.On(on))
	r.pass(time.Second)
}

func (r *rig) link(up bool) { r.house.Set(r.house.Now().Updated(nil, &housev1.Link{Up: up})) }

// pass lets time go by, in the longest steps that count as watched.
func (r *rig) pass(length time.Duration, each ...func()) {
	for ; length > 0; length -= longestGap {
		r.now = r.now.Add(min(length, longestGap))
		for _, do := range each {
			do()
		}
		r.Step(r.t.Context())
	}
}

// skip jumps ahead, as if Nova had been off.
func (r *rig) skip(length time.Duration) {
	r.now = r.now.Add(length)
	r.Step(r.t.Context())
}

// want holds what was done since it was last called to beginnings, in any order.
func (r *rig) want(beginnings ...string) {
	r.t.Helper()
	r.sentinel.sending.Wait()
	slices.Sort(r.did)
	slices.Sort(beginnings)
	if !slices.EqualFunc(r.did, beginnings, strings.HasPrefix) {
		r.t.Fatalf("at %s Nova did %q, want %q", r.now.Format("Mon 15:04"), r.did, beginnings)
	}
	r.did = nil
}

// last is the newest alert about a subject, whoever it is for.
func (r *rig) last(subject string) *judgementv1.Alert {
	r.t.Helper()
	var newest *matter
	for _, m := range r.matters.all() {
		if m.subject() == subject && (newest == nil || m.Began.After(newest.Began)) {
			newest = m
		}
	}
	if newest == nil {
		r.t.Fatalf("there is no alert about %q", subject)
	}
	at, _ := r.deps.moment()
	return newest.alert(at)
}

func (r *rig) markLast(subject string, mark judgementv1.Mark) {
	must(r.MarkAlert(r.t.Context(), &judgementv1.MarkAlertRequest{Id: r.last(subject).GetId(), Mark: mark}))
}

func (r *rig) summary() *judgementv1.Summary {
	return must(r.GetSummary(r.t.Context(), &judgementv1.GetSummaryRequest{})).GetSummary()
}

func (r *rig) reviewed() []*judgementv1.Review {
	return must(r.ListReviews(r.t.Context(), &judgementv1.ListReviewsRequest{})).GetReviews()
}

func (r *rig) ruled() *judgementv1.ListRulesResponse {
	return must(r.ListRules(r.t.Context(), &judgementv1.ListRulesRequest{}))
}

func (r *rig) screens() *judgementv1.WatchResponse {
	return r.watchResponse(r.board.Now(), r.sentinel.alarms.Now(), false, anyone)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func (r *rig) putOn(id string) { r.put(id, house.On(true)) }
