package house

import (
	"regexp"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

var labels = map[string]string{
	Color: "Colour", ColorTemperature: "Warmth", TargetTemperature: "Target", TargetTemperatureLow: "Heat to",
	TargetTemperatureHigh: "Cool to", FanMode: "Fan", SwingMode: "Swing", Items: "On the list", MediaTitle: "Playing", MediaArtist: "By",
	"heat_cool": "Heat/cool", "not_home": "Away", "partlycloudy": "Partly cloudy", "clear-night": "Clear",
	"lightning-rainy": "Thunderstorms", "snowy-rainy": "Sleet", "windy-variant": "Windy", "exceptional": "Severe weather",
}

// stateWords are for true and false, by a toggle's name or by the class of a sensor.
var stateWords = map[string][2]string{
	Open: {"Open", "Closed"}, Locked: {"Locked", "Unlocked"}, Muted: {"Muted", "Not muted"},
	"door": {"Open", "Closed"}, "garage_door": {"Open", "Closed"}, "window": {"Open", "Closed"}, "opening": {"Open", "Closed"},
	"motion": {"Motion", "Still"}, "occupancy": {"Occupied", "Empty"}, "presence": {"Home", "Away"},
	"smoke": {"Smoke", "Clear"}, "gas": {"Gas", "Clear"}, "carbon_monoxide": {"Carbon monoxide", "Clear"},
	"moisture": {"Wet", "Dry"}, "battery": {"Low", "Normal"}, "connectivity": {"Connected", "Disconnected"},
	"problem": {"Problem", "OK"}, "lock": {"Unlocked", "Locked"},
}

var identifier = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Label makes a name such as "armed_away" fit for a screen, and leaves what people wrote as it is.
func Label(name string) string {
	if label, known := labels[name]; known {
		return label
	}
	if !identifier.MatchString(name) {
		return name
	}
	return strings.ToUpper(name[:1]) + strings.NewReplacer("_", " ", "-", " ").Replace(name[1:])
}

// OwnLabels returns the labels of those names that need more than a capital and spaces.
func OwnLabels(names ...string) map[string]string {
	own := map[string]string{}
	for _, name := range names {
		if label, known := labels[name]; known {
			own[name] = label
		}
	}
	return own
}

// StateWords are what a screen calls a capability's true and false. Special is false for On and Off.
func StateWords(device *housev1.Device, capability string) (on, off string, special bool) {
	if capability == Reading {
		capability = device.GetClass()
	}
	if words, known := stateWords[capability]; known {
		return words[0], words[1], true
	}
	return "On", "Off", false
}

// IsWayIn reports whether the device is a door, a gate or a window, or senses one.
func IsWayIn(device *housev1.Device) bool {
	switch device.GetClass() {
	case "door", "garage", "garage_door", "gate", "window", "opening":
		return true
	default:
		return false
	}
}

// IsHazardSensor reports whether the device's true means danger.
func IsHazardSensor(device *housev1.Device) bool {
	switch device.GetClass() {
	case "smoke", "gas", "carbon_monoxide", "moisture":
		return device.GetKind() == KindBinarySensor
	default:
		return false
	}
}
