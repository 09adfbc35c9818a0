package model

import (
	"context"
	"io"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// laterShare of the devices' budget is kept for what the rest of a sentence may name.
const laterShare = devicesBudget / 3

// Head is the start of a user message: the rooms and devices, which take a model longest to read.
type Head struct {
	text   string
	layout *house.Layout
	rooms  []*housev1.Zone
	// devices holds each listed device's line, by id, and spent is how much of their budget they took.
	devices map[string]string
	spent   int
}

func headOf(focus focus, ranked []*housev1.Device, kept int) *Head {
	rooms := focus.rooms()
	roomLines, _ := fit(rooms, roomsBudget, focus.describeRoom)
	deviceLines, _ := fit(ranked, devicesBudget-kept, focus.describe)
	head := &Head{
		text:   "Rooms: " + strings.Join(roomLines, ", ") + "\nDevices:\n",
		layout: focus.House.Layout, rooms: rooms[:len(roomLines)], devices: map[string]string{},
	}
	for i, line := range deviceLines {
		head.text, head.devices[ranked[i].GetId()], head.spent = head.text+line+"\n", line, head.spent+cost(line)
	}
	return head
}

func (h *Head) lists(device *housev1.Device) bool { return h.devices[device.GetId()] != "" }

// serves reports whether the head is still true, and has every room that the whole sentence names.
func (h *Head) serves(focus focus, ranked []*housev1.Device) bool {
	if h == nil || h.layout != focus.House.Layout {
		return false
	}
	stale := func(device *housev1.Device) bool {
		return h.lists(device) && h.devices[device.GetId()] != focus.describe(device)
	}
	missing := func(zone *housev1.Zone) bool { return focus.roomScore(zone) > 0 && !slices.Contains(h.rooms, zone) }
	return !slices.ContainsFunc(ranked, stale) && !slices.ContainsFunc(focus.House.Zones(), missing)
}

// Warm has the model read the head of the prompt for a sentence's first words, while the rest is
// still being said. It returns at once, with nil if there is no model. The words are not sent, and
// the answer is not read.
func (c *Client) Warm(ctx context.Context, request Request) *Head {
	engine := activeEngine(request.Settings)
	if engine == nil || request.House == nil {
		return nil
	}
	focus := focusOf(request)
	head := headOf(focus, focus.devices(), laterShare)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, c.Deadline)
		defer cancel()
		// A failure costs only time, and the real call will report it.
		if answer, err := c.complete(ctx, engine, instructions(request.Settings), head.text, 1); err == nil {
			_, _ = io.Copy(io.Discard, answer)
		}
	}()
	return head
}
