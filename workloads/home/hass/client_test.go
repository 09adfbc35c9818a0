package hass_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/test/bufconn"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/hass/hasstest"
)

const deskLamp = "light.desk_lamp"

// inMemory serves a house without sockets, which would stall synctest's clock. It counts dials.
func inMemory(t *testing.T, sim *simhouse.House) (hass.Config, *atomic.Int32) {
	listener := bufconn.Listen(1 << 16)
	var dials atomic.Int32
	server := &http.Server{Handler: sim}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		dials.Add(1)
		return listener.DialContext(ctx)
	}}
	return hass.Config{URL: "http://house.test", Token: hasstest.Token(sim.Token()), HTTPClient: &http.Client{Transport: transport}}, &dials
}

// withDemo runs a test on virtual time, with a client connected to the demo house.
func withDemo(t *testing.T, test func(*testing.T, *simhouse.House, *hasstest.Watcher)) {
	synctest.Test(t, func(t *testing.T) {
		sim := simhouse.New(simhouse.Demo())
		config, _ := inMemory(t, sim)
		test(t, sim, hasstest.Connect(t, config))
	})
}

func TestASilentConnectionIsNoticedAndReplaced(t *testing.T) {
	withDemo(t, func(t *testing.T, sim *simhouse.House, w *hasstest.Watcher) {
		sim.SetFrozen(true)
		cut := time.Now()
		w.Await(t, "the loss", func(s *hasstest.Seen) bool { return s.Lost != nil })
		if took := time.Since(cut); took > 20*time.Second {
			t.Errorf("noticed after %v, want 20s at most", took)
		}
		sim.Set(deskLamp, "off", nil)
		time.Sleep(time.Hour)
		sim.SetFrozen(false)
		mended := time.Now()
		w.AwaitDevice(t, deskLamp, "to show what it missed", func(d *housev1.Device) bool {
			return house.Holds(house.Capability(d, house.Power), house.On(false))
		})
		if took := time.Since(mended); took > 10*time.Second {
			t.Errorf("returned after %v, want 10s at most", took)
		}
	})
}

func TestDevicesAreKeptUntilHomeAssistantHasStarted(t *testing.T) {
	withDemo(t, func(t *testing.T, sim *simhouse.House, w *hasstest.Watcher) {
		sim.StartSlowly()
		w.AwaitDevice(t, deskLamp, "to be unreachable", func(d *housev1.Device) bool { return !d.GetAvailable() })
		home := simhouse.Demo()
		deleted := home.Entities[0].EntityID
		home.Entities = home.Entities[1:]
		sim.Reset(home)
		time.Sleep(time.Minute)
		if w.Device(deleted) == nil || house.Capability(w.Device(deskLamp), house.Brightness) == nil {
			t.Fatal("devices or their capabilities were dropped while it started")
		}
		sim.Start()
		w.Await(t, "only the deleted device to go", func(s *hasstest.Seen) bool {
			return len(s.Dropped) == 1 && s.Dropped[0] == deleted && s.Device[deskLamp].GetAvailable()
		})
	})
}

func TestARefusedTokenIsNotHammered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, dials := inMemory(t, simhouse.New(simhouse.Demo()))
		config.Token = hasstest.Token("wrong")
		hasstest.Watch(t, config)
		time.Sleep(25 * time.Minute)
		if got := dials.Load(); got != 3 {
			t.Errorf("got %d logins in 25 minutes, want 3", got)
		}
	})
}

func TestChangesOfStateNeedNoImport(t *testing.T) {
	withDemo(t, func(t *testing.T, sim *simhouse.House, w *hasstest.Watcher) {
		for id := range sim.States() {
			sim.SetReachable(id, false)
			w.CatchUp(t)
			sim.SetReachable(id, true)
		}
		sim.Reset(simhouse.Demo().With(map[string]simhouse.State{deskLamp: {State: "off"}, "media_player.tv": {State: "playing"}}))
		time.Sleep(5 * time.Minute)
		w.Look(func(s *hasstest.Seen) {
			if power := house.Capability(s.Device[deskLamp], house.Power); s.Imports != 1 || !house.Holds(power, house.On(false)) {
				t.Errorf("got %d imports and %v, want one import and the lamp off", s.Imports, power)
			}
		})
	})
}

func TestANewEntityWaitsForItsRegistryEntry(t *testing.T) {
	withDemo(t, func(t *testing.T, sim *simhouse.House, w *hasstest.Watcher) {
		const id = "switch.boiler"
		home := simhouse.Demo()
		home.Entities = append(home.Entities, simhouse.Entity{EntityID: id, State: "on", Area: "garage", Unexposed: true, Hidden: true})
		sim.Reset(home)
		w.AwaitDevice(t, id, "to appear", func(*housev1.Device) bool { return true })
		if d := w.Device(id); d.GetSpoken() || d.GetShown() || d.GetZone() != "garage" {
			t.Errorf("it first appeared as %v, want it hidden, unspoken and in the garage", d)
		}
	})
}

func TestFailuresNameCauseAndRemedy(t *testing.T) {
	serve := func(server *httptest.Server) string {
		t.Cleanup(server.Close)
		return server.URL
	}
	status := func(code int) string {
		return serve(httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })))
	}
	sim := simhouse.New(simhouse.Demo())
	address := serve(httptest.NewServer(sim))
	refusing := &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("connection refused")
	}}}
	for _, c := range []struct {
		config hass.Config
		want   string
	}{
		{hass.Config{URL: "house.test:8123"}, "write one like http://"},
		{hass.Config{URL: address, HTTPClient: refusing}, "(connection refused); check that it is running"},
		{hass.Config{URL: address + "/lovelace/0"}, "without a page"},
		{hass.Config{URL: status(http.StatusBadGateway)}, "may be restarting"},
		{hass.Config{URL: status(http.StatusForbidden)}, "ip_bans.yaml"},
		{hass.Config{URL: serve(httptest.NewTLSServer(sim))}, "SSL_CERT_FILE"},
		{hass.Config{URL: address, Token: hasstest.Token(" \n")}, "is empty; create"},
		{hass.Config{URL: address, Token: func() (string, error) { return "", errors.New("no such file") }}, "token: no such file"},
	} {
		if c.config.Token == nil {
			c.config.Token = hasstest.Token(sim.Token())
		}
		hasstest.Watch(t, c.config).Await(t, c.want, func(s *hasstest.Seen) bool { return s.Lost != nil && strings.Contains(s.Lost.Error(), c.want) })
	}
	for _, url := range []string{address + "/", " " + address + "/api/websocket\n", strings.Replace(address, "http", "ws", 1)} {
		hasstest.Connect(t, hass.Config{URL: url, Token: hasstest.Token(sim.Token())})
	}
}
