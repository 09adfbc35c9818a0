package simhouse

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// view is the entity as Home Assistant shows it, or nil when it has no state.
func (e *entity) view() *State {
	if e.Disabled {
		return nil
	}
	attributes := maps.Clone(e.Attributes)
	switch {
	case e.unreachable:
		maps.DeleteFunc(attributes, func(name string, _ any) bool { return !describesAbility(name) })
	case e.domain == "light":
		viewLight(e, attributes)
	case e.domain == "media_player" && e.State == off:
		maps.DeleteFunc(attributes, func(name string, _ any) bool { return !describesAbility(name) })
	}
	return &State{e.state(), attributes}
}

// describesAbility picks the attributes that an entity keeps when it has no readings.
func describesAbility(name string) bool {
	switch name {
	case "friendly_name", "device_class", "state_class", "unit_of_measurement", "options", "assumed_state":
		return true
	}
	for _, part := range []string{"supported_", "_modes", "_list", "step", "min", "max"} {
		if strings.HasPrefix(name, part) || strings.HasSuffix(name, part) {
			return true
		}
	}
	return false
}

// settle tells clients about a change to an entity and to the groups that hold it.
func (h *House) settle(e *entity) {
	changed := []*entity{e}
	for i := 0; i < len(changed); i++ {
		for _, group := range h.groups[changed[i].EntityID] {
			if !slices.Contains(changed, group) {
				h.followMembers(group)
				changed = append(changed, group)
			}
		}
	}
	h.publish(changed...)
}

// followMembers makes a group read as its first active member, or else its first reachable one.
func (h *House) followMembers(group *entity) {
	var lead *entity
	for _, id := range group.members() {
		member := h.entities[id]
		if member != nil && !member.unreachable && (lead == nil || !active(lead) && active(member)) {
			lead = member
		}
	}
	if group.unreachable = lead == nil; group.unreachable {
		return
	}
	group.State = lead.State
	for name, value := range lead.Attributes {
		if !describesAbility(name) && name != "entity_id" {
			group.Attributes[name] = value
		}
	}
}

func active(e *entity) bool { return e.State != off && e.State != "closed" && e.State != "locked" }

// publish sends subscribers what differs from what they were last told.
func (h *House) publish(entities ...*entity) {
	added, changed, removed := object{}, object{}, []string{}
	for _, e := range entities {
		was, now := e.shown, e.view()
		e.shown = now
		if was == nil || now != nil && was.State != now.State {
			e.changed = time.Now()
		}
		switch {
		case reflect.DeepEqual(was, now):
		case now == nil:
			removed = append(removed, e.EntityID)
		case was == nil:
			added[e.EntityID] = e.compressed()
		default:
			changed[e.EntityID] = difference(was, now)
		}
	}
	if h.phase == starting {
		return
	}
	if len(removed) > 0 {
		h.emit(stateEvents, object{"r": removed})
	}
	if len(added) > 0 {
		h.emit(stateEvents, object{"a": added})
	}
	if len(changed) > 0 {
		h.emit(stateEvents, object{"c": changed})
	}
}

func (h *House) snapshot() object {
	states := object{}
	for id, e := range h.entities {
		if e.shown != nil && h.phase != starting {
			states[id] = e.compressed()
		}
	}
	return object{"a": states}
}

func (e *entity) compressed() object {
	return object{"s": e.shown.State, "a": e.shown.Attributes, "c": "simulated", "lc": seconds(e.changed)}
}

func difference(was, now *State) object {
	plus, attributes, gone := object{"lu": seconds(time.Now())}, object{}, []string{}
	if was.State != now.State {
		plus = object{"s": now.State, "lc": seconds(time.Now())}
	}
	for name, value := range now.Attributes {
		if old, had := was.Attributes[name]; !had || !reflect.DeepEqual(old, value) {
			attributes[name] = value
		}
	}
	for name := range was.Attributes {
		if _, has := now.Attributes[name]; !has {
			gone = append(gone, name)
		}
	}
	diff := object{"+": plus}
	if len(attributes) > 0 {
		plus["a"] = attributes
	}
	if len(gone) > 0 {
		diff["-"] = object{"a": gone}
	}
	return diff
}

func seconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }
