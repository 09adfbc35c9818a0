package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// The contract's limits.
const (
	maxDevices      = 500
	maxCapabilities = 32
	maxAliases      = 16
	maxOptions      = 64
	maxName         = 100
	maxUnit         = 16
	maxText         = 255
)

// otherKind is the kind of a device that gives none.
const otherKind = "appliance"

// kinds leaves out those that Nova's features would take for their own, such as people, routines and weather.
var kinds = []string{
	house.KindLight, house.KindSwitch, house.KindFan, house.KindCover, house.KindValve, house.KindLock,
	house.KindHumidifier, house.KindSensor, house.KindBinarySensor,
}

var (
	deviceID = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`)
	openName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`)
)

// plain reports whether a text is short enough, and on one line.
func plain(text string, most int) bool {
	return utf8.RuneCountInString(text) <= most && !strings.ContainsFunc(text, unicode.IsControl)
}

func sayable(names []string, most int) bool {
	return len(names) <= most && !slices.ContainsFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" || !plain(name, maxName) })
}

// Clip makes an adapter's words fit for a status or a reply.
func Clip(text string) string {
	return strings.Join(strings.FieldsFunc(fmt.Sprintf("%.*s", maxText, text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// describe makes an unreachable device of the house, or says what is wrong with the description.
func describe(adapter string, from *adapterv1.Device) (*housev1.Device, error) {
	switch count := len(from.GetCapabilities()); {
	case !deviceID.MatchString(from.GetId()):
		return nil, errors.New("its id must be 1 to 63 lowercase letters, digits and hyphens")
	case !sayable([]string{from.GetName()}, 1) || !sayable(from.GetAliases(), maxAliases):
		return nil, fmt.Errorf("it needs a name, and at most %d aliases, each of 1 to %d characters on one line", maxAliases, maxName)
	case from.GetKind() != "" && !slices.Contains(kinds, from.GetKind()):
		return nil, fmt.Errorf("its kind must be empty, or one of %s", strings.Join(kinds, ", "))
	case from.GetClass() != "" && !openName.MatchString(from.GetClass()):
		return nil, errors.New("its class must be in lowercase with underscores")
	case !plain(from.GetZone(), maxText):
		return nil, errors.New("its zone must be a zone's id")
	case count == 0 || count > maxCapabilities:
		return nil, fmt.Errorf("it needs 1 to %d capabilities", maxCapabilities)
	}
	device := &housev1.Device{
		Name: from.GetName(), Aliases: from.GetAliases(), Zone: from.GetZone(), Kind: cmp.Or(from.GetKind(), otherKind), Class: from.GetClass(), Shown: true,
	}
	device.Id, device.EntityId = house.AdaptedIDs(adapter, from.GetId())
	for _, described := range from.GetCapabilities() {
		capability, err := describeCapability(described)
		if err == nil && house.Capability(device, described.GetName()) != nil {
			err = errors.New("is listed twice")
		}
		if err != nil {
			return nil, fmt.Errorf("its capability %.63q %w", described.GetName(), err)
		}
		guard(device, capability)
		device.Capabilities = append(device.Capabilities, capability)
	}
	return device, nil
}

func describeCapability(from *adapterv1.Capability) (*housev1.Capability, error) {
	c := &housev1.Capability{Name: from.GetName(), Aliases: from.GetAliases(), Unit: from.GetUnit(), Sensitive: from.GetSensitive()}
	switch bounds, options := from.GetRange(), from.GetChoice().GetOptions(); {
	case !openName.MatchString(c.Name):
		return nil, errors.New("must be named in lowercase with underscores")
	case !sayable(c.Aliases, maxAliases) || !plain(c.Unit, maxUnit):
		return nil, fmt.Errorf("may have %d aliases of 1 to %d characters, and a unit of %d", maxAliases, maxName, maxUnit)
	case from.GetToggle() != nil:
		c.Shape = housev1.Shape_SHAPE_TOGGLE
	case bounds != nil:
		c.Shape, c.Min, c.Max, c.Step = housev1.Shape_SHAPE_RANGE, bounds.GetMin(), bounds.GetMax(), cmp.Or(bounds.GetStep(), 1)
		c.Tolerance = c.Step / 2
		// Every comparison with NaN is false.
		if sound := c.Step > 0 && c.Step <= c.Max-c.Min && !math.IsInf(c.Max-c.Min, 0); !sound {
			return nil, errors.New("needs a finite min and max that are at least a step apart")
		}
	case from.GetChoice() != nil:
		c.Shape, c.Choices = housev1.Shape_SHAPE_CHOICE, options
		if len(options) == 0 || !sayable(options, maxOptions) || len(slices.Compact(slices.Sorted(slices.Values(options)))) < len(options) {
			return nil, fmt.Errorf("needs 1 to %d different options of 1 to %d characters", maxOptions, maxName)
		}
	case from.GetReading() != nil:
		c.Shape, c.Sensitive = housev1.Shape_SHAPE_READING, false
	default:
		return nil, errors.New("must be a toggle, a range, a choice or a reading")
	}
	return c, nil
}

// guard makes a way into the house sensitive whatever its adapter says, apart from locking and closing it.
func guard(device *housev1.Device, c *housev1.Capability) {
	wayIn := device.GetKind() == house.KindLock || house.IsWayIn(device) && device.GetClass() != "window"
	if c.Shape == housev1.Shape_SHAPE_READING || c.Sensitive || !wayIn && c.Name != house.Locked && c.Name != house.Alarm {
		return
	}
	c.Sensitive = true
	if safe := safeValues[c.Name]; safe != nil {
		c.SafeValues = []*housev1.Value{safe}
	}
}

var safeValues = map[string]*housev1.Value{house.Locked: house.On(true), house.Open: house.On(false), house.Position: house.Number(0)}
