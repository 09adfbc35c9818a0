package panel

import (
	"cmp"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	"nova.home.arpa/nova/internal/house"
)

const schemaVersion = 1

// arranger holds what the screens of one house share.
type arranger struct {
	house    *house.House
	byName   *collate.Collator
	children map[string][]*housev1.Zone
	shownIn  map[string][]*housev1.Device
	presets  map[string][]string
	lit      map[string]bool // the zones with a light to switch
}

// Arrange describes every screen. Nothing in it depends on a device's state, so nothing moves under a finger.
func Arrange(now *house.House, householdName string) *panelv1.Layout {
	a := arranger{
		house: now, byName: collate.New(language.Und, collate.Numeric), presets: now.PresetNames(),
		children: map[string][]*housev1.Zone{}, shownIn: map[string][]*housev1.Device{}, lit: map[string]bool{},
	}
	for _, zone := range now.Zones() {
		parent := now.Zone(zone.GetParent()).GetId()
		a.children[parent] = append(a.children[parent], zone)
	}
	for _, device := range now.Devices() {
		// Cameras have their own page, which knows who may see each.
		if !device.GetShown() || device.GetKind() == house.KindCamera {
			continue
		}
		zone := now.Zone(device.GetZone()).GetId()
		a.shownIn[zone] = append(a.shownIn[zone], device)
		if device.GetKind() == house.KindLight && !device.GetExcluded() {
			for id := range now.Reaching(zone) {
				a.lit[id] = true
			}
		}
	}
	return &panelv1.Layout{Version: schemaVersion, Screens: a.screens(&housev1.Zone{Name: householdName})}
}

// screens returns the zone's own, and then those of the zones inside it: floors before lone rooms.
func (a arranger) screens(zone *housev1.Zone) []*panelv1.Screen {
	id := zone.GetId()
	inner := a.children[id]
	slices.SortFunc(inner, func(x, y *housev1.Zone) int {
		return cmp.Or(trueFirst(len(a.children[x.GetId()]) > 0, len(a.children[y.GetId()]) > 0), a.byName.CompareString(x.GetName(), y.GetName()))
	})
	screen := &panelv1.Screen{Zone: id, Title: zone.GetName(), Icon: zoneIcon(zone, len(inner) > 0), Nests: len(inner) > 0, Sections: a.sections(zone)}
	if a.lit[id] {
		screen.On = presetShortcut(id, house.PresetOn)
		screen.Off = &panelv1.Shortcut{Label: "Off", Action: &housev1.Action{
			Target: &housev1.Action_Scope{Scope: &housev1.Scope{Zone: id, Kind: house.KindLight}}, Capability: house.Power, Value: house.On(false),
		}}
	}
	for _, name := range a.presets[id] {
		// Where nothing dims, Bright would only repeat On.
		repeatsOn := name == house.PresetBright && !slices.Contains(a.presets[id], house.PresetSoft) && house.FindPreset(zone.GetPresets(), name) == nil
		if (name != house.PresetOn || screen.GetOn() == nil) && !repeatsOn {
			screen.Presets = append(screen.Presets, presetShortcut(id, name))
		}
	}
	screens := []*panelv1.Screen{screen}
	for _, child := range inner {
		screens = append(screens, a.screens(child)...)
	}
	return screens
}

func presetShortcut(zone, name string) *panelv1.Shortcut {
	return &panelv1.Shortcut{Label: name, Action: &housev1.Action{Target: &housev1.Action_Scope{Scope: &housev1.Scope{Zone: zone, Preset: name}}}}
}

func (a arranger) sections(zone *housev1.Zone) []*panelv1.Section {
	inner, own := &panelv1.Section{}, a.shownIn[zone.GetId()]
	for _, child := range a.children[zone.GetId()] {
		inner.Zones = append(inner.Zones, child.GetId())
	}
	sections := []*panelv1.Section{inner}
	switch {
	case zone.GetId() == "":
		var doors []*housev1.Device
		for _, device := range a.house.Devices() {
			if device.GetShown() && secures(device) {
				doors = append(doors, device)
			}
		}
		own = slices.DeleteFunc(slices.Clone(own), secures)
		sections = append(sections, a.section("Doors and security", doors, ""), a.section("Around the house", own, ""))
	case len(inner.GetZones()) > 0:
		sections = append(sections, a.section("Also here", own, zone.GetName()))
	default:
		sections = append(sections, a.section("", own, zone.GetName()))
	}
	return slices.DeleteFunc(sections, func(s *panelv1.Section) bool { return len(s.GetZones())+len(s.GetReadings())+len(s.GetCards()) == 0 })
}

// secures picks what people check before bed, wherever it is.
func secures(device *housev1.Device) bool {
	kind := device.GetKind()
	return kind == house.KindLock || kind == house.KindAlarmPanel || kind == house.KindCover && house.IsWayIn(device) && device.GetClass() != "window"
}

func (a arranger) section(title string, devices []*housev1.Device, zoneName string) *panelv1.Section {
	products := byProduct(devices)
	cards := make(map[*housev1.Device]*panelv1.Card, len(products))
	for _, product := range products {
		cards[product[0]] = describe(product, zoneName)
	}
	// Cards of one height sit together, with lamps first.
	slices.SortFunc(products, func(x, y []*housev1.Device) int {
		first, second := x[0], y[0]
		return cmp.Or(trueFirst(hasBody(cards[first]), hasBody(cards[second])),
			trueFirst(first.GetKind() == house.KindLight, second.GetKind() == house.KindLight),
			cmp.Compare(first.GetKind(), second.GetKind()), a.byName.CompareString(first.GetName(), second.GetName()), cmp.Compare(first.GetId(), second.GetId()))
	})
	section := &panelv1.Section{Title: title}
	for _, product := range products {
		if settings(product[0]) > 0 {
			section.Cards = append(section.Cards, cards[product[0]])
		} else {
			section.Readings = append(section.Readings, cards[product[0]])
		}
	}
	return section
}

func hasBody(card *panelv1.Card) bool {
	return slices.ContainsFunc(card.GetControls(), func(control *panelv1.Control) bool { return control.GetPlace() == panelv1.Place_PLACE_BODY })
}

func trueFirst(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	default:
		return 1
	}
}
