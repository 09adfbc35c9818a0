package simhouse

import (
	"cmp"
	"math"
)

func fanOn(_ *House, e *entity, _ Attributes) error {
	e.State = on
	if e.supports(1) && e.number("percentage") == 0 {
		e.Attributes["percentage"] = 100.0
	}
	return nil
}

func fanOff(_ *House, e *entity, _ Attributes) error {
	e.State = off
	if e.supports(1) {
		e.Attributes["percentage"] = 0.0
	}
	return nil
}

// fanSpeed rounds up to the fan's next speed and reports that rounded down, as Home Assistant does.
func fanSpeed(h *House, e *entity, data Attributes) error {
	percentage, err := between(data, "percentage", 0, 100)
	if err != nil {
		return err
	}
	if percentage == 0 {
		return fanOff(h, e, data)
	}
	speeds := math.Round(100 / cmp.Or(e.number("percentage_step"), 1))
	e.State, e.Attributes["percentage"] = on, math.Floor(math.Ceil(percentage*speeds/100)*100/speeds)
	return nil
}

func travelToPosition(h *House, e *entity, data Attributes) error {
	position, err := between(data, "position", 0, 100)
	if err != nil {
		return err
	}
	return travelTo(position)(h, e, data)
}

func travelTo(target float64) effect {
	return func(h *House, e *entity, _ Attributes) error {
		from, known := e.Attributes["current_position"].(float64)
		if !known && e.State != "closed" && e.State != "opening" {
			from = 100
		}
		if e.TravelSeconds == 0 {
			from = target
		}
		h.travel(e, from, target)
		return nil
	}
}

// travel moves a cover or valve in tenths, reporting each.
func (h *House) travel(e *entity, at, target float64) {
	e.halt()
	if e.supports(4) || e.Attributes["current_position"] != nil {
		e.Attributes["current_position"] = at
	}
	switch {
	case at < target:
		e.State = "opening"
	case at > target:
		e.State = "closing"
	case at == 0:
		e.State = "closed"
	default:
		e.State = "open"
	}
	if step := min(max(target-at, -10), 10); step != 0 {
		h.later(e, math.Abs(step)/100, func() { h.travel(e, at+step, target) })
	}
}

func stopTravel(_ *House, e *entity, _ Attributes) error {
	e.halt()
	if e.State == "opening" || e.State == "closing" {
		e.State = "open"
		if e.Attributes["current_position"] == 0.0 {
			e.State = "closed"
		}
	}
	return nil
}

func tiltTo(tilt float64) effect {
	return func(_ *House, e *entity, _ Attributes) error {
		e.Attributes["current_tilt_position"] = tilt
		return nil
	}
}

func turnLock(during, after string) effect {
	return func(h *House, e *entity, _ Attributes) error {
		if e.TravelSeconds == 0 {
			e.State = after
			return nil
		}
		e.State = during
		h.later(e, 1, func() { e.State = after })
		return nil
	}
}

func dock(h *House, e *entity, _ Attributes) error {
	if e.State == "docked" {
		return nil
	}
	e.State = "returning"
	if e.TravelSeconds > 0 {
		h.later(e, 1, func() { e.State = "docked" })
	}
	return nil
}
