// Package lighting has lamps that are on follow the day: dimmer through the evening, and warmer as
// the sun goes down. A lamp that someone has set is left alone until it is next switched off.
package lighting

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/routine/sun"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	requestPrefix = "lighting/"
	// A call that has waited longer than freshFor rests on a reading too old to trust, and is dropped.
	freshFor = 500 * time.Millisecond
)

//go:embed migrations/*.sql
var migrations embed.FS

// Deps is what the lamps need of the rest of home.
type Deps struct {
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	Execute  func(context.Context, *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error)
	Journal  *journal.Journal
}

// Follower keeps every zone's lighting policy. Only Run's goroutine touches its lamps.
type Follower struct {
	deps    Deps
	db      *sql.DB
	lamps   map[string]*lamp
	stored  map[string]lamp
	listed  latest.Value[[]*routinev1.Lamp]
	calling sync.WaitGroup
	// answered takes the outcomes of each call that has ended.
	answered chan []*housev1.Outcome
	unstored bool

	// members was worked out from layout and compiled.
	members  []member
	layout   *house.Layout
	compiled *config.Compiled
}

// member is a lamp with the policy that holds for it.
type member struct {
	device string
	policy *v1.LightingPolicy
}

// New reads back what is known of each lamp.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Follower, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "lighting", files); err != nil {
		return nil, err
	}
	f := &Follower{deps: deps, db: db, lamps: map[string]*lamp{}, answered: make(chan []*housev1.Outcome)}
	f.stored, err = load(ctx, db)
	for device, l := range f.stored {
		f.lamps[device] = &l
	}
	return f, err
}

// Lamps lists those that are on and have a policy.
func (f *Follower) Lamps() []*routinev1.Lamp { return f.listed.Now() }

// Run follows the day until ctx ends.
func (f *Follower) Run(ctx context.Context) error {
	defer f.calling.Wait()
	sleep := time.NewTimer(beat)
	defer sleep.Stop()
	for {
		compiled, reconfigured := f.deps.Compiled.Get()
		view, changed := f.deps.House.Get()
		if compiled != nil && view.Link().GetUp() {
			sleep.Reset(time.Until(f.turn(ctx, compiled, view)))
		} else {
			f.listed.Set(nil)
		}
		select {
		case <-ctx.Done():
			return nil
		case outcomes := <-f.answered:
			f.review(ctx, outcomes)
		case <-reconfigured:
		case <-changed:
		case <-sleep.C:
		}
	}
}

// turn reads every lamp, makes one call for all that should change, and says when to look again.
func (f *Follower) turn(ctx context.Context, compiled *config.Compiled, view *house.House) time.Time {
	f.enrol(compiled, view)
	now := time.Now()
	next := now.Truncate(beat).Add(beat)
	place := sun.Place{Latitude: compiled.Learned.Latitude, Longitude: compiled.Learned.Longitude}
	targets := map[*v1.LightingPolicy]target{}
	var actions, switchOffs []*housev1.Action
	var listed []*routinev1.Lamp
	for _, m := range f.members {
		device, l := view.Device(m.device), f.lamps[m.device]
		if l.observe(device, now) {
			switchOffs = append(switchOffs, set(m.device, house.Power, house.On(false)))
		}
		if !l.On || !l.Lost.IsZero() {
			continue
		}
		t, known := targets[m.policy]
		if !known {
			t = targetAt(m.policy, place, now.In(compiled.Location))
			targets[m.policy] = t
		}
		if settled := l.CameOn.Add(settling); l.Settled || !now.Before(settled) {
			actions = append(actions, f.follow(ctx, device, l, t, now)...)
		} else if settled.Before(next) {
			next = settled
		}
		listed = append(listed, describe(device, l, t))
	}
	f.listed.Set(listed)
	// What is asked is stored first, or a restart would take Nova's own change for someone's setting.
	err := f.save(ctx)
	if err != nil && !f.unstored && ctx.Err() == nil {
		slog.Error("the lamps that follow the day cannot be stored", "error", err)
	}
	f.unstored = err != nil
	f.call(ctx, switchOffs)
	f.call(ctx, actions)
	return next
}

// follow returns what to ask of a lamp that is on.
func (f *Follower) follow(ctx context.Context, device *housev1.Device, l *lamp, t target, now time.Time) []*housev1.Action {
	justOn := !l.Settled
	if _, wanted := l.wanted(device, t, false); !justOn && (l.Yielded || !wanted || now.Before(l.NotBefore)) {
		return nil
	}
	through, err := f.requestsOf(ctx, device.GetId(), l, now)
	if justOn {
		l.settle(device, through)
	}
	if through.set {
		l.Yielded, l.Own = true, cmp.Or(through.brightness, l.Own)
	}
	change, wanted := l.wanted(device, t, justOn)
	if l.NotBefore = now.Truncate(beat).Add(beat); err != nil || through.switchedOff || l.Yielded || !wanted {
		return nil
	}
	return l.ask(device.GetId(), change, now)
}

// call sends without waiting, so that Run goes on watching the lamps. Setting a lamp switches it on,
// so each is read once more at the last moment.
func (f *Follower) call(ctx context.Context, actions []*housev1.Action) {
	if len(actions) == 0 {
		return
	}
	f.calling.Go(func() {
		view := f.deps.House.Now()
		request := &housev1.ExecuteRequest{
			RequestId: requestPrefix + rand.Text(), Principal: house.LightingPrincipal,
			Channel: housev1.Channel_CHANNEL_ROUTINE, Assurance: housev1.Assurance_ASSURANCE_TOUCHED,
			Actions: slices.DeleteFunc(actions, func(action *housev1.Action) bool {
				return !house.Capability(view.Device(action.GetDevice()), house.Power).GetValue().GetOn()
			}),
		}
		if len(request.GetActions()) == 0 {
			return
		}
		request.Deadline = timestamppb.New(time.Now().Add(freshFor))
		response, err := f.deps.Execute(ctx, request)
		if err != nil && ctx.Err() == nil {
			slog.Warn("lamps could not follow the day", "error", err)
		}
		select {
		case f.answered <- response.GetOutcomes():
		case <-ctx.Done():
		}
	})
}

// review switches off again any lamp that someone switched off through Nova while its call was out.
// A call that never left is forgotten, so that the next beat makes it again.
func (f *Follower) review(ctx context.Context, outcomes []*housev1.Outcome) {
	var switchOffs []*housev1.Action
	for _, outcome := range outcomes {
		switch l := f.lamps[outcome.GetDevice()]; {
		case l == nil || outcome.GetCapability() == house.Power:
		case unsent(outcome):
			l.Asked = call{}
		default:
			if through, _ := f.requestsOf(ctx, outcome.GetDevice(), l, time.Now()); through.switchedOff {
				switchOffs = append(switchOffs, set(outcome.GetDevice(), house.Power, house.On(false)))
			}
		}
	}
	f.call(ctx, switchOffs)
}

// enrol finds each lamp's policy: that of the nearest zone from which a broad command would reach it.
func (f *Follower) enrol(compiled *config.Compiled, view *house.House) {
	if compiled == f.compiled && view.Layout == f.layout {
		return
	}
	f.compiled, f.layout, f.members = compiled, view.Layout, nil
	policies := map[string]*v1.LightingPolicy{}
	for _, zone := range compiled.Spec.Zones {
		policies[zone.Name] = zone.Spec.Lighting
	}
	lamps := map[string]*lamp{}
	for _, device := range view.Devices() {
		// A group is set through its members, and a lamp that never reports may well be off.
		if device.GetKind() != house.KindLight || len(device.GetMembers()) > 0 || device.GetAssumed() {
			continue
		}
		var policy *v1.LightingPolicy
		for zone := range view.Reaching(device.GetZone()) {
			policy = cmp.Or(policy, policies[zone])
		}
		if covers(policy, device) {
			f.members = append(f.members, member{device.GetId(), policy})
			lamps[device.GetId()] = cmp.Or(f.lamps[device.GetId()], &lamp{})
		}
	}
	f.lamps = lamps
}

func covers(policy *v1.LightingPolicy, device *housev1.Device) bool {
	has := func(capability string) bool { return house.Capability(device, capability) != nil }
	switch {
	case policy == nil || slices.Contains(policy.Except, device.GetId()):
		return false
	case device.GetAvailable() && (policy.Dimming == nil || !has(house.Brightness)) && (policy.White == nil || !has(house.ColorTemperature)):
		return false
	case len(policy.Only) > 0:
		return slices.Contains(policy.Only, device.GetId())
	default:
		return device.GetShown() && !device.GetExcluded()
	}
}

func describe(device *housev1.Device, l *lamp, t target) *routinev1.Lamp {
	described := &routinev1.Lamp{Device: device.GetId(), Name: device.GetName(), Zone: device.GetZone(), Yielded: l.Yielded}
	if t.ceiling < 100 {
		described.Brightness = t.ceiling
	}
	if whites := house.Capability(device, house.ColorTemperature); t.kelvin > 0 && whites.GetValue() != nil {
		described.ColorTemperature = min(max(t.kelvin, whites.GetMin()), whites.GetMax())
	}
	return described
}
