package entity

import (
	"slices"

	"nova.home.arpa/nova/internal/house"
)

const (
	climateTemperature = 1
	climateRange       = 2
	climateHumidity    = 4
	climateOff         = 128
	climateOn          = 256

	heaterTemperature = 1
	heaterAway        = 4
	heaterPower       = 8
)

func climate(d *description) {
	modes := d.texts("hvac_modes")
	setMode := passing[string]("set_hvac_mode", "hvac_mode")
	if d.supports(climateOn|climateOff) || slices.Contains(modes, off) {
		turnOn, turnOff := d.given(climateOn, "turn_on"), d.given(climateOff, "turn_off")
		if i := slices.IndexFunc(modes, func(mode string) bool { return mode != off }); i >= 0 && !d.supports(climateOn) {
			turnOn = setMode(modes[i])
		}
		if slices.Contains(modes, off) && !d.supports(climateOff) {
			turnOff = setMode(off)
		}
		d.toggle(house.Power, notOff(d.State), either(turnOn, turnOff))
	}
	d.choice(house.Mode, toText(d.State), modes, setMode)
	if d.supports(climateTemperature) {
		d.setpoint(house.TargetTemperature, "temperature", "")
	}
	if d.supports(climateRange) {
		d.setpoint(house.TargetTemperatureLow, "target_temp_low", "target_temp_high")
		d.setpoint(house.TargetTemperatureHigh, "target_temp_high", "target_temp_low")
	}
	if d.supports(climateHumidity) {
		targetHumidity(d)
	}
	d.listed(house.Preset, "preset_mode", "preset_modes", "set_preset_mode")
	d.listed(house.FanMode, "fan_mode", "fan_modes", "set_fan_mode")
	d.listed(house.SwingMode, "swing_mode", "swing_modes", "set_swing_mode")
	d.temperatureReading(house.Temperature, "current_temperature")
	airReadings(d, "hvac_action")
}

func waterHeater(d *description) {
	if d.supports(heaterPower) {
		d.toggle(house.Power, notOff(d.State), either(call("turn_on"), call("turn_off")))
	}
	d.choice(house.Mode, toText(d.State), d.texts("operation_list"), passing[string]("set_operation_mode", "operation_mode"))
	if d.supports(heaterTemperature) {
		d.setpoint(house.TargetTemperature, "temperature", "")
	}
	if d.supports(heaterAway) {
		d.toggle(house.Away, toToggle(d.Attributes["away_mode"]), passing[bool]("set_away_mode", "away_mode"))
	}
	d.temperatureReading(house.Temperature, "current_temperature")
}

func humidifier(d *description) {
	plainSwitch(d)
	targetHumidity(d)
	d.listed(house.Mode, "mode", "available_modes", "set_mode")
	airReadings(d, "action")
}

func targetHumidity(d *description) {
	step := max(d.numberOr("target_humidity_step", 1), 1)
	s := span{"%", d.numberOr("min_humidity", 0), d.numberOr("max_humidity", 100), step, step / 2}
	d.ranged(house.TargetHumidity, d.number("humidity"), s, func(humidity float64) Call {
		return callWith("set_humidity", "humidity", snap(humidity, step, s.min, s.max))
	})
}

func airReadings(d *description, action string) {
	if d.reports(house.Humidity, "current_humidity") {
		d.reading(house.Humidity, d.number("current_humidity"), "%")
	}
	if d.reports(house.Activity, action) {
		d.reading(house.Activity, toText(d.Attributes[action]), "")
	}
}
