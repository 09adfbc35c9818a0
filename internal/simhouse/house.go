// Package simhouse is a simulated house that speaks Home Assistant's WebSocket protocol.
package simhouse

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"
)

// keptCalls bounds the record of a house that runs for weeks.
const keptCalls = 10_000

// House is an http.Handler that serves /api/websocket. Its methods are safe for concurrent use,
// and those that take an entity id panic on one that the home lacks.
type House struct {
	token, userToken string

	mu       sync.Mutex
	home     Home // without its entities
	entities map[string]*entity
	products map[string]string    // the area of each
	groups   map[string][]*entity // by member
	clients  map[*client]struct{}
	calls    []Call
	onCall   func(Call)
	faults
}

// Call is a service call that the house received.
type Call struct {
	Domain, Service string
	EntityIDs       []string
	Data            Attributes
	At              time.Time
}

// New makes a running house.
func New(home Home) *House {
	h := &House{token: rand.Text(), userToken: rand.Text(), clients: map[*client]struct{}{}}
	h.Reset(home)
	return h
}

// Token is an administrator's access token.
func (h *House) Token() string { return h.token }

// UserToken is the access token of a user who is no administrator.
func (h *House) UserToken() string { return h.userToken }

// Reset replaces the house with home and forgets past calls. Clients stay connected and are told
// what differs.
func (h *House) Reset(home Home) {
	h.mu.Lock()
	defer h.mu.Unlock()
	before, old := h.registries(), h.entities
	h.entities, h.products, h.groups = map[string]*entity{}, map[string]string{}, map[string][]*entity{}
	for _, described := range home.Entities {
		h.add(described, old[described.EntityID])
	}
	home.Name, home.TimeZone = cmp.Or(home.Name, "Home"), cmp.Or(home.TimeZone, "UTC")
	home.TemperatureUnit = cmp.Or(home.TemperatureUnit, "°C")
	home.Floors, home.Areas, home.Entities = slices.Clone(home.Floors), slices.Clone(home.Areas), nil
	h.home, h.calls = home, nil

	var changed []*entity
	for id, e := range old {
		e.halt()
		if h.entities[id] == nil {
			e.Disabled = true
			changed = append(changed, e)
		}
	}
	h.publish(slices.AppendSeq(changed, maps.Values(h.entities))...)
	if len(h.clients) > 0 && !reflect.DeepEqual(before, h.registries()) {
		h.fire("entity_registry_updated")
	}
}

func (h *House) add(described Entity, was *entity) {
	e := newEntity(described)
	if was != nil {
		e.shown, e.changed = was.shown, was.changed
	}
	if e.Product != "" {
		if _, known := h.products[e.Product]; !known {
			h.products[e.Product] = e.Area
		}
		if h.products[e.Product] == e.Area {
			e.Area = ""
		}
	}
	for _, member := range e.members() {
		h.groups[member] = append(h.groups[member], e)
	}
	h.entities[e.EntityID] = e
}

// registries is all that a client learns by asking, and not from states.
func (h *House) registries() []any {
	if len(h.clients) == 0 {
		return nil
	}
	return []any{h.home, h.products, h.entries()}
}

// Set changes an entity as its device would. An empty state keeps the present one, and
// attributes are merged over those that it has.
func (h *House) Set(entityID, state string, attributes Attributes) {
	h.change(entityID, func(e *entity) { e.take(State{state, attributes}) })
}

// SetItems replaces what is on a to-do list.
func (h *House) SetItems(entityID string, items []Item) {
	h.change(entityID, func(e *entity) { e.setItems(items) })
}

// Items returns what is on a to-do list.
func (h *House) Items(entityID string) []Item {
	h.mu.Lock()
	defer h.mu.Unlock()
	var items []Item
	for _, item := range h.must(entityID).list {
		items = append(items, item.Item)
	}
	return items
}

// States returns every entity's state. Unlike a client's view, it includes what a device
// remembers, such as the brightness of a lamp that is off.
func (h *House) States() map[string]State {
	h.mu.Lock()
	defer h.mu.Unlock()
	states := make(map[string]State, len(h.entities))
	for id, e := range h.entities {
		states[id] = State{e.state(), maps.Clone(e.Attributes)}
	}
	return states
}

// Calls lists the latest 10,000 service calls since the last Reset, oldest first.
func (h *House) Calls() []Call {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.calls)
}

// OnCall has hook called as each service call arrives, before it takes effect. The hook may use
// the house.
func (h *House) OnCall(hook func(Call)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.onCall = hook
}

func (h *House) change(entityID string, edit func(*entity)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	e := h.must(entityID)
	edit(e)
	h.settle(e)
}

func (h *House) must(entityID string) *entity {
	e := h.entities[entityID]
	if e == nil {
		panic(fmt.Sprintf("simhouse: the home has no entity %q", entityID))
	}
	return e
}
