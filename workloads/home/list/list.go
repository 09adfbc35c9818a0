// Package list reads the household's to-do and shopping lists.
package list

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	listv1 "nova.home.arpa/nova/api/proto/nova/list/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers lists who may call the service.
var Callers = rpc.Callers{
	listv1.ListService_ListItems_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI},
}

// Items fetches the items of one of Home Assistant's lists.
type Items func(ctx context.Context, entityID string) ([]*listv1.Item, error)

// Service reads lists live; it stores nothing.
type Service struct {
	listv1.UnimplementedListServiceServer

	house *latest.Value[*house.House]
	items Items
}

// New returns the service. The house may hold nil until the first import.
func New(house *latest.Value[*house.House], items Items) *Service {
	return &Service{house: house, items: items}
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { listv1.RegisterListServiceServer(server, s) }

// ListItems reads one list. Turn may read only those that speech may name.
func (s *Service) ListItems(ctx context.Context, request *listv1.ListItemsRequest) (*listv1.ListItemsResponse, error) {
	current, _ := s.house.Get()
	if current == nil || !current.Link().GetUp() {
		return nil, status.Error(codes.Unavailable, "I can't reach Home Assistant")
	}
	device := current.Device(request.GetDevice())
	if device.GetKind() != house.KindTodo || rpc.Caller(ctx).Role == pki.Turn && !device.GetSpoken() {
		return nil, status.Error(codes.NotFound, "there is no such list")
	}
	if !device.GetAvailable() {
		return nil, status.Errorf(codes.Unavailable, "%s is unreachable", device.GetName())
	}
	items, err := s.items(ctx, device.GetEntityId())
	if err != nil {
		return nil, status.Errorf(codes.Unavailable, "read %s: %v", device.GetName(), err)
	}
	return &listv1.ListItemsResponse{Items: items}, nil
}
