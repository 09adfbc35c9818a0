package conformance_test

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	"nova.home.arpa/nova/cmd/nova/internal/conformance"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
)

// kiln is an adapter that a test may spoil.
type kiln struct {
	*adapterkit.Adapter
	mute, beatless, trusting bool
	certifiedAs              string

	mu   sync.Mutex
	told []string
}

func (k *kiln) Watch(request *adapterv1.WatchRequest, stream grpc.ServerStreamingServer[adapterv1.WatchResponse]) error {
	if k.beatless {
		request.Heartbeat.Seconds = 3600
	}
	return k.Adapter.Watch(request, stream)
}

// check returns the findings that failed, and the capabilities that were sent to.
func check(t *testing.T, spoil func(*kiln), patience time.Duration, act ...string) (failed, told []string) {
	k := &kiln{certifiedAs: "kiln"}
	k.Adapter = adapterkit.New(func(_ context.Context, device, capability string, value *adapterv1.Value) error {
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.told = append(k.told, capability); !k.mute {
			k.Set(device, capability, value)
		}
		return nil
	})
	firing := adapterkit.Toggle("firing")
	firing.Sensitive = true
	k.Describe(&adapterv1.Device{Id: "kiln", Name: "Kiln", Capabilities: []*adapterv1.Capability{firing, adapterkit.Range("vent", "%", 0, 100, 5)}})
	k.Set("kiln", "firing", adapterkit.On(false))
	k.Set("kiln", "vent", adapterkit.Number(0))
	k.SetAvailable("kiln", true)
	spoil(k)

	household := pkitest.New(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	if k.trusting {
		server := grpc.NewServer(grpc.Creds(credentials.NewTLS(household.Credentials(pki.Adapter, k.certifiedAs).ServerConfig())))
		adapterv1.RegisterAdapterServiceServer(server, k)
		serving.Go(func() { _ = server.Serve(listener) })
		t.Cleanup(server.Stop)
	} else {
		dir := household.Dir(pki.Adapter, k.certifiedAs)
		serving.Go(func() { _ = adapterkit.Serve(t.Context(), k, listener, dir) })
	}
	for _, finding := range conformance.Check(t.Context(), conformance.Subject{
		Name: "kiln", Address: listener.Addr().String(), Patience: patience, Act: act,
		Home: household.Credentials(pki.Home, ""), Stranger: household.Credentials(pki.Satellite, "hall"),
	}) {
		if finding.Problem != "" {
			failed = append(failed, finding.Check+": "+finding.Problem)
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return failed, slices.Clone(k.told)
}

func TestOnlyWhatIsNamedIsWorked(t *testing.T) {
	t.Parallel()
	for act, want := range map[string][]string{"": nil, "kiln": {"vent", "vent"}, "kiln/firing": {"firing", "firing"}} {
		if failed, told := check(t, func(*kiln) {}, time.Minute, strings.Fields(act)...); len(failed) > 0 || !slices.Equal(told, want) {
			t.Errorf("acting on %q sent %q and failed %q; want %q and no failure", act, told, failed, want)
		}
	}
}

func TestEachBreachIsFound(t *testing.T) {
	t.Parallel()
	// Each of these that ends by waiting takes its patience once or twice.
	const patience = 3 * time.Second
	var checking sync.WaitGroup
	for want, spoil := range map[string]func(*kiln){
		"expected the adapter kiln":      func(k *kiln) { k.certifiedAs = "pond" },
		"keeps up its heartbeat":         func(k *kiln) { k.beatless = true },
		"answered a caller that is nova": func(k *kiln) { k.trusting = true },
		"its cable is out":               func(k *kiln) { k.SetProblem("its cable is out") },
		"5 was not reported":             func(k *kiln) { k.mute = true },
		"its firing cannot have":         func(k *kiln) { k.Set("kiln", "firing", adapterkit.Text("hot")) },
	} {
		checking.Go(func() {
			t.Run(want, func(t *testing.T) {
				if failed, _ := check(t, spoil, patience, "kiln"); len(failed) != 1 || !strings.Contains(failed[0], want) {
					t.Errorf("got the failures %q, want one with %q", failed, want)
				}
			})
		})
	}
	checking.Wait()
}
