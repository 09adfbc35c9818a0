package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/house"
)

// act works what it was told to. A sensitive capability must be named itself.
func (c *checker) act(ctx context.Context, w *watcher) {
	for _, target := range c.Act {
		id, named, _ := strings.Cut(target, "/")
		var worked string
		for _, capability := range w.device(id).GetCapabilities() {
			name := capability.GetName()
			if capability.GetShape() != housev1.Shape_SHAPE_READING && (name == named || named == "" && !capability.GetSensitive()) {
				worked = name
				c.note(fmt.Sprintf("sets %s of %s, reports it, and puts it back", name, id), c.exercise(ctx, w, id, name))
			}
		}
		if worked == "" {
			c.note("works "+target, errors.New("it has nothing of that name to set; name a device's id, or DEVICE/CAPABILITY for what is sensitive"))
			continue
		}
		refusal, err := c.send(ctx, id, "no_such_capability", adapterkit.On(false))
		if err == nil && refusal == "" {
			err = errors.New("it answered as if it had been sent")
		}
		c.note("refuses what "+id+" cannot do", err)
	}
}

func (w *watcher) device(id string) *housev1.Device {
	wanted, _ := house.AdaptedIDs(w.Name, id)
	for _, device := range w.Devices() {
		if device.GetId() == wanted {
			return device
		}
	}
	return nil
}

func (c *checker) send(ctx context.Context, id, name string, value *adapterv1.Value) (refusal string, err error) {
	ctx, cancel := context.WithTimeout(ctx, adapter.ActTime)
	defer cancel()
	response, err := c.client.Act(ctx, &adapterv1.ActRequest{Device: id, Capability: name, Value: value})
	return adapter.Clip(response.GetRefusal()), err
}

func (c *checker) exercise(ctx context.Context, w *watcher, id, name string) error {
	now := func() *housev1.Capability { return house.Capability(w.device(id), name) }
	if err := w.await("nothing was sent, as it could not have been put back: no value was reported", func() bool { return now().GetValue() != nil }); err != nil {
		return err
	}
	set := func(value *housev1.Value) error {
		refusal, err := c.send(ctx, id, name, adapter.FromHouse(value))
		if refusal != "" {
			return fmt.Errorf("it refused %s: %s", house.Format(value), refusal)
		}
		return errors.Join(err, w.await(house.Format(value)+" was not reported", func() bool { return house.Holds(now(), value) && !w.device(id).GetMoving() }))
	}
	before := now().GetValue()
	// A device that reports nothing may have changed all the same.
	return errors.Join(set(neighbour(now())), set(before))
}

// neighbour is the least change from a capability's value.
func neighbour(c *housev1.Capability) *housev1.Value {
	switch value := c.GetValue(); {
	case c.GetShape() == housev1.Shape_SHAPE_TOGGLE:
		return house.On(!value.GetOn())
	case c.GetShape() == housev1.Shape_SHAPE_CHOICE:
		return house.Text(c.GetChoices()[(slices.Index(c.GetChoices(), value.GetText())+1)%len(c.GetChoices())])
	case value.GetNumber()-c.GetStep() >= c.GetMin():
		return house.Number(value.GetNumber() - c.GetStep())
	default:
		return house.Number(min(value.GetNumber()+c.GetStep(), c.GetMax()))
	}
}
