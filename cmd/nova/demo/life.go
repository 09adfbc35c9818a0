package demo

import (
	"math"
	"time"

	"nova.home.arpa/nova/internal/simhouse"
)

const (
	beatInterval = 10 * time.Second
	// beatsInRound is how often somebody crosses the hall to the bathroom.
	beatsInRound = 12
	// unheatedDegrees is what the living room cools to, and degreesPerBeat how fast it changes.
	unheatedDegrees, degreesPerBeat = 17.0, 0.1

	thermostat    = "climate.thermostat"
	freezer       = "switch.freezer"
	freezerPower  = "sensor.freezer_power"
	hallMotion    = "binary_sensor.hall_motion"
	bathroomLight = "light.bathroom"
)

// Live makes things happen in the house, as its devices and its people would, until the household stops.
func (d *Demo) Live() {
	life := life{house: d.house}
	beats := time.Tick(beatInterval)
	for {
		select {
		case <-d.host.Done():
			return
		case <-beats:
			life.beat()
		}
	}
}

type life struct {
	house *simhouse.House
	beats int
	// lit means that the bathroom's light is not the visitor's doing, and so may be put out.
	lit bool
}

func (l *life) beat() {
	l.beats++
	states := l.house.States()
	l.warm(states[thermostat])

	watts := "0"
	if states[freezer].State == "on" {
		watts = []string{"62", "64", "61", "3"}[l.beats/2%4]
	}
	l.house.Set(freezerPower, watts, nil)

	dark := states[bathroomLight].State == "off"
	l.lit = l.lit && !dark
	switch l.beats % beatsInRound {
	case 2:
		l.house.Set(hallMotion, "on", nil)
	case 3:
		l.house.Set(hallMotion, "off", nil)
		if dark {
			l.lit = true
			l.house.Set(bathroomLight, "on", nil)
		}
	case 7:
		if l.lit {
			l.house.Set(bathroomLight, "off", nil)
		}
	}
}

// warm moves the living room towards what its thermostat asks for.
func (l *life) warm(now simhouse.State) {
	current, _ := now.Attributes["current_temperature"].(float64)
	goal, action := unheatedDegrees, "off"
	if now.State == "heat" {
		wanted, _ := now.Attributes["temperature"].(float64)
		goal, action = max(wanted, unheatedDegrees), "idle"
	}
	if goal > current {
		action = "heating"
	}
	next := current + min(max(goal-current, -degreesPerBeat), degreesPerBeat)
	l.house.Set(thermostat, "", simhouse.Attributes{"current_temperature": math.Round(next*10) / 10, "hvac_action": action})
}
