package hass

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// entriesPerRequest keeps each answer small enough not to stall Home Assistant.
const entriesPerRequest = 1000

// registries is all that Home Assistant knows about the house apart from states. It is never
// changed once fetched.
type registries struct {
	config   coreConfig
	floors   []place
	areas    []place
	products map[string]product
	entries  map[string]*entry // by entity id
	exposure exposure
	// nullAliases is false for older releases, whose aliases only ever add to the computed name.
	nullAliases bool
}

type coreConfig struct {
	Name      string  `json:"location_name"`
	TimeZone  string  `json:"time_zone"`
	State     string  `json:"state"`
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Currency  string  `json:"currency"`
	Units     struct {
		Temperature string `json:"temperature"`
	} `json:"unit_system"`
}

func (c coreConfig) running() bool { return c.State == "RUNNING" }

// place is a floor or an area.
type place struct {
	AreaID  string   `json:"area_id"`
	FloorID string   `json:"floor_id"`
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
}

// product is what Home Assistant calls a device.
type product struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	UserName string `json:"name_by_user"`
	AreaID   string `json:"area_id"`
	ParentID string `json:"parent_device_id"`
	NextPart string `json:"next_name_part"`
}

func (p product) name() string { return cmp.Or(p.UserName, p.Name) }

type entry struct {
	ID           string `json:"id"`
	EntityID     string `json:"entity_id"`
	Name         string `json:"name"`
	OriginalName string `json:"original_name"`
	NextPart     string `json:"next_name_part"`
	AreaID       string `json:"area_id"`
	ProductID    string `json:"device_id"`
	Category     string `json:"entity_category"`
	HiddenBy     string `json:"hidden_by"`
	DisabledBy   string `json:"disabled_by"`
	// Aliases holds nil in place of the computed name.
	Aliases []*string `json:"aliases"`
	Options struct {
		Conversation struct {
			Expose *bool `json:"should_expose"`
		} `json:"conversation"`
		Sensor struct {
			Precision *int `json:"display_precision"`
			Suggested *int `json:"suggested_display_precision"`
		} `json:"sensor"`
	} `json:"options"`
}

var noEntry = &entry{}

func (r *registries) entry(entityID string) *entry { return cmp.Or(r.entries[entityID], noEntry) }

// area is the entity's own, else its product's, else that of the product's parent.
func (r *registries) area(e *entry) string {
	product := r.products[e.ProductID]
	return cmp.Or(e.AreaID, product.AreaID, r.products[product.ParentID].AreaID)
}

// names returns what to call an entity, and its other names. Shown is its name in Home Assistant's
// state.
func (r *registries) names(e *entry, shown string) (name string, aliases []string) {
	var names []string
	// Taking the computed name out of the aliases switches it off for voice.
	if len(e.Aliases) == 0 || slices.Contains(e.Aliases, nil) || !r.nullAliases {
		names = append(names, shown, r.computedName(e))
	}
	for _, alias := range e.Aliases {
		if alias != nil {
			names = append(names, *alias)
		}
	}
	var distinct []string
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" && !slices.ContainsFunc(distinct, func(seen string) bool { return strings.EqualFold(seen, name) }) {
			distinct = append(distinct, name)
		}
	}
	if len(distinct) == 0 {
		return shown, nil
	}
	return distinct[0], distinct[1:]
}

// computedName is the name that Home Assistant's own assistant uses. It leaves out a product's
// name, or adds its parent's, where the owner said so.
func (r *registries) computedName(e *entry) string {
	if e.NextPart == "" {
		return ""
	}
	name := cmp.Or(e.Name, e.OriginalName)
	if product := r.products[e.ProductID]; e.NextPart == "device" {
		name = product.name() + " " + name
		if product.NextPart == "parent_device" {
			name = r.products[product.ParentID].name() + " " + name
		}
	}
	return name
}

func fetchRegistries(ctx context.Context, conn *wire.Conn) (*registries, error) {
	r := &registries{products: map[string]product{}, entries: map[string]*entry{}}
	var products []product
	var entries []*entry
	for _, request := range []struct {
		kind   string
		result any
	}{
		{"get_config", &r.config},
		{"config/floor_registry/list", &r.floors},
		{"config/area_registry/list", &r.areas},
		{"config/device_registry/list", &products},
		{"config/entity_registry/list", &entries},
	} {
		if err := conn.Call(ctx, request.kind, nil, request.result); err != nil {
			return nil, fmt.Errorf("%s: %w", request.kind, err)
		}
	}
	for _, product := range products {
		r.products[product.ID] = product
	}
	var enabled []string
	for _, e := range entries {
		if r.entries[e.EntityID] = e; e.DisabledBy == "" {
			enabled = append(enabled, e.EntityID)
		}
	}
	// The list leaves out aliases.
	for ids := range slices.Chunk(enabled, entriesPerRequest) {
		var extended map[string]*entry
		if err := conn.Call(ctx, "config/entity_registry/get_entries", wire.Fields{"entity_ids": ids}, &extended); err != nil {
			return nil, fmt.Errorf("read aliases: %w", err)
		}
		for id, e := range extended {
			if e != nil {
				r.entries[id] = e
				r.nullAliases = r.nullAliases || slices.Contains(e.Aliases, nil)
			}
		}
	}
	var err error
	r.exposure, err = fetchExposure(ctx, conn)
	return r, err
}
