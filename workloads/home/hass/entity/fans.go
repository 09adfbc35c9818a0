package entity

import (
	"math"

	"nova.home.arpa/nova/internal/house"
)

const (
	fanSpeed     = 1
	fanOscillate = 2
	fanDirection = 4
)

func fan(d *description) {
	plainSwitch(d)
	if d.supports(fanSpeed) {
		speed := d.number("percentage")
		if d.State == off {
			speed = house.Number(0)
		}
		step := min(max(d.numberOr("percentage_step", 1), 1), 100)
		speeds := math.Round(100 / step)
		// Home Assistant rounds up to the next speed, so the nearest one is chosen here.
		d.percent(house.Speed, speed, max(1, math.Ceil(step)/2), func(level float64) Call {
			if level > 0 {
				level = math.Floor(max(1, math.Round(level*speeds/100)) * 100 / speeds)
			}
			return callWith("set_percentage", "percentage", level)
		}).Step = step
	}
	if d.supports(fanOscillate) {
		d.toggle(house.Oscillate, toToggle(d.Attributes["oscillating"]), passing[bool]("oscillate", "oscillating"))
	}
	if d.supports(fanDirection) {
		d.choice(house.Direction, toText(d.Attributes["direction"]), []string{"forward", "reverse"}, passing[string]("set_direction", "direction"))
	}
	d.listed(house.Preset, "preset_mode", "preset_modes", "set_preset_mode")
}
