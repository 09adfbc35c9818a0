package list

import (
	"context"
	"errors"
	"net"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	listv1 "nova.home.arpa/nova/api/proto/nova/list/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/internal/rpc"
)

func TestTurnReadsOnlyLiveListsThatSpeechMayName(t *testing.T) {
	var current latest.Value[*house.House]
	service := New(&current, func(_ context.Context, entityID string) ([]*listv1.Item, error) {
		if entityID != "todo.weekly_shop" {
			return nil, errors.New("no answer")
		}
		return []*listv1.Item{{Summary: "oats"}}, nil
	})
	household := pkitest.New(t)
	server := rpc.NewServer(household.Credentials(pki.Home, ""), Callers)
	service.Register(server)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(listener) //nolint:errcheck // A failure shows in the calls below.
	defer server.Stop()
	conn, err := rpc.Dial(listener.Addr().String(), household.Credentials(pki.Turn, ""), pki.Home)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	read := func(device string) (*listv1.ListItemsResponse, error) {
		return listv1.NewListServiceClient(conn).ListItems(t.Context(), &listv1.ListItemsRequest{Device: device})
	}

	if _, err := read("shop"); status.Code(err) != codes.Unavailable {
		t.Errorf("before the first import got %v, want Unavailable", err)
	}
	current.Set(house.New(nil, []*housev1.Device{
		{Id: "shop", EntityId: "todo.weekly_shop", Kind: house.KindTodo, Spoken: true, Available: true},
		{Id: "presents", EntityId: "todo.weekly_shop", Kind: house.KindTodo, Available: true},
		{Id: "offline", EntityId: "todo.weekly_shop", Kind: house.KindTodo, Spoken: true},
		{Id: "silent", EntityId: "todo.silent", Kind: house.KindTodo, Spoken: true, Available: true},
		{Id: "lamp", EntityId: "light.lamp", Kind: house.KindLight, Spoken: true, Available: true},
	}, &housev1.Link{Up: true}))
	if got, err := read("shop"); len(got.GetItems()) != 1 {
		t.Errorf("got %v, %v; want the oats", got, err)
	}
	for device, want := range map[string]codes.Code{
		"presents": codes.NotFound, "lamp": codes.NotFound, "absent": codes.NotFound, "offline": codes.Unavailable, "silent": codes.Unavailable,
	} {
		if _, err := read(device); status.Code(err) != want {
			t.Errorf("%s: got %v, want %v", device, err, want)
		}
	}
}
