package hass

import (
	"context"
	"errors"
	"fmt"

	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// ErrNoNotifier means that a notification could not be handed over.
var ErrNoNotifier = errors.New("there is no answer from Home Assistant")

// Notify calls a notify action. Its errors never quote Home Assistant's, which name a phone's secret webhook.
func (c *Client) Notify(ctx context.Context, action string, data map[string]any) error {
	s := c.live.Load()
	if s == nil {
		return ErrNoNotifier
	}
	err := s.conn.Call(ctx, "call_service", wire.Fields{"domain": "notify", "service": action, "service_data": data}, nil)
	switch answer, answered := errors.AsType[*wire.Error](err); {
	case err == nil:
		return nil
	case !answered:
		return ErrNoNotifier
	case answer.Code == "not_found":
		return fmt.Errorf("there is no notify.%s in Home Assistant; use an action that its Developer tools list", action)
	default:
		return errors.New("the phone is out of Home Assistant's reach; open the app on it, and see Home Assistant's log")
	}
}
