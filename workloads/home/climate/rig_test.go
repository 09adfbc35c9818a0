package climate_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/climate"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/gate"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/state"
)

const (
	sensor, unit, heater   = "sensor.study", "climate.study", "switch.study"
	floorSensor, floorUnit = "sensor.upstairs", "climate.upstairs"
	thermostat             = "thermostat.study"
	withHeater             = `study {"climate":{"sensor":"sensor.study","heaters":["switch.study"]}}`
	withUnit               = `study {"climate":{"sensor":"sensor.study","airConditioners":["climate.study"]}}`
	withBoth               = `study {"climate":{"sensor":"sensor.study","airConditioners":["climate.study"],"heaters":["switch.study"]}}`
	floorWithUnit          = `upstairs {"climate":{"sensor":"sensor.upstairs","airConditioners":["climate.upstairs"]}}`
	moment                 = 10 * time.Second
)

// rig is the real configuration, state, gate, journal and service. Only Home Assistant is stood in for.
type rig struct {
	t     *testing.T
	db    *sql.DB
	scale string
	zones []string
	// deliver is what becomes of a command. By default the device obeys, and reports after a while.
	deliver func(hass.Command)

	state   *state.State
	link    *state.Link
	gate    *gate.Gate
	service *climate.Service
	halt    func()

	mu       sync.Mutex
	up       bool
	devices  map[string]*housev1.Device
	reported map[string]time.Time
	// mute thermometers do not repeat their values.
	mute bool
	sent []string
}

// bubble runs a test on a simulated clock.
func bubble(t *testing.T, scale string, test func(*rig), zones ...string) {
	synctest.Test(t, func(t *testing.T) {
		db, err := sql.Open("sqlite", ":memory:")
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		db.SetMaxOpenConns(1)
		r := &rig{t: t, db: db, scale: scale, zones: zones, devices: map[string]*housev1.Device{}, reported: map[string]time.Time{}}
		r.deliver = func(command hass.Command) { time.AfterFunc(6*time.Second, func() { r.obey(command) }) }
		r.furnish()
		r.start()
		defer time.Sleep(time.Hour)
		defer r.stop()
		test(r)
	})
}

// degrees brings Celsius into the household's unit.
func (r *rig) degrees(celsius float64) float64 {
	return config.Climate{Unit: r.scale}.Convert(celsius, "°C")
}

func (r *rig) furnish() {
	add := func(id, name string, capabilities ...*housev1.Capability) {
		kind, zone, _ := strings.Cut(id, ".")
		r.devices[id] = &housev1.Device{
			Id: id, EntityId: id, Name: name, Kind: kind, Zone: zone, Available: true, Shown: true, Spoken: true,
			Capabilities: capabilities, ChangedAt: timestamppb.Now(),
		}
	}
	reading := func(name string) *housev1.Capability {
		return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_READING, Unit: r.scale, Value: house.Number(r.degrees(21))}
	}
	for _, id := range []string{sensor, floorSensor} {
		add(id, "Thermometer", reading(house.Reading))
	}
	for _, id := range []string{unit, floorUnit} {
		add(id, "Air Conditioner", reading(house.Temperature),
			&housev1.Capability{Name: house.Mode, Shape: housev1.Shape_SHAPE_CHOICE, Choices: []string{"off", "heat", "cool", "dry"}, Value: house.Text("off")},
			&housev1.Capability{
				Name: house.TargetTemperature, Shape: housev1.Shape_SHAPE_RANGE, Unit: r.scale, Value: house.Number(r.degrees(20)),
				Min: r.degrees(16), Max: r.degrees(30), Step: 0.5, Tolerance: 0.25,
			})
	}
	add(heater, "Panel Heater", &housev1.Capability{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(false)})
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// start keeps nothing of an earlier run but the database.
func (r *rig) start() {
	entries, err := journal.Open(r.t.Context(), r.db)
	r.must(err)
	r.mu.Lock()
	r.state = state.New(config.Learned{TemperatureUnit: r.scale})
	r.link = &state.Link{State: r.state}
	r.mu.Unlock()
	r.gate = gate.New(&r.state.House, r, entries)
	r.service, err = climate.New(r.t.Context(), r.db, climate.Deps{
		House: &r.state.House, Compiled: &r.state.Compiled, Execute: r.gate.Execute, Silence: r.silence,
		Publish: r.link.Own("climate", func(ctx context.Context, action *housev1.Action) error { return r.service.Handle(ctx, action) }),
	})
	r.must(err)
	r.gate.Witnesses = append(r.gate.Witnesses, r.service.Witness)
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = r.service.Run(ctx) })
	r.halt = func() {
		cancel()
		running.Wait()
	}
	r.declare(r.zones...)
	r.connect()
}

func (r *rig) stop() { r.halt() }

// declare takes Zones as "name {spec as JSON}".
func (r *rig) declare(zones ...string) {
	r.zones = zones
	resources := &resourcesv1.WatchResponse{}
	for _, zone := range zones {
		name, spec, _ := strings.Cut(zone, " ")
		resources.Objects = append(resources.Objects, &resourcesv1.Object{Kind: "Zone", Name: name, Json: fmt.Appendf(nil, `{"spec":%s}`, spec)})
	}
	r.state.Configure(resources)
	synctest.Wait()
}

func (r *rig) connect() {
	r.mu.Lock()
	inventory := hass.Inventory{
		TimeZone: "America/New_York", TemperatureUnit: r.scale,
		Zones: []*housev1.Zone{{Id: "study", Name: "Study", Parent: "upstairs"}, {Id: "upstairs", Name: "Upstairs"}},
	}
	for _, device := range r.devices {
		inventory.Devices = append(inventory.Devices, hass.Imported{Device: device})
	}
	r.up = true
	r.state.Imported(inventory)
	r.mu.Unlock()
	synctest.Wait()
}

func (r *rig) disconnect() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.up = false
	r.state.Lost(errors.New("it is restarting"))
}

func (r *rig) silence(_ context.Context, id string) (time.Duration, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.mute {
		return time.Since(r.reported[id]), nil
	}
	return 0, nil
}

func (r *rig) Send(ctx context.Context, commands []hass.Command) []error {
	errs := make([]error, len(commands))
	for i, command := range commands {
		if strings.HasPrefix(command.EntityID, house.OwnPrefix) {
			errs[i] = r.link.Send(ctx, commands[i:i+1])[0]
			continue
		}
		r.mu.Lock()
		r.sent = append(r.sent, command.EntityID+" "+house.Format(command.Value))
		deliver := r.deliver
		r.mu.Unlock()
		deliver(command)
	}
	return errs
}

func (r *rig) delivering(deliver func(hass.Command)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deliver = deliver
}

// lose drops the next commands.
func (r *rig) lose(count int) {
	usual := r.deliver
	r.delivering(func(hass.Command) {
		if count--; count == 0 {
			r.delivering(usual)
		}
	})
}

func (r *rig) obey(command hass.Command) {
	r.report(command.EntityID, command.Capability, command.Value)
}

func (r *rig) report(id, capability string, value *housev1.Value) {
	r.change(id, func(device *housev1.Device) { house.Capability(device, capability).Value = value })
}

func (r *rig) change(id string, change func(*housev1.Device)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	device := proto.CloneOf(r.devices[id])
	change(device)
	if r.reported[id] = time.Now(); proto.Equal(device, r.devices[id]) {
		return
	}
	device.ChangedAt = timestamppb.Now()
	if r.devices[id] = device; r.up {
		r.state.Changed([]*housev1.Device{device})
	}
}

func (r *rig) reachable(id string, reachable bool) {
	r.change(id, func(device *housev1.Device) { device.Available = reachable })
}

// room sets the study's reading, and lets its consequences play out.
func (r *rig) room(celsius float64) {
	r.report(sensor, house.Reading, house.Number(r.degrees(celsius)))
	r.wait(moment)
}

func (r *rig) wait(length time.Duration) {
	time.Sleep(length)
	synctest.Wait()
}

func (r *rig) execute(channel housev1.Channel, actions ...*housev1.Action) []*housev1.Outcome {
	r.t.Helper()
	response, err := r.gate.Execute(r.t.Context(), &housev1.ExecuteRequest{
		RequestId: rand.Text(), Channel: channel, Assurance: housev1.Assurance_ASSURANCE_HEARD, Actions: actions,
	})
	r.must(err)
	return response.GetOutcomes()
}

func action(id, capability string, value *housev1.Value) *housev1.Action {
	return &housev1.Action{Target: &housev1.Action_Device{Device: id}, Capability: capability, Value: value}
}

// say is a person's request through the gate, which must be taken.
func (r *rig) say(id, capability string, value *housev1.Value) {
	r.t.Helper()
	outcome := r.execute(housev1.Channel_CHANNEL_VOICE, action(id, capability, value))[0]
	if outcome.GetVerdict() != housev1.Verdict_VERDICT_VERIFIED && outcome.GetVerdict() != housev1.Verdict_VERDICT_ALREADY {
		r.t.Fatalf("setting %s of %s: got %v", capability, id, outcome)
	}
}

func (r *rig) target(degrees float64) {
	r.t.Helper()
	r.say(thermostat, house.TargetTemperature, house.Number(degrees))
}

func (r *rig) offIn(delay time.Duration) {
	r.t.Helper()
	_, err := r.service.SetOffTimer(r.t.Context(), &climatev1.SetOffTimerRequest{Zone: "study", Delay: durationpb.New(delay)})
	r.must(err)
}

func (r *rig) study() *climatev1.Thermostat {
	listed, err := r.service.ListThermostats(r.t.Context(), nil)
	r.must(err)
	return listed.GetThermostats()[0]
}

func (r *rig) wantState(state, reason string) *climatev1.Thermostat {
	r.t.Helper()
	got := r.study()
	if got.GetState().String() != "STATE_"+state || got.GetReason() != reason {
		r.t.Fatalf("got %v, want %s because %q", got, state, reason)
	}
	return got
}

// wantSent checks the commands since it was last called.
func (r *rig) wantSent(want ...string) {
	r.t.Helper()
	r.mu.Lock()
	got := r.sent
	r.sent = nil
	r.mu.Unlock()
	if !slices.Equal(got, want) {
		r.t.Fatalf("sent %q, want %q", got, want)
	}
}

// wantMode checks what a device really is in: "on" or "off" for the heater.
func (r *rig) wantMode(id, want string) {
	r.t.Helper()
	r.mu.Lock()
	device := r.devices[id]
	r.mu.Unlock()
	capability := house.Capability(device, house.Mode)
	if capability == nil {
		capability = house.Capability(device, house.Power)
	}
	if got := house.Format(capability.GetValue()); got != want {
		r.t.Fatalf("%s is %s, want %s", id, got, want)
	}
}

// heating has the study at 19 °C, on its way to 21.
func (r *rig) heating() {
	r.t.Helper()
	r.room(19)
	r.target(21)
	r.wait(2 * time.Minute)
	r.wantState("HEATING", "")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sent = nil
}
