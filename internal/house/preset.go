package house

import (
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// The presets that every zone has, until it or a zone around it declares one of the same name.
const (
	PresetOn     = "On"
	PresetBright = "Bright"
	PresetSoft   = "Soft"
)

var builtInPresets = []*housev1.Preset{
	{Name: PresetOn, Settings: []*housev1.Setting{{Kind: KindLight, Capability: Power, Value: On(true)}}},
	{Name: PresetBright, Settings: []*housev1.Setting{
		{Kind: KindLight, Capability: Power, Value: On(true)},
		{Kind: KindLight, Capability: Brightness, Value: Number(100)},
		{Kind: KindLight, Capability: ColorTemperature, Value: Number(4000)},
	}},
	// A lamp that cannot dim stays as it is.
	{Name: PresetSoft, Settings: []*housev1.Setting{
		{Kind: KindLight, Capability: Brightness, Value: Number(35)},
		{Kind: KindLight, Capability: ColorTemperature, Value: Number(2500)},
	}},
}

// FindPreset returns the preset of that name, in any letter case, or nil.
func FindPreset(presets []*housev1.Preset, name string) *housev1.Preset {
	for _, preset := range presets {
		if strings.EqualFold(preset.GetName(), name) {
			return preset
		}
	}
	return nil
}

// presetIn is the zone's own preset of that name, or else that of the nearest zone around it.
func (l *Layout) presetIn(zoneID, name string) *housev1.Preset {
	for zone := range l.Lineage(zoneID) {
		if preset := FindPreset(zone.GetPresets(), name); preset != nil {
			return preset
		}
	}
	return FindPreset(builtInPresets, name)
}

// PresetActions lists what applying a preset to a zone does. Each device follows the preset that
// holds in its own zone, and excluded zones on the way are left alone.
func (h *House) PresetActions(zoneID, name string) []*housev1.Action {
	var actions []*housev1.Action
	// A preset may also name devices beyond its zone. They come first, so their own zone's has the last word.
	for _, zone := range h.zones {
		if preset := FindPreset(zone.GetPresets(), name); preset != nil && h.reachesZone(zoneID, zone.GetId()) {
			for _, setting := range preset.GetSettings() {
				if id := setting.GetDevice(); id != "" && !h.Within(h.Device(id).GetZone(), zone.GetId()) {
					actions = append(actions, set(id, setting, setting.GetValue()))
				}
			}
		}
	}
	// So has a named device over its kind, even when it is named through a group.
	var named []*housev1.Action
	for _, device := range h.devices {
		if !h.reachesZone(zoneID, device.GetZone()) {
			continue
		}
		settings := h.presetIn(device.GetZone(), name).GetSettings()
		for _, setting := range settings {
			if setting.GetDevice() == device.GetId() {
				named = append(named, set(device.GetId(), setting, setting.GetValue()))
			} else if value, fits := fit(device, setting); fits && !h.namedIn(settings, device) {
				actions = append(actions, set(device.GetId(), setting, value))
			}
		}
	}
	return append(actions, named...)
}

func (h *House) namedIn(settings []*housev1.Setting, device *housev1.Device) bool {
	return slices.ContainsFunc(settings, func(setting *housev1.Setting) bool {
		return setting.GetDevice() == device.GetId() || slices.Contains(h.Device(setting.GetDevice()).GetMembers(), device.GetId())
	})
}

// fit is the nearest that a device comes to a setting for its kind: one lamp is not as warm as another.
func fit(device *housev1.Device, setting *housev1.Setting) (*housev1.Value, bool) {
	capability, value := Capability(device, setting.GetCapability()), setting.GetValue()
	// A group's members are reached one by one.
	if device.GetKind() != setting.GetKind() || capability == nil || !device.GetShown() || device.GetExcluded() || len(device.GetMembers()) > 0 {
		return nil, false
	}
	if _, isNumber := value.GetKind().(*housev1.Value_Number); isNumber && capability.GetShape() == housev1.Shape_SHAPE_RANGE {
		return Number(min(max(value.GetNumber(), capability.GetMin()), capability.GetMax())), true
	}
	return value, capability.GetShape() != housev1.Shape_SHAPE_CHOICE || slices.Contains(capability.GetChoices(), value.GetText())
}

func set(device string, setting *housev1.Setting, value *housev1.Value) *housev1.Action {
	return &housev1.Action{Target: &housev1.Action_Device{Device: device}, Capability: setting.GetCapability(), Value: value}
}

// PresetNames lists, by zone, the presets that do something there: the built-in ones first.
func (h *House) PresetNames() map[string][]string {
	names := map[string][]string{}
	offer := func(from, name string) {
		for zoneID := range h.Reaching(from) {
			if !slices.ContainsFunc(names[zoneID], func(other string) bool { return strings.EqualFold(other, name) }) {
				names[zoneID] = append(names[zoneID], name)
			}
		}
	}
	offerWhereUsed := func(device *housev1.Device, presets []*housev1.Preset) {
		for _, preset := range presets {
			if slices.ContainsFunc(h.presetIn(device.GetZone(), preset.GetName()).GetSettings(), func(setting *housev1.Setting) bool {
				_, fits := fit(device, setting)
				return fits || setting.GetDevice() == device.GetId()
			}) {
				offer(device.GetZone(), preset.GetName())
			}
		}
	}
	for i := range builtInPresets {
		for _, device := range h.devices {
			offerWhereUsed(device, builtInPresets[i:i+1])
		}
	}
	for _, zone := range h.zones {
		for _, preset := range zone.GetPresets() {
			offer(zone.GetId(), preset.GetName())
		}
	}
	for _, device := range h.devices {
		for zone := range h.Lineage(device.GetZone()) {
			offerWhereUsed(device, zone.GetPresets())
		}
	}
	return names
}
