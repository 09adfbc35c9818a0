package entity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

type domain struct {
	kind     string // the domain's own name when empty
	describe func(*description)
}

var domains = map[string]domain{
	"light":               {describe: light},
	"switch":              {describe: plainSwitch},
	"input_boolean":       {house.KindSwitch, plainSwitch},
	"siren":               {describe: plainSwitch},
	"remote":              {describe: plainSwitch},
	"group":               {describe: group},
	"fan":                 {describe: fan},
	"cover":               {describe: cover},
	"valve":               {describe: valve},
	"climate":             {describe: climate},
	"water_heater":        {describe: waterHeater},
	"humidifier":          {describe: humidifier},
	"media_player":        {describe: mediaPlayer},
	"lock":                {describe: lock},
	"alarm_control_panel": {describe: alarmPanel},
	"vacuum":              {describe: vacuum},
	"lawn_mower":          {describe: lawnMower},
	"scene":               {describe: scene},
	"script":              {describe: script},
	"button":              {describe: button},
	"input_button":        {house.KindButton, button},
	"select":              {describe: selector},
	"input_select":        {house.KindSelect, selector},
	"number":              {describe: number},
	"input_number":        {house.KindNumber, number},
	"text":                {describe: textField},
	"input_text":          {"text", textField},
	"date":                {"datetime", moment},
	"time":                {"datetime", moment},
	"datetime":            {describe: moment},
	"input_datetime":      {"datetime", momentHelper},
	"todo":                {describe: todoList},
	"sensor":              {describe: sensor},
	"binary_sensor":       {describe: binarySensor},
	"person":              {describe: plainState},
	"camera":              {describe: plainState},
	"weather":             {describe: weather},
}

// Known reports whether Nova understands the domain. Of any other it reads only the state.
func Known(domain string) bool {
	_, known := domains[domain]
	return known
}

// Call is a service call to one entity, in the entity's own domain.
type Call struct {
	Service string
	Data    map[string]any
	// Defaults are arguments that the service demands, for when no merged call gives them.
	Defaults map[string]any
	// Lookup is what must be asked of Home Assistant about Text to complete Data.
	Lookup Lookup
	Text   string

	refusal string
}

// Lookup is a question that precedes a call.
type Lookup int

// The lookups.
const (
	NoLookup Lookup = iota
	FindMedia
	FindOpenItem
	FindItem
)

// description is an entity's capabilities, as a domain's function lists them.
type description struct {
	*Entity
	units    Units
	previous *housev1.Device

	capabilities []*housev1.Capability
	setters      []func(*housev1.Value) Call
	moving       bool
}

func describe(e *Entity, units Units, previous *housev1.Device) *description {
	d := &description{Entity: e, units: units, previous: previous}
	if known, is := domains[e.Domain()]; is {
		known.describe(d)
	} else {
		plainState(d)
	}
	return d
}

// Describe returns a new device with all that the entity's state tells: its kind, class and
// capabilities. Previous is its last description, or nil.
func Describe(e *Entity, units Units, previous *housev1.Device) *housev1.Device {
	device := &housev1.Device{
		EntityId:  e.ID,
		Kind:      cmp.Or(domains[e.Domain()].kind, e.Domain()),
		Class:     e.Text("device_class"),
		Available: e.State != Unavailable,
		Assumed:   e.Attributes["assumed_state"] == true,
	}
	if device.Available || previous == nil {
		d := describe(e, units, previous)
		device.Capabilities, device.Moving = d.capabilities, d.moving
	} else {
		// Home Assistant strips an unavailable entity's attributes, but it is still the same device.
		device.Class = previous.GetClass()
		for _, capability := range previous.GetCapabilities() {
			device.Capabilities = append(device.Capabilities, proto.CloneOf(capability))
		}
	}
	if !device.Available {
		for _, capability := range device.Capabilities {
			capability.Value = nil
		}
	}
	return device
}

// Set returns the call that gives a capability a value. An error is a speakable clause.
func Set(e *Entity, units Units, name string, value *housev1.Value) (Call, error) {
	d := describe(e, units, nil)
	i := slices.IndexFunc(d.capabilities, func(c *housev1.Capability) bool { return c.GetName() == name })
	if i < 0 || d.setters[i] == nil {
		return Call{}, errors.New("it has no such control")
	}
	// A missing value must not pass for "off", which would unlock a door.
	if !fits(d.capabilities[i], value) {
		return Call{}, fmt.Errorf("it cannot be set to %q", house.Format(value))
	}
	call := d.setters[i](value)
	if call.refusal != "" {
		return Call{}, errors.New(call.refusal)
	}
	return call, nil
}

func fits(capability *housev1.Capability, value *housev1.Value) bool {
	shape := capability.GetShape()
	if shape == housev1.Shape_SHAPE_COMMAND {
		return !capability.GetTakesText() || value.GetText() != ""
	}
	switch value.GetKind().(type) {
	case *housev1.Value_On:
		return shape == housev1.Shape_SHAPE_TOGGLE
	case *housev1.Value_Number:
		return shape == housev1.Shape_SHAPE_RANGE
	case *housev1.Value_Color:
		return shape == housev1.Shape_SHAPE_COLOR
	default:
		return value != nil && slices.Contains(capability.GetChoices(), value.GetText())
	}
}
