package watch

import (
	"regexp"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
)

// Index lists the devices that each watch looks at, for one layout.
type Index struct {
	Layout *house.Layout
	// Sources are the sensors whose conduct the ledger follows.
	Sources []string
	Hazards []string
	Lights  []string

	doors, windows, motion, heaters, thermometers, hygrometers, batteries, meters, answering []string
	// vital products are locks and alarms, and recharged ones need no new battery.
	vital, recharged map[string]bool
	lockedZones      map[string]bool
}

// IndexOf returns the old index if the house still has its layout. That may be nil.
func IndexOf(view *house.House, old *Index) *Index {
	if old != nil && old.Layout == view.Layout {
		return old
	}
	x := &Index{Layout: view.Layout, vital: map[string]bool{}, recharged: map[string]bool{}, lockedZones: map[string]bool{}}
	vehicles := map[string]bool{}
	for _, device := range view.Devices() {
		if carPart.MatchString(device.GetName()) && (house.IsWayIn(device) || device.GetKind() == house.KindLock) {
			vehicles[productOf(device)] = true
		}
	}
	for _, device := range view.Devices() {
		if vehicles[productOf(device)] || !hasAWord(device, view) {
			continue
		}
		if list := x.listFor(device); list != nil {
			*list = append(*list, device.GetId())
			if list != &x.heaters && list != &x.Lights {
				x.Sources = append(x.Sources, device.GetId())
			}
		}
		kind := device.GetKind()
		if device.GetShown() && !house.IsOwn(device) && !slices.Contains(mayBeAway, kind) || house.IsHazardSensor(device) {
			x.answering = append(x.answering, device.GetId())
		}
		switch {
		case kind == house.KindLock:
			x.vital[productOf(device)], x.lockedZones[device.GetZone()] = true, device.GetZone() != ""
		case house.IsHazardSensor(device):
			x.vital[productOf(device)] = true
		case kind == house.KindVacuum, kind == house.KindLawnMower, kind == "device_tracker", device.GetClass() == "battery_charging":
			x.recharged[productOf(device)] = true
		}
	}
	return x
}

// Home Assistant gives these the same classes as a house's doors, leak sensors and appliances.
var (
	carPart    = regexp.MustCompile(`(?i)\b(passenger|driver|trunk|frunk|bonnet|tailgate|liftgate|sunroof|charg(e|ing) port)\b`)
	meantToWet = regexp.MustCompile(`(?i)\b(rain|raining|precipitation|weather|soil|plant|leaf|dew|irrigation)\b`)
	generates  = regexp.MustCompile(`(?i)\b(solar|pv|inverter|production|generation|export|battery|charger|wallbox)\b`)
)

// hasAWord is false for a group that only repeats its members, a device that never reports, and a sensor of
// something that is no trouble. An alarm is left out only where its members are heard.
func hasAWord(device *housev1.Device, view *house.House) bool {
	names := device.GetName() + " " + device.GetProduct()
	switch class := device.GetClass(); {
	case class == "moisture" && meantToWet.MatchString(names), class == "power" && generates.MatchString(names):
		return false
	case house.IsHazardSensor(device):
		return len(device.GetMembers()) == 0 || slices.ContainsFunc(device.GetMembers(), func(id string) bool { return !house.IsHazardSensor(view.Device(id)) })
	default:
		return len(device.GetMembers()) == 0 && !device.GetAssumed()
	}
}

// mayBeAway are the kinds whose absence says nothing.
var mayBeAway = []string{house.KindMediaPlayer, house.KindPerson, house.KindScene, house.KindScript, house.KindButton, house.KindTodo, "calendar"}

func (x *Index) listFor(device *housev1.Device) *[]string {
	kind, class := device.GetKind(), device.GetClass()
	binary, numeric := kind == house.KindBinarySensor, kind == house.KindSensor
	switch {
	case house.IsHazardSensor(device):
		return &x.Hazards
	case class == "window":
		return &x.windows
	case house.IsWayIn(device):
		return &x.doors
	case binary && (class == "motion" || class == "occupancy"):
		return &x.motion
	case class == "battery" && (binary || numeric):
		return &x.batteries
	case numeric && class == "temperature" && device.GetShown():
		return &x.thermometers
	case numeric && class == "humidity":
		return &x.hygrometers
	case numeric && class == "power":
		return &x.meters
	case kind == house.KindLight:
		return &x.Lights
	case house.Capability(device, house.Activity) != nil && house.Capability(device, house.Mode) != nil:
		return &x.heaters
	default:
		return nil
	}
}

func productOf(device *housev1.Device) string {
	if device.GetProduct() == "" {
		return device.GetId()
	}
	return "product/" + device.GetProduct()
}

// Reading is a source's one value, with 1 for on or open, temperatures in Celsius and power in watts.
func Reading(device *housev1.Device) (value float64, known bool) {
	capability := house.Capability(device, house.Reading)
	if capability == nil {
		capability = house.Capability(device, house.Open)
	}
	switch held := capability.GetValue().GetKind().(type) {
	case *housev1.Value_On:
		if held.On {
			return 1, true
		}
		return 0, true
	case *housev1.Value_Number:
		if watts, isPower := house.Watts[capability.GetUnit()]; isPower {
			return held.Number * watts, true
		}
		if capability.GetUnit() == "°F" {
			return (held.Number - 32) / 1.8, true
		}
		return held.Number, true
	default:
		return 0, false
	}
}

func isOn(device *housev1.Device) bool {
	value, _ := Reading(device)
	return value == 1
}

// NatureOf says how a sound source of the device's sort behaves.
func NatureOf(device *housev1.Device) ledger.Nature {
	switch class := device.GetClass(); {
	case house.IsHazardSensor(device):
		return ledger.Nature{Flaps: 12, FlapsWithin: 24 * time.Hour}
	case house.IsWayIn(device):
		// Children and a garden can work a door once a minute.
		return ledger.Nature{Flaps: 150, FlapsWithin: time.Hour}
	case class == "motion":
		return ledger.Nature{Restless: true}
	case class == "temperature":
		return ledger.Nature{Leap: 20, Restless: true}
	case class == "humidity":
		return ledger.Nature{Leap: 45, Restless: true}
	case class == "battery" && device.GetKind() == house.KindSensor:
		return ledger.Nature{Leap: 50}
	case class == "power":
		return ledger.Nature{Leap: 25_000, Restless: true}
	default:
		return ledger.Nature{}
	}
}
