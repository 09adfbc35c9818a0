package hass

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/hass/entity"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// ErrNotSent is wrapped by the error of a command that certainly did not reach Home Assistant.
var ErrNotSent = wire.ErrNotSent

var errLinkDown = fmt.Errorf("%w: the link is down", ErrNotSent)

// Command sets one capability of one entity.
type Command struct {
	EntityID, Capability string
	Value                *housev1.Value
}

// RefusedError says that a command was declined.
type RefusedError struct {
	// Reason is a clause that can be spoken.
	Reason string
}

func (e *RefusedError) Error() string { return e.Reason }

// serviceCall carries one or more commands to one or more entities.
type serviceCall struct {
	entity.Call
	domain   string
	entities []string
	commands []int // indexes into those given to Send
}

// Send sends each command once, in as few service calls as it can, and waits for the answers. One
// entity's commands go in order, and different entities' together. Each command's error is nil,
// wraps ErrNotSent, is a *RefusedError, or else means that its fate is unknown. Nil does not mean
// done: Home Assistant skips what it cannot reach and still reports success.
func (c *Client) Send(ctx context.Context, commands []Command) []error {
	errs := make([]error, len(commands))
	s := c.live.Load()
	if s == nil {
		for i := range errs {
			errs[i] = errLinkDown
		}
		return errs
	}
	for _, round := range c.mirror.plan(commands, errs) {
		var sending sync.WaitGroup
		for _, call := range shareAmongEntities(round) {
			sending.Go(func() {
				err := s.send(ctx, call)
				for _, i := range call.commands {
					errs[i] = err
				}
			})
		}
		sending.Wait()
	}
	return errs
}

// plan returns every entity's first call, then every entity's second, and so on. It puts in errs
// why a command has no call.
func (m *mirror) plan(commands []Command, errs []error) (rounds [][]*serviceCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	planned := map[string][]*serviceCall{}
	for i, command := range commands {
		t := m.entities[command.EntityID]
		if t == nil {
			errs[i] = &RefusedError{"Home Assistant no longer has it"}
			continue
		}
		call, err := entity.Set(&t.Entity, m.units, command.Capability, command.Value)
		if err != nil {
			errs[i] = &RefusedError{err.Error()}
			continue
		}
		earlier := planned[t.ID]
		if len(earlier) > 0 && earlier[len(earlier)-1].absorb(call, i) {
			continue
		}
		if len(earlier) == len(rounds) {
			rounds = append(rounds, nil)
		}
		next := &serviceCall{Call: call, domain: t.Domain(), entities: []string{t.ID}, commands: []int{i}}
		rounds[len(earlier)] = append(rounds[len(earlier)], next)
		planned[t.ID] = append(earlier, next)
	}
	return rounds
}

// absorb adds another call's arguments to this one, if it is to the same service and adds to it.
func (s *serviceCall) absorb(other entity.Call, command int) bool {
	// Two calls without arguments are two presses, or two tracks skipped.
	if other.Service != s.Service || other.Lookup != entity.NoLookup || len(s.Data)+len(other.Data) == 0 {
		return false
	}
	data := union(s.Data, other.Data)
	if len(data) < len(s.Data)+len(other.Data) || data["rgb_color"] != nil && data["color_temp_kelvin"] != nil {
		return false
	}
	s.Data, s.Defaults, s.commands = data, union(s.Defaults, other.Defaults), append(s.commands, command)
	return true
}

func union(under, over map[string]any) map[string]any {
	both := make(map[string]any, len(under)+len(over))
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}

// shareAmongEntities joins the calls that differ only in their target.
func shareAmongEntities(calls []*serviceCall) []*serviceCall {
	var shared []*serviceCall
	for _, call := range calls {
		call.Data = union(call.Defaults, call.Data)
		i := slices.IndexFunc(shared, func(other *serviceCall) bool {
			return call.Lookup == entity.NoLookup && other.domain == call.domain && other.Service == call.Service && reflect.DeepEqual(other.Data, call.Data)
		})
		if i < 0 {
			shared = append(shared, call)
			continue
		}
		shared[i].entities = append(shared[i].entities, call.entities...)
		shared[i].commands = append(shared[i].commands, call.commands...)
	}
	return shared
}

func (s *session) send(ctx context.Context, call *serviceCall) error {
	switch call.Lookup {
	case entity.FindMedia:
		return s.playByName(ctx, call)
	case entity.FindOpenItem, entity.FindItem:
		return s.changeItem(ctx, call)
	default:
		return s.callService(ctx, call)
	}
}

func (s *session) callService(ctx context.Context, call *serviceCall) error {
	var result struct {
		Context struct {
			ID string `json:"id"`
		} `json:"context"`
	}
	err := s.conn.Call(ctx, "call_service", wire.Fields{
		"domain": call.domain, "service": call.Service, "target": wire.Fields{"entity_id": call.entities}, "service_data": call.Data,
	}, &result)
	if err == nil {
		s.mirror.own.sent.Add(result.Context.ID, struct{}{})
	}
	answer, answered := errors.AsType[*wire.Error](err)
	if !answered {
		return err
	}
	switch answer.Code {
	case "not_found", "invalid_format", "unauthorized":
		return refusal(answer)
	case "service_validation_error", "home_assistant_error":
		// With several targets, one may have failed after the others obeyed.
		if len(call.entities) == 1 {
			return refusal(answer)
		}
	}
	return err
}

func refusal(answer *wire.Error) error {
	if answer.Code == "unauthorized" {
		return &RefusedError{"Nova's user in Home Assistant may not control it"}
	}
	return &RefusedError{"Home Assistant said: " + strings.TrimSuffix(strings.TrimPrefix(answer.Message, "Validation error: "), ".")}
}
