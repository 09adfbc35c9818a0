package simhouse

import "slices"

var colorModes = []string{"hs", "xy", "rgb", "rgbw", "rgbww"}

// colorMode is the mode in which the lamp shows colours, or "".
func colorMode(e *entity) string {
	for _, mode := range texts(e.Attributes["supported_color_modes"]) {
		if slices.Contains(colorModes, mode) {
			return mode
		}
	}
	return ""
}

func dims(e *entity) bool {
	return slices.ContainsFunc(texts(e.Attributes["supported_color_modes"]), func(mode string) bool { return mode != "onoff" })
}

// lightOn ignores what the lamp cannot do, as Home Assistant does.
func lightOn(_ *House, e *entity, data Attributes) error {
	if data["rgb_color"] != nil && data["color_temp_kelvin"] != nil {
		return fail("invalid_format", "two or more values in the same group of exclusion 'Color descriptors'")
	}
	brightness, dimmed := data["brightness"].(float64)
	if dimmed && brightness <= 0 {
		e.State = off
		return nil
	}
	e.State = on
	if dimmed && dims(e) {
		e.Attributes["brightness"] = min(brightness, 255)
	}
	if color, given := data["rgb_color"]; given && colorMode(e) != "" {
		e.Attributes["rgb_color"], e.Attributes["color_mode"] = color, colorMode(e)
	}
	if kelvin, given := data["color_temp_kelvin"]; given && e.lists("supported_color_modes", "color_temp") {
		e.Attributes["color_temp_kelvin"], e.Attributes["color_mode"] = kelvin, "color_temp"
	}
	if effect, given := data["effect"]; given && e.supports(4) {
		e.Attributes["effect"] = effect
	}
	return nil
}

// viewLight blanks what a dark lamp does not show, and fills in what a lit one must.
func viewLight(e *entity, attributes Attributes) {
	if e.State != on {
		for _, name := range []string{"color_mode", "brightness", "color_temp_kelvin", "rgb_color", "effect"} {
			if attributes[name] != nil {
				attributes[name] = nil
			}
		}
		return
	}
	if attributes["brightness"] == nil && dims(e) {
		attributes["brightness"] = 255.0
	}
	if modes := texts(attributes["supported_color_modes"]); attributes["color_mode"] == nil && len(modes) > 0 {
		attributes["color_mode"] = modes[0]
		if attributes["rgb_color"] != nil && colorMode(e) != "" {
			attributes["color_mode"] = colorMode(e)
		}
	}
	if attributes["color_mode"] != "color_temp" && attributes["color_temp_kelvin"] != nil {
		attributes["color_temp_kelvin"] = nil
	}
}
