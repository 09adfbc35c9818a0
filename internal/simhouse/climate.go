package simhouse

import (
	"cmp"
	"math"
)

func setTemperature(_ *House, e *entity, data Attributes) error {
	arguments, needs := []string{"temperature"}, 1
	if data["temperature"] == nil {
		arguments, needs = []string{"target_temp_low", "target_temp_high"}, 2
	}
	if !e.supports(needs) {
		return invalid("Entity %s does not support %s", e.EntityID, arguments[0])
	}
	lowest := e.number("min_temp")
	for _, argument := range arguments {
		value, err := between(data, argument, lowest, cmp.Or(e.number("max_temp"), math.Inf(1)))
		if err != nil {
			return err
		}
		lowest = value
	}
	for _, argument := range arguments {
		e.Attributes[argument] = data[argument]
	}
	return nil
}

func setHumidity(_ *House, e *entity, data Attributes) error {
	humidity, err := between(data, "humidity", e.number("min_humidity"), cmp.Or(e.number("max_humidity"), 100))
	if err == nil {
		e.Attributes["humidity"] = humidity
	}
	return err
}

// climateOn prefers modes in Home Assistant's order.
func climateOn(_ *House, e *entity, _ Attributes) error {
	for _, mode := range append([]string{"heat_cool", "heat", "cool"}, texts(e.Attributes["hvac_modes"])...) {
		if e.State == off && e.lists("hvac_modes", mode) {
			e.State = mode
		}
	}
	return nil
}

// followThermostat keeps hvac_action believable for a thermostat that is doing something.
func followThermostat(_ *House, e *entity, _ Attributes) error {
	if e.Attributes["hvac_action"] == nil || e.Attributes["temperature"] == nil {
		return nil
	}
	short := e.number("temperature") - e.number("current_temperature")
	switch {
	case e.State == off:
		e.Attributes["hvac_action"] = off
	case short > 0 && e.State != "cool":
		e.Attributes["hvac_action"] = "heating"
	case short < 0 && e.State != "heat":
		e.Attributes["hvac_action"] = "cooling"
	default:
		e.Attributes["hvac_action"] = "idle"
	}
	return nil
}

func heaterOn(h *House, e *entity, data Attributes) error {
	for _, mode := range append(texts(e.Attributes["operation_list"]), on) {
		if e.State == off {
			e.State = mode
		}
	}
	return followOperation(h, e, data)
}

func followOperation(_ *House, e *entity, _ Attributes) error {
	if e.supports(2) {
		e.Attributes["operation_mode"] = e.State
	}
	return nil
}

func heaterAway(_ *House, e *entity, data Attributes) error {
	away, err := field[bool](data, "away_mode")
	if err == nil {
		e.Attributes["away_mode"] = map[bool]string{true: on, false: off}[away]
	}
	return err
}
