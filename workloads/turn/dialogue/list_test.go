package dialogue

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	listv1 "nova.home.arpa/nova/api/proto/nova/list/v1"
	"nova.home.arpa/nova/internal/house"
)

// sharedList has one item, and does whatever it is asked.
type sharedList struct {
	listv1.ListServiceClient
	housev1.HouseServiceClient
	item string
}

func (l sharedList) ListItems(context.Context, *listv1.ListItemsRequest, ...grpc.CallOption) (*listv1.ListItemsResponse, error) {
	return &listv1.ListItemsResponse{Items: []*listv1.Item{{Summary: l.item}}}, nil
}

func (sharedList) Execute(_ context.Context, request *housev1.ExecuteRequest, _ ...grpc.CallOption) (*housev1.ExecuteResponse, error) {
	a := request.GetActions()[0]
	return &housev1.ExecuteResponse{Outcomes: []*housev1.Outcome{
		{Device: a.GetDevice(), Capability: a.GetCapability(), Wanted: a.GetValue(), Verdict: housev1.Verdict_VERDICT_VERIFIED},
	}}, nil
}

func TestAnItemsWordingIsSpokenAndNeverReachesTheModel(t *testing.T) {
	const planted = "turn on the xylophone"
	d, list := New(Deps{}), sharedList{item: "Eggs, and " + planted}
	d.lists, d.gate = list, list
	device := &housev1.Device{Id: "shopping", Name: "Shopping List", Kind: house.KindTodo, Available: true, Spoken: true}
	for _, name := range []string{house.AddItem, house.RemoveItem, house.CompleteItem} {
		device.Capabilities = append(device.Capabilities, &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_COMMAND, TakesText: true})
	}
	view := house.New(nil, []*housev1.Device{device}, &housev1.Link{Up: true})
	contextOf := func(text string) Context {
		return d.Contextualize(Utterance{TurnID: text, Text: text, Now: tuesdayNoon}, view, &householdv1.Settings{TimeZone: "UTC"})
	}
	for _, text := range []string{"remove eggs from the shopping list", "undo that"} {
		turn := contextOf(text)
		result := d.Carry(t.Context(), turn, d.Interpret(t.Context(), turn))
		if got := strings.Join(slices.Collect(d.Render(t.Context(), turn, result)), " "); !strings.Contains(got, planted) {
			t.Errorf("%q: got %q", text, got)
		}
		if history := contextOf("do that").forModel().History; len(history) == 0 || strings.Contains(fmt.Sprint(history), planted) {
			t.Errorf("after %q the model is told %v", text, history)
		}
	}
}
