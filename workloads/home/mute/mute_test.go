package mute_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/mute"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	forGood = 0
	// What turn is told, as zones, satellites and panels.
	nothing = "[] [] []"
	kitchen = "[kitchen] [shelf] [fridge]"
)

type home struct {
	*mute.Service
	t      *testing.T
	db     *sql.DB
	deps   mute.Deps
	report latest.Value[*presencev1.ReportRequest]
	stop   func()
}

func atHome(t *testing.T, test func(*testing.T, *home)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))
		must(t, err)
		defer db.Close()
		h := &home{t: t, db: db, stop: func() {}}
		h.deps = mute.Deps{House: &latest.Value[*house.House]{}, Compiled: &latest.Value[*config.Compiled]{}, Report: h.report.Get}
		h.deps.House.Set(house.New([]*housev1.Zone{
			{Id: "down", Name: "Downstairs"}, {Id: "kitchen", Parent: "down"}, {Id: "hall", Parent: "down"}, {Id: "study"},
		}, nil, nil))
		h.putShelfIn("kitchen")
		h.restart()
		defer func() { h.stop() }()
		test(t, h)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (h *home) putShelfIn(zone string) {
	h.deps.Compiled.Set(&config.Compiled{Spec: &config.Spec{
		Satellites: []v1.Satellite{
			{ObjectMeta: metav1.ObjectMeta{Name: "shelf"}, Spec: v1.SatelliteSpec{Zone: zone}},
			{ObjectMeta: metav1.ObjectMeta{Name: "puck"}, Spec: v1.SatelliteSpec{Zone: "hall", ESPHome: &v1.ESPHomeSatellite{Address: "puck"}}},
		},
		Panels: []v1.Panel{{ObjectMeta: metav1.ObjectMeta{Name: "fridge"}, Spec: v1.PanelSpec{Zone: "kitchen"}}},
	}})
	synctest.Wait()
}

func (h *home) restart() {
	h.stop()
	service, err := mute.New(h.t.Context(), h.db, h.deps)
	must(h.t, err)
	ctx, cancel := context.WithCancel(h.t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = service.Run(ctx) })
	h.Service, h.stop = service, func() {
		cancel()
		running.Wait()
	}
}

func length(d time.Duration) *durationpb.Duration {
	if d == forGood {
		return nil
	}
	return durationpb.New(d)
}

func (h *home) tryMute(zone string, d time.Duration) (*mutev1.Mute, error) {
	response, err := h.Mute(h.t.Context(), &mutev1.MuteRequest{Zone: zone, Duration: length(d)})
	return response.GetMute(), err
}

func (h *home) mute(zone string, d time.Duration) *mutev1.Mute {
	h.t.Helper()
	m, err := h.tryMute(zone, d)
	must(h.t, err)
	return m
}

func (h *home) unmute(zone string, after time.Duration) error {
	_, err := h.Unmute(h.t.Context(), &mutev1.UnmuteRequest{Zone: zone, After: length(after)})
	return err
}

func (h *home) after(wait time.Duration, want string) {
	h.t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	muted, _ := h.Muted(h.deps.Compiled.Now())
	if got := fmt.Sprint(muted.GetZones(), muted.GetSatellites(), muted.GetPanels()); got != want {
		h.t.Fatalf("turn is told %s, want %s", got, want)
	}
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if !strings.Contains(status.Convert(err).Message(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestATimedMuteOutlastsARestartAndTurnIsWokenAtItsEnd(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.mute("downstairs", time.Hour)
		time.Sleep(90 * time.Second)
		h.restart()
		h.after(time.Hour-91*time.Second, "[down hall kitchen] [puck shelf] [fridge]")
		_, changed := h.Muted(h.deps.Compiled.Now())
		h.after(time.Second, nothing)
		select {
		case <-changed:
		default:
			t.Error("nothing told turn that the mute was over")
		}
	})
}

func TestMutingNeverShortensAndUnmutingNeverLengthens(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.mute("kitchen", time.Minute)
		h.mute("kitchen", time.Hour)
		if left := time.Until(h.mute("kitchen", time.Second).GetUntil().AsTime()); left != time.Hour {
			t.Errorf("a shorter mute left %v of an hour", left)
		}
		h.mute("kitchen", forGood)
		h.mute("kitchen", time.Second)
		h.after(2*time.Hour, kitchen)
		must(t, h.unmute("kitchen", time.Minute))
		must(t, h.unmute("kitchen", time.Hour))
		h.restart()
		h.after(59*time.Second, kitchen)
		h.after(time.Second, nothing)
	})
}

func TestEachMuteEndsByItself(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.mute("kitchen", forGood)
		h.mute("", time.Hour)
		h.after(0, "[ down hall kitchen study] [puck shelf] [fridge]")
		wantRefusal(t, h.unmute("study", 0), "part of the whole house")
		must(t, h.unmute("", 0))
		h.after(0, kitchen)
		must(t, h.unmute("kitchen", 0))
		h.restart()
		h.after(0, nothing)
	})
}

func TestNoEditOfTheManifestsUnmutes(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.putShelfIn("study")
		h.mute("kitchen", forGood)
		h.after(0, "[kitchen] [] [fridge]")
		h.putShelfIn("kitchen")
		h.deps.House.Set(house.New([]*housev1.Zone{{Id: "study"}}, nil, nil))
		h.putShelfIn("study")
		h.restart()
		h.after(time.Hour, kitchen)
		must(t, h.unmute("kitchen", 0))
		h.after(0, nothing)
	})
}

func TestAMuteIsAnsweredAsFarAsItIsConfirmed(t *testing.T) {
	const ignored, closed = presencev1.Muting_MUTING_IGNORED, presencev1.Muting_MUTING_CLOSED
	shelf := func(muting presencev1.Muting) *presencev1.Source {
		return &presencev1.Source{Satellite: "shelf", Muting: muting}
	}
	puck := &presencev1.Source{Satellite: "puck", Muting: ignored}
	page := &presencev1.Source{Zone: "study", Panel: "fridge", Muting: ignored, Microphone: presencev1.Microphone_MICROPHONE_UNCONFIRMED}
	for want, sources := range map[string][]*presencev1.Source{
		"after 100ms: closed [shelf], ignored [puck], unconfirmed [], 0 pages":  {shelf(closed), puck},
		"after 100ms: closed [shelf], ignored [], unconfirmed [puck], 0 pages":  {shelf(closed)},
		"after 100ms: closed [], ignored [], unconfirmed [shelf puck], 0 pages": nil,
		"after 2s: closed [], ignored [shelf puck], unconfirmed [], 0 pages":    {shelf(ignored), puck},
		"after 2s: closed [shelf], ignored [puck], unconfirmed [], 1 pages":     {shelf(closed), puck, page},
	} {
		atHome(t, func(t *testing.T, h *home) {
			h.report.Set(&presencev1.ReportRequest{Sources: []*presencev1.Source{{Satellite: "shelf"}, {Satellite: "puck"}}})
			time.AfterFunc(100*time.Millisecond, func() { h.report.Set(&presencev1.ReportRequest{Sources: sources}) })
			asked := time.Now()
			m := h.mute("down", forGood)
			got := fmt.Sprintf("after %v: closed %v, ignored %v, unconfirmed %v, %d pages", time.Since(asked), m.GetClosed(), m.GetIgnored(), m.GetUnconfirmed(), m.GetOpenPages())
			if got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestADatabaseThatCannotBeWrittenMutesAndDoesNotUnmute(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		run := func(statement string) {
			_, err := h.db.ExecContext(t.Context(), statement)
			must(t, err)
		}
		h.mute("study", forGood)
		run(`ALTER TABLE mutes RENAME TO away`)
		_, err := h.tryMute("kitchen", forGood)
		wantRefusal(t, err, "holds for now")
		wantRefusal(t, h.unmute("study", 0), "the mute stays")
		h.after(0, "[kitchen study] [shelf] [fridge]")
		run(`ALTER TABLE away RENAME TO mutes`)
		time.Sleep(2 * time.Minute)
		h.restart()
		h.after(0, "[kitchen study] [shelf] [fridge]")
	})
}

func TestABadRequestMutesNothing(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		_, err := h.tryMute("kitchn", time.Hour)
		wantRefusal(t, err, `no zone "kitchn"`)
		for _, d := range []time.Duration{-time.Hour, time.Millisecond, 31 * 24 * time.Hour} {
			_, err = h.tryMute("kitchen", d)
			wantRefusal(t, err, "from a second to 30 days")
		}
		h.after(0, nothing)
	})
}
