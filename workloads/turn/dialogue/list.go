package dialogue

import (
	"context"
	"slices"
	"strings"

	listv1 "nova.home.arpa/nova/api/proto/nova/list/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// openItems lists what is still to be done on a list.
func (e *errand) openItems(ctx context.Context, list string) ([]string, error) {
	response, err := e.lists.ListItems(ctx, &listv1.ListItemsRequest{Device: list})
	var open []string
	for _, item := range response.GetItems() {
		if !item.GetDone() {
			open = append(open, item.GetSummary())
		}
	}
	return open, err
}

// asListed returns the action with its item worded as the list has it: "Six eggs" for
// "egg". Where no single item fits, the words stay, for the gate to refuse.
func (e *errand) asListed(ctx context.Context, a plan.Action) plan.Action {
	if a.Capability != house.RemoveItem && a.Capability != house.CompleteItem {
		return a
	}
	items, _ := e.openItems(ctx, a.Device)
	said := language.Join(e.lang.Words(a.Value.GetText()))
	stems := func(item string) string { return language.Join(e.lang.Words(item)) }
	items = slices.DeleteFunc(items, func(item string) bool { return !strings.Contains(" "+stems(item)+" ", " "+said+" ") })
	if same := slices.IndexFunc(items, func(item string) bool { return stems(item) == said }); same >= 0 {
		a.Value = house.Text(items[same])
	} else if len(items) == 1 {
		a.Value = house.Text(items[0])
	}
	return a
}
