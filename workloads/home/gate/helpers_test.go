package gate_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/gate"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

func device(id, kind, zone string, capabilities ...*housev1.Capability) *housev1.Device {
	return &housev1.Device{Id: id, EntityId: id, Name: id, Kind: kind, Zone: zone, Available: true, Shown: true, Spoken: true, Capabilities: capabilities}
}

func toggle(name string, on bool) *housev1.Capability {
	return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(on)}
}

func percent(name string, value float64) *housev1.Capability {
	return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_RANGE, Value: house.Number(value), Max: 100, Step: 1, Tolerance: 2, Unit: "%"}
}

func guarded(capability *housev1.Capability, safe ...*housev1.Value) *housev1.Capability {
	capability.Sensitive, capability.SafeValues = true, safe
	return capability
}

func lamp(id, zone string) *housev1.Device {
	return device(id, house.KindLight, zone, toggle(house.Power, false), percent(house.Brightness, 50))
}

func with(d *housev1.Device, change func(*housev1.Device)) *housev1.Device {
	change(d)
	return d
}

func testHouse() *house.House {
	mark := &housev1.Capability{Name: house.Activate, Shape: housev1.Shape_SHAPE_COMMAND, Value: house.Text("never")}
	return house.New(
		[]*housev1.Zone{{Id: "upstairs"}, {Id: "hall", Parent: "upstairs"}, {Id: "nursery", Parent: "upstairs", Excluded: true}},
		[]*housev1.Device{
			lamp("lamp", "hall"),
			lamp("night-light", "nursery"),
			with(lamp("fish-tank", "hall"), func(d *housev1.Device) { d.Excluded = true }),
			with(lamp("dead", "hall"), func(d *housev1.Device) { d.Available = false }),
			with(lamp("private", ""), func(d *housev1.Device) { d.Spoken, d.Shown = false, false }),
			with(lamp("radio-lamp", ""), func(d *housev1.Device) { d.Assumed, d.Shown = true, false }),
			with(lamp("all-lamps", "hall"), func(d *housev1.Device) { d.Members = []string{"lamp", "night-light", "fish-tank"} }),
			device("freezer", house.KindSwitch, "hall", toggle(house.Power, false)),
			device("door", house.KindLock, "hall", guarded(toggle(house.Locked, true), house.On(true))),
			device("blind", house.KindCover, "hall", percent(house.Position, 0)),
			device("garage", house.KindCover, "", guarded(percent(house.Position, 10), house.Number(0))),
			with(device("covers", house.KindCover, "", percent(house.Position, 0)), func(d *housev1.Device) { d.Members = []string{"blind", "garage"} }),
			with(device("evening", house.KindScene, "", mark), func(d *housev1.Device) { d.Members = []string{"lamp", "dead"} }),
		}, &housev1.Link{Up: true})
}

// rig is a gate with a real journal, before a house whose devices obey unless told otherwise.
type rig struct {
	t       *testing.T
	house   latest.Value[*house.House]
	journal *faultyJournal
	gate    *gate.Gate
	// behave, when set, takes the place of obeying.
	behave func(context.Context, hass.Command) error

	mu   sync.Mutex
	sent []hass.Command
}

type faultyJournal struct {
	*journal.Journal
	full atomic.Bool
}

func (j *faultyJournal) Write(ctx context.Context, entry journal.Entry) error {
	if j.full.Load() {
		return errors.New("database or disk is full")
	}
	return j.Journal.Write(ctx, entry)
}

func newRig(t *testing.T) *rig {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	// No test cuts the power.
	if _, err := db.ExecContext(t.Context(), "PRAGMA synchronous = OFF"); err != nil {
		t.Fatal(err)
	}
	entries, err := journal.Open(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, journal: &faultyJournal{Journal: entries}}
	r.house.Set(testHouse())
	r.restart()
	// Calls that outlive their verdicts end with the window.
	t.Cleanup(func() { time.Sleep(time.Minute) })
	return r
}

func (r *rig) restart() { r.gate = gate.New(&r.house, r, r.journal) }

func (r *rig) Send(ctx context.Context, commands []hass.Command) []error {
	errs := make([]error, len(commands))
	for i, command := range commands {
		r.mu.Lock()
		r.sent = append(r.sent, command)
		r.mu.Unlock()
		if r.behave != nil {
			errs[i] = r.behave(ctx, command)
		} else {
			r.obey(command)
		}
	}
	return errs
}

func (r *rig) obey(command hass.Command) {
	r.change(command.EntityID, func(d *housev1.Device) {
		d.Moving = false
		if house.Capability(d, command.Capability).Value = command.Value; command.Value == nil {
			house.Capability(d, command.Capability).Value = house.Text(time.Now().String())
		}
	})
}

func (r *rig) change(id string, change func(*housev1.Device)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.house.Now()
	r.house.Set(now.Updated([]*housev1.Device{with(proto.CloneOf(now.Device(id)), change)}, now.Link()))
}

func (r *rig) wantSent(want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	var got []string
	for _, command := range r.sent {
		got = append(got, command.EntityID)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("sent to %v, want %v", got, want)
	}
}

func set(id, capability string, value *housev1.Value) *housev1.Action {
	return &housev1.Action{Target: &housev1.Action_Device{Device: id}, Capability: capability, Value: value}
}

func switchOn(zone, kind string) *housev1.Action {
	return &housev1.Action{Target: &housev1.Action_Scope{Scope: &housev1.Scope{Zone: zone, Kind: kind}}, Capability: house.Power, Value: house.On(true)}
}

func heard(id string, actions ...*housev1.Action) *housev1.ExecuteRequest {
	return &housev1.ExecuteRequest{RequestId: id, Actions: actions, Assurance: housev1.Assurance_ASSURANCE_HEARD}
}

func tapped(id string, actions ...*housev1.Action) *housev1.ExecuteRequest {
	return &housev1.ExecuteRequest{RequestId: id, Actions: actions, Assurance: housev1.Assurance_ASSURANCE_TAPPED}
}

func touched(id string, actions ...*housev1.Action) *housev1.ExecuteRequest {
	return &housev1.ExecuteRequest{RequestId: id, Actions: actions, Assurance: housev1.Assurance_ASSURANCE_TOUCHED}
}

// execute checks the outcomes, each given as "device VERDICT".
func (r *rig) execute(request *housev1.ExecuteRequest, want ...string) *housev1.ExecuteResponse {
	r.t.Helper()
	response, err := r.gate.Execute(r.t.Context(), request)
	var got []string
	for _, outcome := range response.GetOutcomes() {
		got = append(got, fmt.Sprint(outcome.GetDevice(), " ", outcome.GetVerdict().String()[len("VERDICT_"):]))
	}
	if err != nil || !slices.Equal(got, want) {
		r.t.Errorf("got %v (%v), want %v", got, err, want)
	}
	return response
}
