package entity

import (
	"math"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	brightnessTolerance = 2
	// kelvinTolerance allows for lamps that count in mireds, 42 K apart at daylight.
	kelvinTolerance = 50
)

func plainSwitch(d *description) {
	d.toggle(house.Power, toToggle(d.State), either(call("turn_on"), call("turn_off")))
}

// group is the old kind that mixes domains. Switching it whole would open any door in it, so it is
// only ever set through its members.
func group(d *description) {
	d.toggle(house.Power, toToggle(d.State), func(bool) Call { return Call{refusal: "its members are unknown"} })
}

func light(d *description) {
	plainSwitch(d)
	modes := d.texts("supported_color_modes")
	if slices.ContainsFunc(modes, func(mode string) bool { return mode != "onoff" && mode != unknown }) {
		d.percent(house.Brightness, brightness(d), brightnessTolerance, func(level float64) Call {
			if level == 0 {
				return call("turn_off")
			}
			return callWith("turn_on", "brightness", math.Round(level*255/100))
		})
	}
	// Home Assistant derives a colour from a white, but the lamp shows only one of them at a time.
	var kelvin, color *housev1.Value
	switch mode := d.Text("color_mode"); {
	case d.State != on:
	case mode == "color_temp":
		kelvin = d.number("color_temp_kelvin")
	case isColorMode(mode):
		color = toColor(d.Attributes["rgb_color"])
	}
	if slices.Contains(modes, "color_temp") {
		whites := span{"K", d.numberOr("min_color_temp_kelvin", 2000), d.numberOr("max_color_temp_kelvin", 6535), 100, kelvinTolerance}
		d.ranged(house.ColorTemperature, kelvin, whites, func(kelvin float64) Call {
			return callWith("turn_on", "color_temp_kelvin", math.Round(kelvin))
		})
	}
	if slices.ContainsFunc(modes, isColorMode) {
		d.add(house.Color, housev1.Shape_SHAPE_COLOR, color, func(value *housev1.Value) Call {
			c := value.GetColor()
			return callWith("turn_on", "rgb_color", []uint32{c.GetRed(), c.GetGreen(), c.GetBlue()})
		})
	}
	d.listed(house.Effect, "effect", "effect_list", "turn_on")
}

func isColorMode(mode string) bool {
	return mode == "hs" || mode == "xy" || mode == "rgb" || mode == "rgbw" || mode == "rgbww"
}

func brightness(d *description) *housev1.Value {
	if d.State == off {
		return house.Number(0)
	}
	return mapNumber(d.number("brightness"), func(raw float64) float64 { return max(1, math.Round(raw*100/255)) })
}

func toColor(raw any) *housev1.Value {
	channels, _ := raw.([]any)
	if len(channels) != 3 {
		return nil
	}
	channel := func(i int) uint8 { return uint8(min(max(toNumber(channels[i]).GetNumber(), 0), 255)) }
	return house.RGB(channel(0), channel(1), channel(2))
}
