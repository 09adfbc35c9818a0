package hass

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nova.home.arpa/nova/workloads/home/hass/entity"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// Item is an entry on a to-do list.
type Item struct {
	Summary string
	Done    bool
}

type listItem struct {
	UID     string `json:"uid"`
	Summary string `json:"summary"`
	Status  string `json:"status"`
}

func (i listItem) done() bool { return i.Status == "completed" }

// Ask sends one WebSocket command that only reads, and decodes its result. Changes go through Send.
func (c *Client) Ask(ctx context.Context, command string, fields map[string]any, result any) error {
	s := c.live.Load()
	if s == nil {
		return errLinkDown
	}
	return s.conn.Call(ctx, command, fields, result)
}

// Items reads a to-do list.
func (c *Client) Items(ctx context.Context, entityID string) ([]Item, error) {
	s := c.live.Load()
	if s == nil {
		return nil, fmt.Errorf("read the list %s: %w", entityID, errLinkDown)
	}
	listed, err := s.listItems(ctx, entityID)
	if err != nil {
		return nil, fmt.Errorf("read the list %s: %w", entityID, err)
	}
	items := make([]Item, len(listed))
	for i, item := range listed {
		items[i] = Item{item.Summary, item.done()}
	}
	return items, nil
}

func (s *session) listItems(ctx context.Context, entityID string) ([]listItem, error) {
	var list struct {
		Items []listItem `json:"items"`
	}
	err := s.conn.Call(ctx, "todo/item/list", wire.Fields{"entity_id": entityID}, &list)
	return list.Items, err
}

// changeItem finds the item itself, because Home Assistant matches letter case and would pick
// last week's ticked milk before today's.
func (s *session) changeItem(ctx context.Context, call *serviceCall) error {
	list := call.entities[0]
	items, err := s.listItems(ctx, list)
	if err != nil {
		return lookupFailed(err)
	}
	find := func(done bool) int {
		return slices.IndexFunc(items, func(item listItem) bool {
			return item.done() == done && strings.EqualFold(strings.TrimSpace(item.Summary), strings.TrimSpace(call.Text))
		})
	}
	i := find(false)
	if i < 0 {
		i = find(true)
	}
	switch {
	case i < 0:
		return &RefusedError{"that is not on the list"}
	case items[i].done() && call.Lookup == entity.FindOpenItem:
		return &RefusedError{"that is already ticked off"}
	}
	item := items[i]
	call.Data["item"] = item.UID
	if err := s.callService(ctx, call); err != nil || !item.done() {
		return err
	}
	// A list's state counts only open items, so the removal of a ticked one must be read from the list.
	if items, err = s.listItems(ctx, list); err == nil && !slices.Contains(items, item) {
		_ = s.do(ctx, func() { s.mirror.noteEdit(list) })
	}
	return nil
}

func (s *session) playByName(ctx context.Context, call *serviceCall) error {
	var search struct {
		Response map[string]struct {
			Result []struct {
				ID       string `json:"media_content_id"`
				Type     string `json:"media_content_type"`
				Playable bool   `json:"can_play"`
			} `json:"result"`
		} `json:"response"`
	}
	player := call.entities[0]
	err := s.conn.Call(ctx, "call_service", wire.Fields{
		"domain": call.domain, "service": "search_media", "target": wire.Fields{"entity_id": player},
		"service_data": wire.Fields{"search_query": call.Text}, "return_response": true,
	}, &search)
	if err != nil {
		return lookupFailed(err)
	}
	for _, found := range search.Response[player].Result {
		if found.Playable {
			call.Data["media_content_id"], call.Data["media_content_type"] = found.ID, found.Type
			return s.callService(ctx, call)
		}
	}
	return &RefusedError{"it found nothing by that name"}
}

// lookupFailed is the error of a command whose preparation failed, and which so changed nothing.
func lookupFailed(err error) error {
	if answer, answered := errors.AsType[*wire.Error](err); answered {
		return refusal(answer)
	}
	return fmt.Errorf("%w: %w", ErrNotSent, err)
}
