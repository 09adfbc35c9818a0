package adapter_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/adapter"
	"nova.home.arpa/nova/workloads/home/config"
)

// scripted sends what next gives, as fast as it is read, and falls silent at nil. It never answers an action.
type scripted struct {
	adapterv1.UnimplementedAdapterServiceServer
	next       func(i int) *adapterv1.WatchResponse
	sent, acts atomic.Int64
}

func (s *scripted) Watch(_ *adapterv1.WatchRequest, stream grpc.ServerStreamingServer[adapterv1.WatchResponse]) error {
	for {
		message := s.next(int(s.sent.Load()))
		if message == nil {
			<-stream.Context().Done()
			return nil
		}
		if err := stream.Send(message); err != nil {
			return err
		}
		s.sent.Add(1)
	}
}

func (s *scripted) Act(ctx context.Context, _ *adapterv1.ActRequest) (*adapterv1.ActResponse, error) {
	s.acts.Add(1)
	<-ctx.Done()
	return nil, ctx.Err()
}

type rig struct {
	*adapter.Service
	devices   latest.Value[[]*housev1.Device]
	published atomic.Int64
}

func follow(t *testing.T, served adapterv1.AdapterServiceServer) *rig {
	listener, server := bufconn.Listen(1<<10), grpc.NewServer()
	adapterv1.RegisterAdapterServiceServer(server, served)
	r := &rig{}
	r.Service = &adapter.Service{
		Compiled: &latest.Value[*config.Compiled]{},
		Publish: func(_ string, devices []*housev1.Device) {
			r.devices.Set(devices)
			r.published.Add(1)
		},
		Dial: func(string, string) (*grpc.ClientConn, error) {
			return grpc.NewClient("passthrough:///shed", grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(1<<16),
				grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
		},
	}
	declared := v1.DeviceAdapter{}
	declared.Name = "shed"
	r.Compiled.Set(&config.Compiled{Spec: &config.Spec{DeviceAdapters: []v1.DeviceAdapter{declared}}})
	var running sync.WaitGroup
	running.Go(func() { _ = server.Serve(listener) })
	running.Go(func() { _ = r.Run(t.Context()) })
	t.Cleanup(func() {
		server.Stop()
		running.Wait()
	})
	synctest.Wait()
	return r
}

func (r *rig) verdict() string {
	verdict := &resourcesv1.Verdict{Kind: v1.KindDeviceAdapter, Name: "shed", Ready: true}
	r.Judge(verdict)
	return verdict.GetMessage()
}

func tank(name string, capability *adapterv1.Capability, value *adapterv1.Value) *adapterv1.WatchResponse {
	message := &adapterv1.WatchResponse{States: []*adapterv1.State{{Device: "tank", Available: true, Values: map[string]*adapterv1.Value{capability.GetName(): value}}}}
	if name != "" {
		message.Catalogue = &adapterv1.Catalogue{Devices: []*adapterv1.Device{{Id: "tank", Name: name, Capabilities: []*adapterv1.Capability{capability}}}}
	}
	return message
}

func TestAFloodIsPaced(t *testing.T) {
	first := func(i int) string { return map[int]string{0: "Tank"}[i] }
	for name, c := range map[string]struct {
		next func(int) *adapterv1.WatchResponse
		most int64
	}{
		"readings": {func(i int) *adapterv1.WatchResponse {
			return tank(first(i), adapterkit.Reading("depth", ""), adapterkit.Number(float64(i)))
		}, 105},
		"settings": {func(i int) *adapterv1.WatchResponse {
			message := tank(first(i), adapterkit.Range("flow", "", 0, 1e6, 1), adapterkit.Number(float64(i)))
			// Large messages are read more seldom, which spares the test.
			message.Problem = strings.Repeat(".", 16<<10)
			for n := range 31 {
				name := fmt.Sprint("jet", n)
				if message.States[0].Values[name] = adapterkit.Number(float64(i)); i == 0 {
					device := message.Catalogue.Devices[0]
					device.Capabilities = append(device.Capabilities, adapterkit.Range(name, "", 0, 1e6, 1))
				}
			}
			return message
		}, 20},
		"catalogues": {func(i int) *adapterv1.WatchResponse {
			return tank(fmt.Sprint("Tank ", i), adapterkit.Toggle("fogger"), adapterkit.On(true))
		}, 6},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				served := &scripted{next: c.next}
				r := follow(t, served)
				time.Sleep(5 * time.Second)
				synctest.Wait()
				if got := r.published.Load(); got < 4 || got > c.most {
					t.Errorf("the house took %d reports in five seconds, want 4 to %d", got, c.most)
				}
				if got := served.sent.Load(); got > 20_000 {
					t.Errorf("the adapter got %d messages out in five seconds", got)
				}
			})
		})
	}
}

func TestAnAdapterThatHangsIsSentAnActionOnceAndThenCountsAsAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		served := &scripted{next: func(i int) *adapterv1.WatchResponse {
			return map[int]*adapterv1.WatchResponse{0: tank("Tank", adapterkit.Toggle("fogger"), adapterkit.On(true))}[i]
		}}
		r := follow(t, served)
		if _, err := r.Act(t.Context(), "adapter:shed/tank", "fogger", house.On(false)); err == nil || errors.Is(err, adapter.ErrNotSent) {
			t.Errorf("got %v, want an unknown fate", err)
		}
		if !r.devices.Now()[0].GetAvailable() {
			t.Error("the tank was unreachable too soon")
		}
		time.Sleep(13 * time.Second)
		synctest.Wait()
		if device := r.devices.Now()[0]; device.GetAvailable() || device.GetCapabilities()[0].GetValue() != nil || !strings.Contains(r.verdict(), "said nothing") {
			t.Errorf("got %v and the verdict %q, want it unreachable", device, r.verdict())
		}
		if _, err := r.Act(t.Context(), "adapter:shed/tank", "fogger", house.On(false)); !errors.Is(err, adapter.ErrNotSent) || served.acts.Load() != 1 {
			t.Errorf("got %v after %d actions, want nothing more sent", err, served.acts.Load())
		}
	})
}

func TestAQuietAdapterStaysUntilItsManifestGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kit := adapterkit.New(nil)
		kit.Describe(tank("Tank", adapterkit.Toggle("fogger"), nil).GetCatalogue().GetDevices()...)
		kit.SetAvailable("tank", true)
		r := follow(t, kit)
		before := r.devices.Now()[0]
		time.Sleep(time.Minute)
		if now := r.devices.Now()[0]; now != before || !now.GetAvailable() || r.verdict() != "" {
			t.Errorf("got %v and the verdict %q, want it untouched", now, r.verdict())
		}
		r.Compiled.Set(&config.Compiled{Spec: &config.Spec{}})
		synctest.Wait()
		if left := r.devices.Now(); len(left) > 0 {
			t.Errorf("got %v, want no devices", left)
		}
	})
}
