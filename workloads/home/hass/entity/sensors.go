package entity

import (
	"strings"

	"nova.home.arpa/nova/internal/house"
)

func plainState(d *description) { d.reading(house.Reading, toText(d.State), "") }

func binarySensor(d *description) { d.reading(house.Reading, toToggle(d.State), "") }

func sensor(d *description) {
	own, shown := d.measuredIn()
	value := converted(toNumber(d.State), own, shown)
	switch {
	case value == nil || d.Text("device_class") == "enum":
		value = toText(d.State)
	case d.Precision != nil && shown == own && !isEnergyPrice(own):
		value = house.Number(roundTo(value.GetNumber(), *d.Precision))
	}
	d.reading(house.Reading, value, shown)
}

// isEnergyPrice picks out what is never rounded for display, since bills are worked out from it.
func isEnergyPrice(unit string) bool {
	return strings.Contains(unit, "/") && strings.HasSuffix(strings.ToLower(unit), "wh")
}

// measuredIn returns the unit of a sensor or number, and the one in which the household sees it.
func (d *description) measuredIn() (own, shown string) {
	own = d.Text("unit_of_measurement")
	if d.Text("device_class") == "temperature_delta" {
		return own, own
	}
	return own, d.units.shown(own)
}

func weather(d *description) {
	d.reading(house.Condition, toText(d.State), "")
	d.temperatureReading(house.Temperature, "temperature")
	if d.reports(house.Humidity, "humidity") {
		d.reading(house.Humidity, d.number("humidity"), "%")
	}
	if d.reports(house.WindSpeed, "wind_speed") {
		d.reading(house.WindSpeed, d.number("wind_speed"), d.Text("wind_speed_unit"))
	}
}
