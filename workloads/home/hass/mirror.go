package hass

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/hass/entity"
)

// stateEvent is one of subscribe_entities.
type stateEvent struct {
	Added   map[string]compressedState `json:"a"`
	Changed map[string]struct {
		Plus  compressedState `json:"+"`
		Minus struct {
			Attributes []string `json:"a"`
		} `json:"-,"` //nolint:staticcheck // The key is "-", and encoding/json does not know the quoted form.
	} `json:"c"`
	Removed []string `json:"r"`
}

type compressedState struct {
	State      *string        `json:"s"`
	Attributes map[string]any `json:"a"`
	Changed    float64        `json:"lc"`
	// Context is an id, or an object with those of its fields that are set or have changed.
	Context any `json:"c"`
}

// tracked is an entity and the device that it is to Nova.
type tracked struct {
	entity.Entity
	// device is nil for a new entity until the registries have been read again, so that nothing
	// hidden or withheld is ever briefly offered.
	device *housev1.Device
	listed bool // in the last inventory
	gone   bool // Home Assistant has no state for it
	// since is the number of refreshes that had begun when it came or went. Only a later one knows of that.
	since int
	// call and user are the ids in its state's context, and byParent says that the context has a parent.
	call, user string
	byParent   bool
}

// mirror is Nova's copy of Home Assistant, kept across connections.
type mirror struct {
	own *ownCalls

	mu         sync.Mutex
	units      entity.Units
	registries *registries
	zones      zoning
	entities   map[string]*tracked
	refreshes  int
	unsettled  bool // entities came or went since the registries were adopted

	// What the observer has yet to hear.
	touched  map[*tracked]struct{}
	reshaped bool
}

func newMirror(temperatureUnit string) *mirror {
	return &mirror{own: newOwnCalls(), units: entity.Units{Household: temperatureUnit}, entities: map[string]*tracked{}, touched: map[*tracked]struct{}{}}
}

func (m *mirror) current() *registries {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.registries
}

// replace starts over from a new connection's snapshot.
func (m *mirror) replace(snapshot stateEvent, r *registries) {
	m.apply(stateEvent{Removed: slices.Collect(maps.Keys(m.entities))})
	m.apply(snapshot)
	m.beginRefresh()
	m.adopt(r)
	m.news()
}

// apply takes in a change of states, and says whether entities came or went.
func (m *mirror) apply(event stateEvent) (cameOrWent bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range event.Removed {
		if t := m.entities[id]; t != nil {
			t.State, t.gone, t.since = entity.Unavailable, true, m.refreshes
			m.touched[t], cameOrWent = struct{}{}, true
		}
	}
	for id, state := range event.Added {
		t := m.entities[id]
		if t == nil {
			t = &tracked{Entity: entity.Entity{ID: id}, since: m.refreshes}
			m.entities[id], cameOrWent = t, true
		}
		t.Attributes, t.gone = make(map[string]any, len(state.Attributes)), false
		t.user, t.byParent = "", false
		m.merge(t, state)
	}
	for id, diff := range event.Changed {
		if t := m.entities[id]; t != nil {
			for _, name := range diff.Minus.Attributes {
				delete(t.Attributes, name)
			}
			if m.merge(t, diff.Plus); diff.Plus.Context != nil {
				m.own.see(t)
			}
		}
	}
	m.unsettled = m.unsettled || cameOrWent
	return cameOrWent
}

func (m *mirror) merge(t *tracked, state compressedState) {
	if state.State != nil {
		t.State = *state.State
	}
	if state.Changed != 0 {
		t.Changed = time.UnixMicro(int64(state.Changed * 1e6))
	}
	switch context := state.Context.(type) {
	case string:
		t.call = context
	case map[string]any:
		t.call, _ = context["id"].(string)
		if id, given := context["user_id"]; given {
			t.user, _ = id.(string)
		}
		if id, given := context["parent_id"]; given {
			t.byParent = id != nil
		}
	}
	maps.Copy(t.Attributes, state.Attributes)
	m.touched[t] = struct{}{}
}

// noteEdit moves the marks of a to-do list.
func (m *mirror) noteEdit(entityID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t := m.entities[entityID]; t != nil {
		t.Edits++
		m.touched[t] = struct{}{}
	}
}

func (m *mirror) beginRefresh() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refreshes++
}

// adopt describes every entity anew from fresh registries, unless they bring nothing new.
func (m *mirror) adopt(r *registries) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.unsettled && reflect.DeepEqual(r, m.registries) {
		return
	}
	m.registries, m.zones, m.units.System = r, importZones(r), r.config.Units.Temperature
	m.unsettled, m.reshaped = false, true
	clear(m.touched)
	for id, t := range m.entities {
		recent := t.since == m.refreshes
		m.unsettled = m.unsettled || recent
		switch {
		// While Home Assistant starts, an entity without a state may only be late.
		case t.gone && !recent && r.config.running():
			delete(m.entities, id)
		case t.device != nil || !recent:
			t.device = m.describe(t)
		}
	}
}

// news returns the devices whose state changed since the last call, or else says that more than
// state did.
func (m *mirror) news() (changed []*housev1.Device, reshaped bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for t := range m.touched {
		if t.device == nil {
			continue
		}
		was := t.device
		t.device = m.describe(t)
		switch {
		case !sameShape(was, t.device):
			m.reshaped = true
		case t.listed && !proto.Equal(was, t.device):
			changed = append(changed, t.device)
		}
	}
	// Clearing a map that once held the whole house would cost as much for each later change.
	m.touched = map[*tracked]struct{}{}
	reshaped, m.reshaped = m.reshaped, false
	return changed, reshaped
}

func (m *mirror) describe(t *tracked) *housev1.Device {
	r := m.registries
	registered := r.entry(t.ID)
	t.Precision = cmp.Or(registered.Options.Sensor.Precision, registered.Options.Sensor.Suggested)
	device := entity.Describe(&t.Entity, m.units, t.device)
	device.Id = objectName(t.ID)
	device.Name, device.Aliases = r.names(registered, cmp.Or(t.Text("friendly_name"), nameFromID(t.ID)))
	device.Zone = m.zones.byArea[r.area(registered)]
	device.Product = r.products[registered.ProductID].name()
	device.Shown = whyNotShown(t, registered) == ""
	device.Spoken = r.exposure.exposes(&t.Entity, registered)
	device.ChangedAt = timestamppb.New(t.Changed)
	if t.byParent {
		device.Cause = housev1.Cause_CAUSE_AUTOMATION
	} else if t.user != "" {
		device.Cause = housev1.Cause_CAUSE_USER
	}
	for _, member := range t.Members() {
		device.Members = append(device.Members, objectName(member))
	}
	if !device.Available && device.Members == nil {
		device.Members = t.device.GetMembers()
	}
	return device
}

// sameShape compares all that an index of the house may depend on and that a state can change.
func sameShape(a, b *housev1.Device) bool {
	return a.GetName() == b.GetName() && a.GetClass() == b.GetClass() && a.GetSpoken() == b.GetSpoken() &&
		slices.Equal(a.GetAliases(), b.GetAliases()) && slices.Equal(a.GetMembers(), b.GetMembers()) &&
		slices.EqualFunc(a.GetCapabilities(), b.GetCapabilities(), func(x, y *housev1.Capability) bool {
			return x.GetName() == y.GetName() && x.GetShape() == y.GetShape() && slices.Equal(x.GetChoices(), y.GetChoices())
		})
}
