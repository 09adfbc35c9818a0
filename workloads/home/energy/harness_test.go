package energy_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
	"time"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/energy"
	"nova.home.arpa/nova/workloads/home/store"
)

// home is the real service and database, with a clock and readings that the test sets.
type home struct {
	*energy.Service
	t        *testing.T
	db       *sql.DB
	compiled *config.Compiled
	now      time.Time
	devices  []*housev1.Device
	away     bool
}

func object(kind, name, spec string) string {
	return "---\napiVersion: nova.home.arpa/v1\nkind: " + kind + "\nmetadata: {name: " + name + "}\nspec: " + spec + "\n"
}

func household(zone, settings string) string {
	return object("Household", "home", "{timeZone: "+zone+", energy: {"+settings+"}}")
}

func tariffOf(prices string) string { return object("Tariff", "ours", "{"+prices+"}") }

func newHome(t *testing.T, start string, manifests ...string) *home {
	t.Helper()
	db := must(store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db")))
	t.Cleanup(func() { db.Close() })
	must(db.ExecContext(t.Context(), "PRAGMA synchronous = OFF"))
	h := &home{t: t, db: db}
	h.declare(manifests...)
	h.now = h.local(start)
	h.restart()
	return h
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (h *home) declare(manifests ...string) {
	h.t.Helper()
	var reader manifest.Reader
	reader.Read("test.yaml", strings.NewReader(strings.Join(manifests, "")))
	set, problems := reader.Finish()
	if len(problems) > 0 {
		h.t.Fatal(manifest.Describe(problems[0]))
	}
	h.compiled = config.Compile(config.Read(&resourcesv1.WatchResponse{Objects: set.Objects()}), nil, config.Learned{Currency: "GBP"})
}

// restart forgets all that was not committed, as kill -9 does.
func (h *home) restart() {
	h.Service = must(energy.New(h.t.Context(), h.db, energy.Deps{
		House:    func() *house.House { return house.New(nil, h.devices, &housev1.Link{Up: !h.away}) },
		Compiled: func() *config.Compiled { return h.compiled },
		Now:      func() time.Time { return h.now },
	}))
}

func (h *home) local(at string) time.Time {
	return must(time.ParseInLocation("2006-01-02 15:04", at, h.compiled.Location))
}

func (h *home) device(id string) *housev1.Device {
	for _, device := range h.devices {
		if device.GetId() == id {
			return device
		}
	}
	kind, name, _ := strings.Cut(id, ".")
	h.devices = append(h.devices, &housev1.Device{Id: id, EntityId: strings.ReplaceAll(id, "-", "_"), Name: name, Kind: kind, Shown: true, Available: true})
	return h.devices[len(h.devices)-1]
}

func (h *home) set(id string, value float64, unit string) *housev1.Device {
	sensor := h.device(id)
	sensor.Available, sensor.Capabilities = true, []*housev1.Capability{{Name: house.Reading, Value: house.Number(value), Unit: unit}}
	return sensor
}

// live samples now and then at each step, up to a local time. Before each sample it calls what is given.
func (h *home) live(until string, step time.Duration, before ...func()) {
	h.t.Helper()
	for end := h.local(until); ; h.now = h.now.Add(step) {
		for _, change := range before {
			change()
		}
		if err := h.Sample(h.t.Context()); err != nil {
			h.t.Fatal(err)
		}
		if !h.now.Before(end) {
			return
		}
	}
}

func (h *home) summary() *energyv1.GetSummaryResponse { return must(h.GetSummary(h.t.Context(), nil)) }

func (h *home) history(span energyv1.Span, date string) *energyv1.GetHistoryResponse {
	return must(h.GetHistory(h.t.Context(), &energyv1.GetHistoryRequest{Span: span, Date: date}))
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
