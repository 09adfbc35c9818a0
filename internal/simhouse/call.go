package simhouse

import (
	"context"
	"slices"
	"sync"
	"time"
)

// service is one of Home Assistant's, for one entity.
type service struct {
	needs int // bits of supported_features
	run   effect
}

type effect func(h *House, e *entity, data Attributes) error

const searchMedia = "media_player.search_media"

// answers are the services that change nothing, and return a response.
var answers = map[string]func([]*entity, Attributes) object{
	searchMedia: search, "weather.get_forecasts": forecasts, "calendar.get_events": calendarEvents,
}

func (h *House) receiveCall(ctx context.Context, c *client, id int, request object, tasks *sync.WaitGroup) {
	call := Call{At: time.Now()}
	call.Domain, _ = request["domain"].(string)
	call.Service, _ = request["service"].(string)
	call.Data, _ = request["service_data"].(object)
	target, _ := request["target"].(object)
	call.EntityIDs = append(texts(target["entity_id"]), texts(call.Data["entity_id"])...)

	h.mu.Lock()
	h.calls = append(h.calls[max(0, len(h.calls)+1-keptCalls):], call)
	hook, latency := h.onCall, h.latency
	h.mu.Unlock()

	answer := func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		result, err := h.call(call, request["return_response"] == true)
		h.reply(c, id, result, err)
	}
	// Each call runs by itself, so that a slow one holds up nothing else.
	tasks.Go(func() {
		if hook != nil {
			hook(call)
		}
		if latency > 0 {
			select {
			case <-time.After(latency):
			case <-ctx.Done():
			}
		}
		answer()
	})
}

func (h *House) call(call Call, wantsResponse bool) (object, error) {
	name := call.Domain + "." + call.Service
	s, known := services[name]
	answer, answered := answers[name]
	if !known && !answered {
		return nil, fail("not_found", "Service %s not found.", name)
	}
	if message := h.failNext; message != "" {
		h.failNext = ""
		return nil, fail("home_assistant_error", "%s", message)
	}
	if wantsResponse != answered {
		return nil, invalid("return_response does not suit the action %s", name)
	}
	targets := h.reachable(call.Domain, call.EntityIDs)
	for _, e := range targets {
		if !e.supports(s.needs) {
			return nil, invalid("Entity %s does not support action %s", e.EntityID, name)
		}
	}
	result := object{"context": object{"id": "simulated"}}
	if wantsResponse {
		result["response"] = answer(targets, call.Data)
		return result, nil
	}
	// One entity's failure does not spare the others.
	var failed error
	for i := 0; i < len(targets); i++ {
		e := targets[i]
		for _, member := range h.reachable(call.Domain, e.members()) {
			if member.supports(s.needs) && !slices.Contains(targets, member) {
				targets = append(targets, member)
			}
		}
		if e.deaf || len(e.members()) > 0 {
			continue
		}
		if err := s.run(h, e, call.Data); err != nil && failed == nil {
			failed = err
		}
		h.settle(e)
	}
	return result, failed
}

// reachable leaves out missing and unavailable entities without a word, as Home Assistant does.
func (h *House) reachable(domain string, ids []string) []*entity {
	var found []*entity
	for _, id := range ids {
		if e := h.entities[id]; e != nil && e.domain == domain && !e.unreachable && !e.Disabled && h.phase == running {
			found = append(found, e)
		}
	}
	return found
}

// field reads a required argument of a call.
func field[T any](data Attributes, name string) (T, error) {
	value, given := data[name].(T)
	if !given {
		return value, fail("invalid_format", "expected %T at '%s'", value, name)
	}
	return value, nil
}

func between(data Attributes, name string, low, high float64) (float64, error) {
	value, err := field[float64](data, name)
	if err == nil && (value < low || value > high) {
		err = invalid("Provided %s %g is not valid. Accepted range is %g to %g", name, value, low, high)
	}
	return value, err
}

func become(state string) effect {
	return func(_ *House, e *entity, _ Attributes) error {
		e.halt()
		e.State = state
		return nil
	}
}

// store keeps an argument in an attribute, or in the state when the attribute is "".
func store[T any](argument, attribute string) effect {
	return func(_ *House, e *entity, data Attributes) error {
		value, err := field[T](data, argument)
		switch {
		case err != nil:
		case attribute == "":
			e.State, _ = any(value).(string)
		default:
			e.Attributes[attribute] = value
		}
		return err
	}
}

// choose is store for an argument that must be in the entity's list of choices.
func choose(argument, list, attribute string) effect {
	return func(h *House, e *entity, data Attributes) error {
		choice, err := field[string](data, argument)
		if err != nil {
			return err
		}
		if !e.lists(list, choice) {
			return invalid("Option %s is not valid for entity %s", choice, e.EntityID)
		}
		return store[string](argument, attribute)(h, e, data)
	}
}

// inTurn runs effects until one fails.
func inTurn(effects ...effect) effect {
	return func(h *House, e *entity, data Attributes) error {
		for _, run := range effects {
			if err := run(h, e, data); err != nil {
				return err
			}
		}
		return nil
	}
}
