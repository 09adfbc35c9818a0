package host_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/simhouse"
)

// shed is an external adapter. Its listener outlives each run, so that nothing else takes its port.
type shed struct {
	*adapterkit.Adapter
	listener *net.TCPListener
	acts     atomic.Int32
}

func newShed(t *testing.T) *shed {
	s := &shed{listener: must(net.Listen("tcp", "127.0.0.1:0")).(*net.TCPListener)}
	t.Cleanup(func() { s.listener.Close() })
	s.Adapter = adapterkit.New(func(_ context.Context, device, capability string, value *adapterv1.Value) error {
		if s.acts.Add(1); capability == "drain" {
			return adapterkit.Refusal("its outlet is blocked")
		}
		s.Set(device, capability, value)
		return nil
	})
	power := []*adapterv1.Capability{adapterkit.Toggle("power")}
	s.Describe(
		&adapterv1.Device{Id: "tank", Name: "Terrarium", Capabilities: []*adapterv1.Capability{adapterkit.Range("mist_level", "%", 0, 100, 1, "haze"), adapterkit.Toggle("drain")}},
		&adapterv1.Device{Id: "grow", Name: "Grow Light", Kind: "light", Capabilities: power},
		&adapterv1.Device{Id: "latch", Name: "Shed Latch", Kind: "lock", Capabilities: []*adapterv1.Capability{adapterkit.Toggle("locked")}},
		&adapterv1.Device{Id: "lock.front-door", Name: "Front Door", Capabilities: power},
	)
	s.Set("tank", "mist_level", adapterkit.Number(20))
	s.Set("grow", "power", adapterkit.On(true))
	s.Set("latch", "locked", adapterkit.On(true))
	for _, id := range []string{"tank", "grow", "latch"} {
		s.SetAvailable(id, true)
	}
	return s
}

func (s *shed) serve(t *testing.T, dataDir string) (stop func()) {
	dir := filepath.Join(host.TLSDir(dataDir, pki.Adapter), "shed")
	for _, err := pki.Open(dir); err != nil; _, err = pki.Open(dir) {
		time.Sleep(10 * time.Millisecond)
	}
	file := must(s.listener.File())
	defer file.Close()
	listener := must(net.FileListener(file))
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { _ = adapterkit.Serve(ctx, s, listener, dir) })
	t.Cleanup(serving.Wait)
	return func() {
		cancel()
		serving.Wait()
	}
}

func TestAnAdaptersDevicesJoinTheHouseAndOutlastHomeAssistant(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	s, simulated := newShed(t), simhouse.New(simhouse.Demo())
	h := &household{t: t, ctx: ctx, manifests: t.TempDir(), data: t.TempDir()}
	external := fmt.Sprintf("external: {address: %q}", s.listener.Addr())
	h.declare("DeviceAdapter", "shed", "{zone: hall, "+external+"}")
	h.declare("Device", "adapter.shed.tank", "{spoken: true, limits: {mist_level: {max: 60}}}")
	h.startWith(simulated, host.Options{})
	owner := h.person("owner")
	awaitTurn := func(done func(tank, latch *housev1.Device, linked bool) bool) {
		t.Helper()
		for view := range h.View().All(ctx) {
			if done(view.Device("adapter.shed.tank"), view.Device("adapter.shed.latch"), view.Link().GetUp()) {
				return
			}
		}
		t.Fatal(ctx.Err())
	}
	stop := s.serve(t, h.data)
	awaitTurn(func(tank, _ *housev1.Device, _ bool) bool { return tank.GetAvailable() })

	owner.say("set the haze to 45", "Set the mist level of the Terrarium to 45 percent.")
	owner.say("set the haze to 80", "no higher than 60%")
	owner.say("turn on the terrarium drain", "its outlet is blocked")
	owner.say("turn off the grow light", "no such device")
	owner.await("GET status", `lock.front-door\" is left out`, true)

	h.declare("DeviceAdapter", "shed", "{zone: hall, spoken: true, "+external+"}")
	awaitTurn(func(_, latch *housev1.Device, _ bool) bool { return latch.GetSpoken() })
	owner.say("turn everything off", "")
	owner.say("unlock the shed latch", "Tap it on the panel.")
	if got := s.acts.Load(); got != 2 {
		t.Errorf("the adapter got %d actions, want the mist level's and the drain's", got)
	}

	simulated.Stop()
	awaitTurn(func(_, _ *housev1.Device, linked bool) bool { return !linked })
	owner.say("turn off the grow light", "Switched off the Grow Light.")
	owner.say("what's the mist level", `"The mist level of the Terrarium is 45 percent."`)

	stop()
	awaitTurn(func(tank, _ *housev1.Device, _ bool) bool { return !tank.GetAvailable() })
	owner.say("set the haze to 10", "VERDICT_UNREACHABLE")
	owner.want("GET status", "", http.StatusOK, "The adapter shed does not answer")
	s.serve(t, h.data)
	awaitTurn(func(tank, _ *housev1.Device, _ bool) bool { return tank.GetAvailable() })
	owner.say("what's the mist level", "is 45 percent")
	if got := s.acts.Load(); got != 3 {
		t.Errorf("the adapter got %d actions, want only the light's more", got)
	}
}
