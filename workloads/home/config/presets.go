package config

import (
	"encoding/json"
	"fmt"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// compilePresets leaves out a setting whose value no capability could take, and says so.
func compilePresets(verdict *resourcesv1.Verdict, declared []v1.Preset) []*housev1.Preset {
	var presets []*housev1.Preset
	for _, preset := range declared {
		if house.FindPreset(presets, preset.Name) != nil {
			Fail(verdict, "BadPreset", "two presets are named %q, apart from capitals; rename one", preset.Name)
			continue
		}
		compiled := &housev1.Preset{Name: preset.Name}
		for _, setting := range preset.Settings {
			value, usable := valueOf(setting)
			if !usable {
				Fail(verdict, "BadPreset", `the preset %q sets %s to %s; give true or false, a number, a choice, or a colour as "#rrggbb"`,
					preset.Name, setting.Capability, setting.Value.Raw)
				continue
			}
			compiled.Settings = append(compiled.Settings, &housev1.Setting{Device: setting.Device, Kind: setting.Kind, Capability: setting.Capability, Value: value})
		}
		presets = append(presets, compiled)
	}
	return presets
}

func valueOf(setting v1.PresetSetting) (value *housev1.Value, usable bool) {
	if setting.Value == nil {
		return nil, true
	}
	var decoded any
	_ = json.Unmarshal(setting.Value.Raw, &decoded) // It was cut from valid JSON.
	switch typed := decoded.(type) {
	case bool:
		return house.On(typed), true
	case float64:
		return house.Number(typed), true
	case string:
		var red, green, blue uint8
		if _, err := fmt.Sscanf(typed, "#%2x%2x%2x", &red, &green, &blue); err == nil && len(typed) == len("#rrggbb") {
			return house.RGB(red, green, blue), true
		}
		return house.Text(typed), true
	default:
		return nil, false
	}
}

// checkPresets finds settings that can never work. The verdicts are those of the Zones, in order.
func (c *Compiled) checkPresets(verdicts []*resourcesv1.Verdict) {
	for i, zone := range c.Spec.Zones {
		for _, preset := range zone.Spec.Presets {
			for _, setting := range preset.Settings {
				device := c.Imports[setting.Device]
				capability := house.Capability(device, setting.Capability)
				switch value, _ := valueOf(setting); {
				case setting.Device == "":
					if why := c.wrongSort(setting, value); why != "" {
						Fail(verdicts[i], "BadPreset", "the preset %q cannot set a %s: %s", preset.Name, setting.Kind, why)
					}
				case !c.HasEntities:
				case device == nil:
					Fail(verdicts[i], "DeviceMissing", "the preset %q sets %q, and there is no such device; use a name from nova discover", preset.Name, setting.Device)
				case !device.GetAvailable():
				case capability == nil:
					Fail(verdicts[i], "BadPreset", "the preset %q sets %s of %q, which has no such capability", preset.Name, setting.Capability, setting.Device)
				case house.Misfit(capability, value) != "":
					Fail(verdicts[i], "BadPreset", "the preset %q cannot set %q: %s", preset.Name, setting.Device, house.Misfit(capability, value))
				}
			}
		}
	}
}

// wrongSort says why no device of a setting's kind takes that sort of value, such as "30" for 30.
// A level or a choice need not suit them all.
func (c *Compiled) wrongSort(setting v1.PresetSetting, value *housev1.Value) (why string) {
	_, isNumber := value.GetKind().(*housev1.Value_Number)
	for _, device := range c.Imports {
		capability := house.Capability(device, setting.Capability)
		if device.GetKind() != setting.Kind || capability == nil {
			continue
		}
		misfit, shape := house.Misfit(capability, value), capability.GetShape()
		if misfit == "" || shape == housev1.Shape_SHAPE_CHOICE || shape == housev1.Shape_SHAPE_RANGE && isNumber {
			return ""
		}
		why = max(why, misfit) // The same words each time, whatever the map's order.
	}
	return why
}
