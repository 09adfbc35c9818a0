package hass

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// silenceTemplate is the only way to read last_reported: no event that a client may hear carries it,
// and get_states answers from a cache that a repeated value does not renew. Some integrations drop
// repeated values altogether, so the same product's hygrometer also counts as a sign of life.
const silenceTemplate = `{%- set product = device_id(entity) -%}
{%- set beside = device_entities(product) | select('is_state_attr', 'device_class', 'humidity') | select('match', 'sensor[.]') | select('has_value') | list if product else [] -%}
{%- set heard = expand([entity] + beside) | map(attribute='last_reported') | list + [states[entity].last_reported] -%}
{{ {'asked': asked, 'seconds': (now() - heard | max).total_seconds()} }}`

// Silence is how long ago an entity last reported, even if only to repeat its value. It is measured
// on Home Assistant's clock.
func (c *Client) Silence(ctx context.Context, entityID string) (time.Duration, error) {
	s := c.live.Load()
	if s == nil {
		return 0, errLinkDown
	}
	// The answer is an event, which may come before the subscription's id is known.
	asked, answer := rand.Text(), make(chan float64, 1)
	s.silences.Store(asked, answer)
	defer s.silences.Delete(asked)
	id, err := s.conn.Subscribe(ctx, "render_template", wire.Fields{
		"template": silenceTemplate, "variables": wire.Fields{"entity": entityID, "asked": asked},
	})
	if err != nil {
		return 0, fmt.Errorf("ask when %s last reported: %w", entityID, err)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = s.conn.Call(ctx, "unsubscribe_events", wire.Fields{"subscription": id}, nil) // It ends with the connection anyway.
	}()
	select {
	case seconds := <-answer:
		return time.Duration(max(seconds, 0) * float64(time.Second)), nil
	case <-ctx.Done():
		return 0, fmt.Errorf("wait to hear when %s last reported: %w", entityID, ctx.Err())
	}
}

// takeSilence hands an event to the Silence that waits for it, and says whether it was such an event.
func (s *session) takeSilence(event wire.Event) bool {
	var rendered struct {
		Result struct {
			Asked   string  `json:"asked"`
			Seconds float64 `json:"seconds"`
		} `json:"result"`
	}
	if json.Unmarshal(event.Data, &rendered) != nil || rendered.Result.Asked == "" {
		return false
	}
	if answer, waiting := s.silences.LoadAndDelete(rendered.Result.Asked); waiting {
		answer.(chan float64) <- rendered.Result.Seconds
	}
	return true
}
