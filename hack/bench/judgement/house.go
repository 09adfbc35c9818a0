package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"nova.home.arpa/nova/internal/simhouse"
)

const (
	hour, day = 60, 24 * 60
	month     = 30 * day

	smoke, monoxide                = "binary_sensor.hall_smoke", "binary_sensor.garage_monoxide"
	kitchenLeak, bathLeak, badLeak = "binary_sensor.kitchen_leak", "binary_sensor.bathroom_leak", "binary_sensor.garage_leak"
	frontDoor, studyDoor, garage   = "binary_sensor.front_door", "binary_sensor.study_door", "cover.garage_door"
	bedroomWindow, kitchenWindow   = "binary_sensor.bedroom_window", "binary_sensor.kitchen_window"
	hallMotion, garageMotion       = "binary_sensor.hall_motion", "binary_sensor.garage_motion"
	freezer, heater, washer, meter = "sensor.freezer_power", "sensor.heater_power", "sensor.washer_power", "sensor.electricity_meter"
	lockBattery, alarmBattery      = "sensor.front_door_battery", "sensor.hall_smoke_battery"
	remoteBattery, humidity        = "sensor.remote_battery", "sensor.bathroom_humidity"
	thermostat, forecaster, lamp   = "climate.thermostat", "weather.home", "light.bedside_lamp"
)

var (
	// first is a Monday in the heating season.
	first         = time.Date(2027, time.January, 4, 0, 0, 0, 0, time.UTC)
	loungeSensors = []string{"sensor.lounge_wall", "sensor.lounge_shelf", "sensor.lounge_corner"}
	roomSensors   = []string{"sensor.bedroom_temperature", "sensor.study_temperature", "sensor.kitchen_temperature", "sensor.hall_temperature", "sensor.garage_temperature"}
)

// furnish adds to the demo house the sensors that a house which wants to be watched has.
func furnish() simhouse.Home {
	home := simhouse.Furnished()
	add := func(id, area, class, unit string) {
		attributes, state := simhouse.Attributes{"device_class": class}, "off"
		if unit != "" {
			attributes["unit_of_measurement"], state = unit, "20"
		}
		home.Entities = append(home.Entities, simhouse.Entity{EntityID: id, Name: id, Area: area, State: state, Product: id, Attributes: attributes})
	}
	add(monoxide, "garage", "carbon_monoxide", "")
	add(bathLeak, "bathroom", "moisture", "")
	add(badLeak, "garage", "moisture", "")
	add(frontDoor, "hall", "door", "")
	add(studyDoor, "study", "door", "")
	add(kitchenWindow, "kitchen", "window", "")
	add(garageMotion, "garage", "motion", "")
	add(heater, "study", "power", "W")
	add(washer, "bathroom", "power", "W")
	add(remoteBattery, "living_room", "battery", "%")
	add(alarmBattery, "hall", "battery", "%")
	home.Entities[len(home.Entities)-1].Product = "Hall Smoke Alarm"
	for _, id := range loungeSensors {
		add(id, "living_room", "temperature", "°C")
	}
	for i, area := range []string{"kitchen", "hall", "garage"} {
		add(roomSensors[2+i], area, "temperature", "°C")
	}
	return home
}

// A reading is a number, with 1 for on or open, or away.
var away = math.NaN()

// days holds what each entity reads in each minute of the month.
type days struct {
	*rand.Rand
	readings map[string][]float64
	// chances are each day's forecast of rain.
	chances []float64
}

func (d *days) between(least, most int) int { return least + d.IntN(most-least+1) }

func (d *days) of(id string) []float64 {
	if d.readings[id] == nil {
		d.readings[id] = make([]float64, month)
	}
	return d.readings[id]
}

func (d *days) fill(id string, from, minutes int, value func(minute int) float64) {
	readings := d.of(id)
	for minute := max(from, 0); minute < min(from+minutes, month); minute++ {
		readings[minute] = value(minute)
	}
}

func (d *days) hold(id string, from, minutes int, value float64) {
	d.fill(id, from, minutes, func(int) float64 { return value })
}

func (d *days) about(value, spread float64) func(int) float64 {
	return func(int) float64 { return math.Round(value + spread*d.NormFloat64()) }
}

// every changes a reading only now and then, as a sensor on a battery does.
func (d *days) every(id string, minutes int, value func(minute int) float64) {
	for minute := -d.IntN(minutes); minute < month; minute += minutes {
		d.hold(id, minute, minutes, value(max(minute, 0)))
	}
}

func (d *days) ordinary() {
	for _, id := range []string{smoke, monoxide, kitchenLeak, bathLeak, badLeak} {
		d.of(id)
	}
	for midnight := 0; midnight < month; midnight += day {
		d.comeAndGo(midnight)
		d.useAppliances(midnight)
		chance := math.Round(10*d.Float64()) / 10
		// The forecaster is right on the whole, and too sure of itself.
		if d.chances = append(d.chances, chance); d.Float64() < 0.1+0.8*chance {
			d.hold(forecaster, midnight+d.between(8*hour, 20*hour), d.between(20, 3*hour), 1)
		}
	}
	for minute := 0; minute < month; {
		running, resting := d.between(15, 25), d.between(20, 35)
		d.fill(freezer, minute, running, d.about(88, 2))
		d.fill(freezer, minute+running, resting, d.about(3, 0.5))
		minute += running + resting
	}
	warmth := func(base float64) func(int) float64 {
		return func(minute int) float64 {
			return math.Round(10*(base-1.5*math.Cos(2*math.Pi*float64(minute-4*hour)/day)+0.2*d.NormFloat64())) / 10
		}
	}
	for _, id := range loungeSensors {
		d.every(id, 10, warmth(20+d.Float64()))
	}
	for _, id := range roomSensors {
		d.every(id, 10, warmth(16+4*d.Float64()))
	}
	d.every(lockBattery, 2*hour, d.about(70, 1))
	d.every(alarmBattery, 2*hour, d.about(85, 1))
	// A coin cell hovers for months at what counts as low.
	d.every(remoteBattery, 4*hour, d.about(17, 2))
	d.every(humidity, 10, d.about(55, 1.5))
	for midnight := 0; midnight < month; midnight += day {
		d.fill(humidity, midnight+d.between(7*hour, 8*hour), 40, d.about(85, 2))
	}
}

func (d *days) comeAndGo(midnight int) {
	up, abed := midnight+d.between(6*hour+30, 8*hour), midnight+d.between(22*hour, 23*hour+30)
	awake := func() int { return d.between(up, abed-hour) }
	d.hold(hallMotion, up, 2, 1)
	for range 40 {
		d.hold(hallMotion, d.between(up, abed), d.between(1, 3), 1)
	}
	d.hold("light.floor_lamp", midnight+17*hour, abed-midnight-17*hour, 1)
	d.hold("light.desk_lamp", up, hour, 1)
	for range d.between(4, 10) {
		// One time in eight it is the shopping, or a chat on the step.
		at, minutes := awake(), 1
		if d.IntN(8) == 0 {
			minutes = d.between(4, 20)
		}
		d.hold(frontDoor, at, minutes, 1)
		d.hold(hallMotion, at, minutes+1, 1)
	}
	for range d.between(1, 4) {
		at, minutes := awake(), d.between(1, 7)
		if d.IntN(12) == 0 {
			minutes = d.between(30, 100)
		}
		d.hold(garage, at, minutes, 1)
		d.fill(garageMotion, at, minutes, func(int) float64 { return float64(min(1, d.IntN(3))) })
	}
	for range d.between(1, 3) {
		d.hold(studyDoor, awake(), d.between(10, 5*hour), 1)
	}
	d.hold(bedroomWindow, up+d.between(5, 30), d.between(4, 15), 1)
	if d.IntN(2) == 0 {
		d.hold(kitchenWindow, midnight+d.between(17*hour, 19*hour), d.between(5, 25), 1)
	}
}

func (d *days) useAppliances(midnight int) {
	for minute := midnight + 6*hour; minute < midnight+22*hour; minute += d.between(35, 50) {
		d.hold(thermostat, minute, d.between(12, 25), 1)
	}
	if d.IntN(2) == 0 {
		d.fill(heater, midnight+d.between(9*hour, 16*hour), d.between(15, 70), d.about(1500, 15))
	}
	if d.IntN(3) == 0 {
		at := midnight + d.between(8*hour, 18*hour)
		d.fill(washer, at, d.between(70, 150), d.about(180, 40))
		d.fill(washer, at+5, d.between(15, 30), d.about(2000, 30))
	}
	d.fill(meter, midnight, day, d.about(160, 15))
	d.fill(meter, midnight+17*hour, 5*hour, d.about(420, 40))
	d.fill(meter, midnight+d.between(17*hour, 19*hour), d.between(20, 70), d.about(2600, 200))
}

// meterAll adds the appliances to the house's meter, once the real events are in.
func (d *days) meterAll() {
	d.fill(meter, 0, month, func(minute int) float64 {
		return d.of(meter)[minute] + d.of(freezer)[minute] + d.of(heater)[minute] + d.of(washer)[minute]
	})
}

// dropOut has radios lose their way about twice a day, and a lamp switched off at the wall on most nights.
func (d *days) dropOut() {
	radios := append([]string{studyDoor, kitchenWindow, garageMotion, hallMotion, humidity, heater, washer, "light.desk_lamp"}, roomSensors...)
	for midnight := 0; midnight < month; midnight += day {
		for range d.between(0, 4) {
			d.hold(radios[d.IntN(len(radios))], midnight+d.IntN(day), d.between(1, 45), away)
		}
		if d.IntN(3) > 0 {
			d.hold(lamp, midnight+23*hour, d.between(7*hour, 9*hour), away)
		}
	}
}

// show sets an entity as its device would.
func show(house *simhouse.House, id string, reading float64) {
	if house.SetReachable(id, !math.IsNaN(reading)); math.IsNaN(reading) {
		return
	}
	word := func(on, off string) string {
		if reading == 1 {
			return on
		}
		return off
	}
	switch {
	case id == garage:
		house.Set(id, word("open", "closed"), nil)
	case id == thermostat:
		house.Set(id, "", simhouse.Attributes{"hvac_action": word("heating", "idle")})
	case id == forecaster:
		house.Set(id, word("rainy", "cloudy"), nil)
	case id[0] == 's':
		house.Set(id, fmt.Sprint(reading), nil)
	default:
		house.Set(id, word("on", "off"), nil)
	}
}
