package simhouse

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	on          = "on"
	off         = "off"
	unavailable = "unavailable"
)

// entity is a live Entity. Attribute values are replaced, never changed in place.
type entity struct {
	Entity
	domain      string
	registryID  string
	aliases     []*string // nil stands for the entity's name
	list        []listed
	itemsMade   int
	unreachable bool
	deaf        bool
	journey     *time.Timer

	shown   *State // what clients were last told, if anything
	changed time.Time
}

type listed struct {
	Item
	uid string
}

func newEntity(described Entity) *entity {
	e := &entity{Entity: described, registryID: "entry-" + described.EntityID, aliases: []*string{nil}}
	e.domain, _, _ = strings.Cut(e.EntityID, ".")
	e.Attributes = plain(e.Attributes)
	e.Name = cmp.Or(e.Name, e.text("friendly_name"), e.EntityID)
	e.Attributes["friendly_name"] = e.Name
	for _, alias := range e.Aliases {
		e.aliases = append(e.aliases, &alias)
	}
	if e.State == unavailable {
		e.State, e.unreachable = off, true
	}
	if e.domain == "scene" && len(e.Sets) > 0 {
		e.Attributes["entity_id"] = slices.Sorted(maps.Keys(e.Sets))
	}
	if e.Items != nil {
		e.setItems(e.Items)
	}
	return e
}

func (e *entity) state() string {
	if e.unreachable {
		return unavailable
	}
	return cmp.Or(e.State, "unknown")
}

func (e *entity) take(state State) {
	e.halt()
	switch state.State {
	case "":
	case unavailable:
		e.unreachable = true
	default:
		e.State, e.unreachable = state.State, false
	}
	maps.Copy(e.Attributes, plain(state.Attributes))
}

func (e *entity) text(attribute string) string {
	text, _ := e.Attributes[attribute].(string)
	return text
}

func (e *entity) number(attribute string) float64 {
	number, _ := e.Attributes[attribute].(float64)
	return number
}

func (e *entity) supports(features int) bool {
	return int(e.number("supported_features"))&features == features
}

func (e *entity) lists(attribute string, value any) bool {
	list, _ := e.Attributes[attribute].([]any)
	return slices.Contains(list, value)
}

// members lists the entities of a group.
func (e *entity) members() []string {
	if e.domain == "scene" {
		return nil
	}
	return texts(e.Attributes["entity_id"])
}

// texts reads what Home Assistant accepts as a list of strings: a list, or one alone.
func texts(value any) []string {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var all []string
	for _, element := range list {
		if text, isText := element.(string); isText {
			all = append(all, text)
		}
	}
	return all
}

func (e *entity) setItems(items []Item) {
	e.list, e.State = nil, "0"
	for _, item := range items {
		e.addItem(item)
	}
}

func (e *entity) addItem(item Item) {
	e.itemsMade++
	e.list = append(e.list, listed{item, "item-" + strconv.Itoa(e.itemsMade)})
	if !item.Done {
		e.countItems(1)
	}
}

// countItems moves the count and does not recount, because a home may give a count without items.
func (e *entity) countItems(more int) {
	count, _ := strconv.Atoi(e.State)
	e.State = strconv.Itoa(count + more)
}

func (e *entity) halt() {
	if e.journey != nil {
		e.journey.Stop()
		e.journey = nil
	}
}

// later continues an entity's journey after a fraction of its travel time, unless it is halted.
func (h *House) later(e *entity, fraction float64, step func()) {
	e.halt()
	var timer *time.Timer
	timer = time.AfterFunc(time.Duration(e.TravelSeconds*fraction*float64(time.Second)), func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if e.journey == timer {
			step()
			h.settle(e)
		}
	})
	e.journey = timer
}
