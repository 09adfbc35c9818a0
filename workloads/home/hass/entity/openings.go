package entity

import (
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// Covers and valves share their first four feature bits.
const (
	canOpen      = 1
	canClose     = 2
	canPosition  = 4
	canStop      = 8
	canOpenTilt  = 16
	canCloseTilt = 32
	canSetTilt   = 128
)

// fullyOpen allows for motors that stop just short of the end.
const fullyOpen = 98

func valve(d *description) { opening(d, "valve") }

func cover(d *description) {
	opening(d, "cover")
	tilt := d.number("current_tilt_position")
	if !d.supports(canOpen|canClose|canPosition) && d.supports(canOpenTilt|canCloseTilt) {
		slats(d, tilt)
	}
	if d.supports(canSetTilt) {
		d.percent(house.Tilt, tilt, 1, passing[float64]("set_cover_tilt_position", "tilt_position"))
	}
	if class := d.Text("device_class"); class != "garage" && class != "gate" && class != "door" {
		return
	}
	// A way into the house may only be closed. Even stopping it would leave it open.
	for _, capability := range d.capabilities {
		switch capability.GetShape() {
		case housev1.Shape_SHAPE_TOGGLE:
			guard(capability, house.On(false))
		case housev1.Shape_SHAPE_RANGE:
			guard(capability, house.Number(0))
		case housev1.Shape_SHAPE_COMMAND:
			guard(capability)
		}
	}
}

func opening(d *description, noun string) {
	d.moving = d.State == "opening" || d.State == "closing"
	position := d.number("current_position")
	setPosition := passing[float64]("set_"+noun+"_position", "position")
	open := openness(d.State, position, fullyOpen)
	switch {
	case d.supports(canOpen | canClose):
		d.toggle(house.Open, open, either(d.given(canOpen, "open_"+noun), d.given(canClose, "close_"+noun)))
	case d.supports(canPosition):
		d.toggle(house.Open, open, either(setPosition(100), setPosition(0)))
	case !d.supports(canOpenTilt | canCloseTilt):
		d.reading(house.Open, openness(d.State, nil, 0), "")
	}
	if d.supports(canPosition) {
		d.percent(house.Position, position, 1, setPosition)
	} else if d.reports(house.Position, "current_position") {
		d.reading(house.Position, position, "%")
	}
	if d.supports(canStop) {
		d.command(house.Stop, house.On(d.moving), call("stop_"+noun))
	}
}

// slats opens and closes a cover that can only tilt.
func slats(d *description, tilt *housev1.Value) {
	open := openness(d.State, tilt, d.numberOr("open_tilt_position", fullyOpen))
	if tilt != nil && tilt.GetNumber() == 0 {
		open = house.On(false)
	}
	d.toggle(house.Open, open, either(d.given(canOpenTilt, "open_cover_tilt"), d.given(canCloseTilt, "close_cover_tilt")))
}

// openness is unknown part of the way, where neither opening nor closing is already done.
func openness(state string, position *housev1.Value, full float64) *housev1.Value {
	switch {
	case state == "closed":
		return house.On(false)
	case state == "open" && (position == nil || position.GetNumber() >= full):
		return house.On(true)
	}
	return nil
}
