// Package adapter brings the devices of each DeviceAdapter into the house, and carries the gate's actions to them.
package adapter

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"

	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
)

// shownFaults is how many faults a verdict names.
const shownFaults = 3

// ErrNotSent says that an action certainly did not reach its adapter.
var ErrNotSent = errors.New("the adapter is not connected")

// Service follows every declared adapter.
type Service struct {
	Compiled *latest.Value[*config.Compiled]
	// Routes says where the adapters that Nova runs listen, by name.
	Routes *latest.Value[map[string]adapter.Route]
	// Cluster is the namespace whose Services stand in for Routes, where that is nil.
	Cluster string
	Dial    func(address, name string) (*grpc.ClientConn, error)
	// Publish is given all of an adapter's devices, and takes them over.
	Publish func(adapter string, devices []*housev1.Device)

	routes latest.Value[map[string]adapter.Route]
	// followers maps a name to its *follower.
	followers sync.Map
}

// Run follows the adapters until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var crew adapter.Crew[string]
	defer crew.Stop()
	given := cmp.Or(s.Routes, &latest.Value[map[string]adapter.Route]{})
	for {
		compiled, recompiled := s.Compiled.Get()
		running, rerouted := given.Get()
		if compiled != nil {
			routes := map[string]adapter.Route{}
			for _, declared := range compiled.Spec.DeviceAdapters {
				switch {
				case declared.Spec.External != nil:
					routes[declared.Name] = adapter.Route{Address: string(declared.Spec.External.Address)}
				case s.Routes == nil:
					routes[declared.Name] = adapter.Route{Address: adapter.ClusterAddress(declared.Name, s.Cluster)}
				default:
					routes[declared.Name] = running[declared.Name]
				}
			}
			s.routes.Set(routes)
			crew.Want(ctx, slices.Collect(maps.Keys(routes)), s.follow)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-recompiled:
		case <-rerouted:
		}
	}
}

func (s *Service) follow(ctx context.Context, name string) {
	f := &follower{service: s, mirror: adapter.Mirror{Name: name}, name: name}
	s.followers.Store(name, f)
	defer s.followers.Delete(name)
	var publishing sync.WaitGroup
	publishing.Go(func() { f.publish(ctx) })
	f.run(ctx)
	publishing.Wait()
}

// report is the zero value for an adapter that has not been heard from.
func (s *Service) report(name string) report {
	if f, followed := s.followers.Load(name); followed {
		return f.(*follower).reports.Now()
	}
	return report{}
}

// Act sends one action, once. An error other than ErrNotSent leaves its fate unknown.
func (s *Service) Act(ctx context.Context, entityID, capability string, value *housev1.Value) (refusal string, err error) {
	name, device := house.AdapterOf(entityID)
	client := s.report(name).client
	if client == nil {
		return "", ErrNotSent
	}
	ctx, cancel := context.WithTimeout(ctx, adapter.ActTime)
	defer cancel()
	response, err := client.Act(ctx, &adapterv1.ActRequest{Device: device, Capability: capability, Value: adapter.FromHouse(value)})
	return adapter.Clip(response.GetRefusal()), err
}

// Judge fails the verdict of an adapter that is silent, has a problem or breaks the contract.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindDeviceAdapter {
		return
	}
	switch r := s.report(verdict.GetName()); {
	case r.client == nil:
		config.Fail(verdict, config.AdapterSilent, "%s", cmp.Or(r.problem, "it is starting"))
	case r.problem != "":
		config.Fail(verdict, "Troubled", "%s", r.problem)
	case len(r.faults) > 0:
		config.Fail(verdict, "Misreporting", "%s", strings.Join(r.faults[:min(len(r.faults), shownFaults)], "; "))
	}
}
