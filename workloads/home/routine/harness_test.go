package routine_test

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/gate"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/routine"
	"nova.home.arpa/nova/workloads/home/routine/lighting"
	"nova.home.arpa/nova/workloads/home/state"
	"nova.home.arpa/nova/workloads/home/store"
)

type place struct {
	zone                string
	latitude, longitude float64
}

var (
	london  = place{"Europe/London", 51.48, -0.01}
	newYork = place{"America/New_York", 40.71, -74.01}
	sydney  = place{"Australia/Sydney", -33.87, 151.21}
)

// household runs routines and lighting with the real manifests, state, gate and journal on a real
// database file, and outlives their restarts. Only Home Assistant and the loudspeakers are stood in for.
type household struct {
	*routine.Service
	t         *testing.T
	dir       string
	restored  time.Time
	place     place
	location  *time.Location
	manifests *resourcesv1.WatchResponse
	db        *sql.DB
	link      *state.Link
	gate      *gate.Gate
	stop      func()

	lock    sync.Mutex
	devices map[string]*housev1.Device
	// levels is each lamp's brightness and white, which it keeps while it is off.
	levels map[string][2]float64
	sent   []string
	said   []string
	saidAt []time.Time
	// onSend may delay a command on its way.
	onSend func(command string)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inHousehold starts at a local time such as "2027-01-04 12:00".
func inHousehold(t *testing.T, where place, start, manifests string, test func(*testing.T, *household)) {
	synctest.Test(t, func(t *testing.T) {
		h := &household{t: t, dir: t.TempDir(), place: where, location: must(time.LoadLocation(where.zone))}
		h.furnish()
		time.Sleep(time.Until(h.at(start)))
		h.manifests = h.read(manifests)
		h.boot(true)
		defer func() { h.stop() }()
		test(t, h)
	})
}

func (h *household) furnish() {
	toggle := func(name string, on bool) *housev1.Capability {
		return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(on)}
	}
	reading := func(value *housev1.Value, unit string) *housev1.Capability {
		return &housev1.Capability{Name: house.Reading, Shape: housev1.Shape_SHAPE_READING, Value: value, Unit: unit}
	}
	h.devices, h.levels = map[string]*housev1.Device{}, map[string][2]float64{}
	add := func(id, name, zone, class string, capabilities ...*housev1.Capability) {
		kind, _, _ := strings.Cut(strings.ReplaceAll(id, "-", "_"), ".")
		h.devices[id] = &housev1.Device{
			Id: id, EntityId: id, Name: name, Zone: zone, Kind: kind, Class: class, Available: true, Shown: true, Spoken: kind != "switch", Capabilities: capabilities,
		}
	}
	for id, zone := range map[string]string{"sofa": "lounge", "shelf": "lounge", "desk": "study", "cot": "nursery"} {
		add("light."+id, house.Label(id), zone, "", toggle(house.Power, false),
			&housev1.Capability{Name: house.Brightness, Shape: housev1.Shape_SHAPE_RANGE, Unit: "%", Max: 100, Step: 1, Tolerance: 2, Value: house.Number(0)},
			&housev1.Capability{Name: house.ColorTemperature, Shape: housev1.Shape_SHAPE_RANGE, Unit: "K", Min: 2200, Max: 6500, Step: 100, Tolerance: 50})
		h.levels["light."+id] = [2]float64{100, 3000}
	}
	bolt := toggle(house.Locked, false)
	bolt.Sensitive, bolt.SafeValues = true, []*housev1.Value{house.On(true)}
	add("lock.door", "Door", "lounge", "", bolt)
	add("switch.pump", "Pump", "study", "", toggle(house.Power, false))
	add("button.bell", "Bell", "study", "", &housev1.Capability{Name: house.Press, Shape: housev1.Shape_SHAPE_COMMAND, Value: house.Text("never")})
	add("binary-sensor.window", "Window", "study", "window", reading(house.On(false), ""))
	add("sensor.warmth", "Thermometer", "study", "temperature", reading(house.Number(20), "°C"))
}

// load takes documents that begin with a line such as "Routine wake", and go on with the spec.
func load(dir, manifests string) (manifest.Set, []*resourcesv1.Problem) {
	var file strings.Builder
	for line := range strings.Lines(strings.TrimSpace(manifests) + "\n") {
		if kind, name, _ := strings.Cut(strings.TrimSpace(line), " "); slices.Contains([]string{"Routine", "Zone", "Device", "Person"}, kind) {
			line = fmt.Sprintf("---\napiVersion: nova.home.arpa/v1\nkind: %s\nmetadata: {name: %s}\nspec:\n", kind, name)
		}
		file.WriteString(line)
	}
	path := filepath.Join(dir, "home.yaml")
	must(0, os.WriteFile(path, []byte(file.String()), 0o600))
	return manifest.Load(path)
}

func (h *household) read(manifests string) *resourcesv1.WatchResponse {
	set, problems := load(h.dir, manifests)
	if len(problems) > 0 {
		h.t.Fatal(problems)
	}
	read := &resourcesv1.WatchResponse{}
	for _, entry := range set.Entries {
		read.Objects = append(read.Objects, entry.Object)
	}
	return read
}

func (h *household) configure(manifests string) {
	h.manifests = h.read(manifests)
	h.link.State.Configure(h.manifests)
	synctest.Wait()
}

func (h *household) boot(linked bool) {
	ctx, cancel := context.WithCancel(h.t.Context())
	db := must(store.Open(ctx, filepath.Join(h.dir, "nova.db")))
	must(db.ExecContext(ctx, "PRAGMA synchronous = OFF")) // No test cuts the power.
	entries := must(journal.Open(ctx, db))
	live := state.New(config.Learned{TimeZone: h.place.zone, Latitude: h.place.latitude, Longitude: h.place.longitude})
	h.db, h.link, h.gate = db, &state.Link{State: live}, gate.New(&live.House, h, entries)
	lamps := must(lighting.New(ctx, db, lighting.Deps{House: &live.House, Compiled: &live.Compiled, Execute: h.gate.Execute, Journal: entries}))
	publish := h.link.Own("routine", func(ctx context.Context, action *housev1.Action) error {
		return h.Handle(ctx, gate.RequestOf(ctx), action)
	})
	h.Service = must(routine.New(ctx, db, routine.Deps{
		House: &live.House, Compiled: &live.Compiled, Execute: h.gate.Execute, Publish: publish, Lamps: lamps.Lamps, Restored: h.restored,
		Announce: func(_ context.Context, r *announcementv1.AnnounceRequest) (*announcementv1.AnnounceResponse, error) {
			h.say(r.GetZone() + ": " + r.GetText())
			return &announcementv1.AnnounceResponse{}, nil
		},
		AddMood: func(_ context.Context, r *presencev1.AddMoodRequest) (*presencev1.AddMoodResponse, error) {
			h.say(fmt.Sprintf("%s: (%s for %s)", r.GetZone(), r.GetMood(), r.GetDuration().AsDuration()))
			return &presencev1.AddMoodResponse{}, nil
		},
	}))
	live.Configure(h.manifests)
	if linked {
		h.connect()
	}
	var loops sync.WaitGroup
	for _, loop := range []func(context.Context) error{h.gate.Run, h.Run, lamps.Run} {
		loops.Go(func() { _ = loop(ctx) })
	}
	h.stop = func() {
		cancel()
		loops.Wait()
		_ = db.Close()
	}
	synctest.Wait()
}

func (h *household) connect() {
	h.lock.Lock()
	defer h.lock.Unlock()
	inventory := hass.Inventory{TimeZone: h.place.zone, Latitude: h.place.latitude, Longitude: h.place.longitude, Zones: []*housev1.Zone{
		{Id: "floor", Name: "Floor"}, {Id: "lounge", Name: "Lounge", Parent: "floor"}, {Id: "study", Name: "Study", Parent: "floor"}, {Id: "nursery", Name: "Nursery", Parent: "floor"},
	}}
	for _, device := range h.devices {
		inventory.Devices = append(inventory.Devices, hass.Imported{Device: device})
	}
	slices.SortFunc(inventory.Devices, func(a, b hass.Imported) int { return strings.Compare(a.Device.GetId(), b.Device.GetId()) })
	h.link.State.Imported(inventory)
}

// crash stores nothing more from this instant, and starts again at a later local time.
func (h *household) crash(until string) {
	must(0, h.db.Close())
	h.stop()
	h.until(until)
	h.boot(true)
}

func (h *household) say(words string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.said, h.saidAt = append(h.said, words), append(h.saidAt, time.Now().In(h.location))
}

// Send stands in for Home Assistant.
func (h *household) Send(ctx context.Context, commands []hass.Command) []error {
	if strings.HasPrefix(commands[0].EntityID, house.OwnPrefix) {
		return h.link.Send(ctx, commands)
	}
	for _, command := range commands {
		words := strings.TrimSpace(fmt.Sprint(command.EntityID, " ", command.Capability, " ", house.Format(command.Value)))
		h.lock.Lock()
		h.sent = append(h.sent, words)
		onSend := h.onSend
		h.lock.Unlock()
		if onSend != nil {
			onSend(words)
		}
		h.alter(command.EntityID, command.Capability, command.Value, housev1.Cause_CAUSE_USER)
	}
	return make([]error, len(commands))
}

func (h *household) intercept(onSend func(command string)) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.onSend = onSend
}

// alter changes a device as the real one would: setting a lamp's level switches it on. The
// capability "available" takes it out of reach, or brings it back.
func (h *household) alter(id, capability string, value *housev1.Value, cause housev1.Cause) {
	h.lock.Lock()
	defer h.lock.Unlock()
	device := proto.CloneOf(h.devices[id])
	device.Cause = cause
	levels, isLamp := h.levels[id]
	switch all := device.GetCapabilities(); {
	case capability == "available":
		device.Available = value.GetOn()
	case capability == house.Press:
		all[0].Value = house.Text(rand.Text())
	case isLamp:
		if at := slices.Index([]string{house.Brightness, house.ColorTemperature}, capability); at >= 0 {
			levels[at] = value.GetNumber()
		}
		h.levels[id] = levels
		all[0].Value, all[1].Value, all[2].Value = house.On(true), house.Number(levels[0]), house.Number(levels[1])
		if capability == house.Power && !value.GetOn() {
			all[0].Value, all[1].Value, all[2].Value = value, house.Number(0), nil
		}
	default:
		house.Capability(device, capability).Value = value
	}
	h.devices[id] = device
	if !device.GetAvailable() {
		device = proto.CloneOf(device)
		for _, c := range device.GetCapabilities() {
			c.Value = nil
		}
	}
	h.link.State.Changed([]*housev1.Device{device})
}

// byHand changes a device at the device itself.
func (h *household) byHand(id, capability string, value *housev1.Value) {
	h.alter(id, capability, value, housev1.Cause_CAUSE_UNSPECIFIED)
	synctest.Wait()
}

func (h *household) execute(channel housev1.Channel, assurance housev1.Assurance, id, capability string, value *housev1.Value) *housev1.Outcome {
	return must(h.gate.Execute(h.t.Context(), &housev1.ExecuteRequest{
		RequestId: rand.Text(), Principal: "sam", Channel: channel, Assurance: assurance, Zone: "study",
		Actions: []*housev1.Action{{Target: &housev1.Action_Device{Device: id}, Capability: capability, Value: value}},
	})).GetOutcomes()[0]
}

// speak asks through the gate, from the study.
func (h *household) speak(id, capability string, value *housev1.Value) *housev1.Outcome {
	defer synctest.Wait()
	return h.execute(housev1.Channel_CHANNEL_VOICE, housev1.Assurance_ASSURANCE_HEARD, id, capability, value)
}

func (h *household) from(role pki.Role) context.Context {
	certificate := &x509.Certificate{URIs: []*url.URL{{Scheme: "nova", Host: "home", Path: "/" + string(role)}}}
	return peer.NewContext(h.t.Context(), &peer.Peer{AuthInfo: credentials.TLSInfo{State: tls.ConnectionState{VerifiedChains: [][]*x509.Certificate{{certificate}}}}})
}

func (h *household) as(person string, role accessv1.Role) context.Context {
	told, _ := metadata.FromOutgoingContext(rpc.ForVisitor(h.t.Context(), &accessv1.Visitor{Person: person, Rights: role.Rights()}))
	return metadata.NewIncomingContext(h.from(pki.Dashboard), told)
}

func (h *household) start(name string) {
	must(h.RunRoutine(h.from(pki.CLI), &routinev1.RunRoutineRequest{Name: name}))
	synctest.Wait()
}

func (h *household) list() *routinev1.ListRoutinesResponse {
	return must(h.ListRoutines(h.t.Context(), &routinev1.ListRoutinesRequest{}))
}

// wantRun compares a routine's newest run, written as "FAILED done failed skipped: reason".
func (h *household) wantRun(name, want string) {
	h.t.Helper()
	var got string
	for _, run := range must(h.ListRuns(h.t.Context(), &routinev1.ListRunsRequest{Routine: name, PageSize: 1})).GetRuns() {
		got = strings.TrimPrefix(run.GetState().String(), "RUN_STATE_")
		for _, step := range run.GetSteps() {
			got += " " + strings.ToLower(strings.TrimPrefix(step.GetState().String(), "STEP_STATE_"))
		}
		got = strings.TrimSuffix(got+": "+run.GetReason(), ": ")
	}
	if got != want {
		h.t.Errorf("the run of %s is %q, want %q", name, got, want)
	}
}

// take empties a record.
func (h *household) take(record *[]string) (taken []string) {
	synctest.Wait()
	h.lock.Lock()
	defer h.lock.Unlock()
	taken, *record = *record, nil
	return taken
}

func (h *household) wantSent(want ...string) { h.t.Helper(); wantAll(h.t, h.take(&h.sent), want...) }
func (h *household) wantSaid(want ...string) { h.t.Helper(); wantAll(h.t, h.take(&h.said), want...) }

func wantAll(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// at reads a local time, which is today's if it has no date.
func (h *household) at(local string) time.Time {
	if !strings.Contains(local, " ") {
		local = time.Now().In(h.location).Format("2006-01-02 ") + local
	}
	return must(time.ParseInLocation("2006-01-02 15:04", local, h.location))
}

func (h *household) until(local string) { h.pass(time.Until(h.at(local))) }

func (h *household) pass(length time.Duration) {
	time.Sleep(length)
	synctest.Wait()
}
