package household

import (
	"context"
	"encoding/json"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Discover implements HouseholdService. What is already declared comes as declared, so applying
// the result sheds no risk or limit.
func (s *Service) Discover(context.Context, *householdv1.DiscoverRequest) (*householdv1.DiscoverResponse, error) {
	compiled, err := s.compiled()
	if err != nil {
		return nil, err
	}
	now := s.State.House.Now()
	if !now.Link().GetUp() {
		return nil, status.Errorf(codes.FailedPrecondition, "nothing can be discovered: %s", now.Link().GetProblem())
	}
	declared := map[[2]string]*resourcesv1.Object{}
	for _, object := range compiled.Spec.Source.GetObjects() {
		declared[[2]string{object.GetKind(), object.GetName()}] = object
	}
	response := &householdv1.DiscoverResponse{LeftOut: compiled.LeftOut}
	add := func(kind, name string, spec any) {
		object := declared[[2]string{kind, name}]
		if object == nil {
			object = &resourcesv1.Object{Kind: kind, Name: name}
			object.Json, _ = json.Marshal(map[string]any{ // Specs hold only strings.
				"apiVersion": v1.GroupVersion.String(), "kind": kind, "metadata": metav1.ObjectMeta{Name: name}, "spec": spec,
			})
		}
		response.Objects = append(response.Objects, object)
	}
	for _, zone := range now.Zones() {
		add(v1.KindZone, zone.GetId(), v1.ZoneSpec{DisplayName: zone.GetName(), Aliases: zone.GetAliases(), Parent: zone.GetParent()})
	}
	for _, device := range now.Devices() {
		add(v1.KindDevice, device.GetId(), v1.DeviceSpec{
			Entity: device.GetEntityId(), DisplayName: device.GetName(), Aliases: device.GetAliases(), Zone: device.GetZone(),
		})
	}
	return response, nil
}
