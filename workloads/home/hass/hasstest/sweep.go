package hasstest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// promised is what a sweep must find to set, by domain, so that it cannot pass by finding nothing.
var promised = map[string]string{
	"light":               "power brightness color_temperature color effect",
	"switch":              "power",
	"fan":                 "power speed oscillate direction preset",
	"cover":               "open position tilt stop",
	"valve":               "open position stop",
	"climate":             "power mode target_temperature target_temperature_low target_temperature_high target_humidity preset fan_mode swing_mode",
	"water_heater":        "power mode target_temperature away",
	"humidifier":          "power target_humidity mode",
	"media_player":        "power playback volume muted source next previous play_media",
	"lock":                "locked unlatch",
	"alarm_control_panel": "alarm",
	"vacuum":              "task fan_mode",
	"lawn_mower":          "task",
	"scene":               "activate",
	"script":              "activate",
	"button":              "press",
	"select":              "option",
	"number":              "level",
	"input_boolean":       "power",
	"input_button":        "press",
	"input_number":        "level",
	"input_select":        "option",
	"input_text":          "set_text",
	"input_datetime":      "set_text",
	"todo":                "add_item complete_item remove_item",
}

// sweep sets every capability of every device to something new, and judges it as the gate would.
func sweep(t testing.TB, h *House) {
	w := h.connect(t)
	var devices []*housev1.Device
	w.Look(func(s *Seen) { devices = slices.Collect(maps.Values(s.Device)) })
	var swept sync.Map
	visit := func(device *housev1.Device) {
		id := device.GetEntityId()
		domain, _, _ := strings.Cut(id, ".")
		for _, listed := range device.GetCapabilities() {
			name := listed.GetName()
			if !device.GetAvailable() || slices.Contains(h.Unswept, id) || slices.Contains(h.Unswept, id+" "+name) {
				continue
			}
			for _, value := range trials(w.Device(id), house.Capability(w.Device(id), name)) {
				if err := w.setAndReadBack(id, name, value); err != nil {
					t.Errorf("%v", err)
					return
				}
				swept.Store(domain+" "+name, true)
			}
		}
	}
	// Devices go together, as motors are slow. Those that act on others follow, one at a time.
	var together sync.WaitGroup
	var afterwards []*housev1.Device
	for _, device := range devices {
		if len(device.GetMembers()) > 0 || device.GetKind() == house.KindScript {
			afterwards = append(afterwards, device)
		} else {
			together.Go(func() { visit(device) })
		}
	}
	together.Wait()
	for _, device := range afterwards {
		w.CatchUp(t)
		visit(device)
	}
	for domain, names := range promised {
		for name := range strings.FieldsSeq(names) {
			if _, done := swept.Load(domain + " " + name); !done && !slices.Contains(h.Lacks, domain+" "+name) {
				t.Errorf("no %s had its %s set and read back", domain, name)
			}
		}
	}
}

// trials lists values to set in turn. Each list ends with the device awake, for the next capability's sake.
func trials(device *housev1.Device, c *housev1.Capability) []*housev1.Value {
	switch c.GetShape() {
	case housev1.Shape_SHAPE_TOGGLE:
		return []*housev1.Value{house.On(false), house.On(true)}
	case housev1.Shape_SHAPE_COLOR:
		return []*housev1.Value{house.RGB(255, 0, 0), house.RGB(0, 120, 255)}
	case housev1.Shape_SHAPE_RANGE:
		return rangeTrials(c)
	case housev1.Shape_SHAPE_CHOICE:
		var values []*housev1.Value
		for _, choice := range c.GetChoices() {
			values = append(values, house.Text(choice))
		}
		if c.GetName() == house.Playback {
			values = append(values, values[0])
		}
		return values
	case housev1.Shape_SHAPE_COMMAND:
		return []*housev1.Value{argument(device, c)}
	default:
		return nil
	}
}

func rangeTrials(c *housev1.Capability) []*housev1.Value {
	at := func(fraction float64) *housev1.Value {
		return house.Number(c.GetMin() + math.Round((c.GetMax()-c.GetMin())*fraction/c.GetStep())*c.GetStep())
	}
	switch c.GetName() {
	case house.TargetTemperatureLow:
		return []*housev1.Value{at(0), at(0.2)}
	case house.TargetTemperatureHigh:
		return []*housev1.Value{at(1), at(0.8)}
	case house.Position, house.Tilt:
		return []*housev1.Value{at(0.8)}
	case house.Brightness:
		return []*housev1.Value{at(0), at(0.01), at(1), at(0.5)}
	case house.Speed:
		return []*housev1.Value{at(0), at(1), house.Number(50), house.Number(30)}
	}
	return []*housev1.Value{house.Number(c.GetMin()), house.Number(c.GetMax()), at(0.4)}
}

func argument(device *housev1.Device, c *housev1.Capability) *housev1.Value {
	if !c.GetTakesText() {
		return nil
	}
	if device.GetKind() != "datetime" {
		return house.Text("jam")
	}
	switch now := house.Capability(device, house.Reading).GetValue().GetText(); len(now) {
	case len("06:45:00"):
		return house.Text("06:45")
	case len("2031-03-14"):
		return house.Text("2031-03-14")
	}
	return house.Text("2031-03-14 06:45:00")
}

func (w *Watcher) setAndReadBack(entityID, name string, value *housev1.Value) error {
	before := house.Capability(w.Device(entityID), name).GetValue()
	err := w.Do(entityID, name, value)
	if err == nil {
		err = w.await(func(s *Seen) bool {
			device := s.Device[entityID]
			switch c := house.Capability(device, name); {
			case name == house.Stop:
				return !device.GetMoving()
			case c.GetShape() == housev1.Shape_SHAPE_COMMAND:
				return c.GetValue() != nil && !proto.Equal(c.GetValue(), before)
			case name == house.Task && value.GetText() == "docked" && device.GetMoving():
				return true
			default:
				return house.Holds(c, value) && !device.GetMoving()
			}
		})
	}
	if err != nil {
		return fmt.Errorf("set %s of %s to %q: %w; it reads %v", name, entityID, house.Format(value), err, house.Capability(w.Device(entityID), name))
	}
	return nil
}
