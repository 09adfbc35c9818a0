package config

import (
	"cmp"
	"math"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// Climate is a zone's climate policy with its defaults filled in. Temperatures are in Unit.
type Climate struct {
	Zone, Sensor, Unit                 string
	AirConditioners, Heaters           []string
	Target, Band, MinTarget, MaxTarget float64
	Suspension, StaleAfter, Polling    time.Duration
}

// Degree is the size of one degree Celsius in the policy's unit.
func (c Climate) Degree() float64 {
	if c.Unit == v1.Fahrenheit.Symbol() {
		return 1.8
	}
	return 1
}

// Convert brings a temperature into the policy's unit. One with no unit is taken to be in it.
func (c Climate) Convert(degrees float64, unit string) float64 {
	switch {
	case unit == c.Unit:
		return degrees
	case unit == v1.Celsius.Symbol():
		return degrees*1.8 + 32
	case unit == v1.Fahrenheit.Symbol():
		return (degrees - 32) / 1.8
	default:
		return degrees
	}
}

// Climates lists the zones that have opted in.
func (c *Compiled) Climates() []Climate {
	return c.climates(make([]*resourcesv1.Verdict, len(c.Spec.Zones)))
}

// judgeClimate takes the verdicts of the Zones, in order.
func (c *Compiled) judgeClimate(verdicts []*resourcesv1.Verdict) { c.climates(verdicts) }

// climates leaves out what cannot work, and says so in those verdicts that are not nil.
func (c *Compiled) climates(verdicts []*resourcesv1.Verdict) []Climate {
	var climates []Climate
	claimed := map[string]string{}
	for i, zone := range c.Spec.Zones {
		policy, verdict := c.Learned.Zones[zone.Name].Climate, verdicts[i]
		if policy == nil || !c.zoneIDs[zone.Name] {
			continue
		}
		climate := Climate{
			Zone: zone.Name, Sensor: policy.Sensor, Unit: c.Settings.GetTemperatureUnit(),
			Suspension: time.Duration(cmp.Or(policy.SuspendMinutes, 120)) * time.Minute,
			StaleAfter: time.Duration(cmp.Or(policy.StaleMinutes, 30)) * time.Minute,
			Polling:    time.Duration(cmp.Or(policy.PollingSeconds, 60)) * time.Second,
		}
		climate.takeTemperatures(verdict, policy)
		if sensor := c.climateDevice(verdict, "sensor", policy.Sensor); sensor.GetAvailable() && !isThermometer(sensor) {
			Fail(verdict, "BadClimate", "spec.climate.sensor is %q, which reads no temperature; name a thermometer", policy.Sensor)
		}
		claim := func(field string, ids []string, fits func(*housev1.Device) bool, need string) (taken []string) {
			for _, id := range ids {
				switch device := c.climateDevice(verdict, field, id); {
				case claimed[id] != "":
					Fail(verdict, "BadClimate", "spec.climate.%s names %q, which the zone %q already controls; name each device once", field, id, claimed[id])
				case device.GetAvailable() && !fits(device):
					Fail(verdict, "BadClimate", "spec.climate.%s names %q, which is not %s", field, id, need)
				case len(device.GetMembers()) > 0:
					Fail(verdict, "BadClimate", "spec.climate.%s names the group %q; name its members", field, id)
				default:
					claimed[id], taken = zone.Name, append(taken, id)
					if slices.ContainsFunc(c.Refine(device).GetCapabilities(), (*housev1.Capability).GetSensitive) {
						Fail(verdict, "NeedsTap", "spec.climate.%s names %q, which needs an adult's tap, so the thermostat can neither start nor stop it; take it out, or declare that Device's risk ordinary", field, id)
					}
				}
			}
			return taken
		}
		climate.AirConditioners = claim("airConditioners", policy.AirConditioners, isAirConditioner, "a climate device with the mode off, and heat or cool")
		climate.Heaters = claim("heaters", policy.Heaters, isHeater, "a switch, or a climate device with the modes off and heat")
		climates = append(climates, climate)
	}
	return climates
}

// takeTemperatures falls back on the default for one that makes no sense, as when it was meant in the other unit.
func (c *Climate) takeTemperatures(verdict *resourcesv1.Verdict, policy *v1.ClimatePolicy) {
	celsius := func(degrees float64) float64 { return math.Round(c.Convert(degrees, v1.Celsius.Symbol())) }
	take := func(field string, given *float64, usual, low, high float64) float64 {
		if given != nil && *given >= low && *given <= high {
			return *given
		}
		if given != nil {
			Fail(verdict, "BadClimate", "spec.climate.%s is %s; give %s to %s", field, house.Amount(*given, c.Unit), house.Amount(low, ""), house.Amount(high, c.Unit))
		}
		return min(max(usual, low), high)
	}
	c.MinTarget = take("minTarget", policy.MinTarget, celsius(10), celsius(5), celsius(35))
	c.MaxTarget = take("maxTarget", policy.MaxTarget, celsius(30), c.MinTarget, celsius(35))
	c.Target = take("target", policy.Target, celsius(21), c.MinTarget, c.MaxTarget)
	c.Band = take("band", policy.Band, 0.5*c.Degree(), 0.2, 5)
}

func (c *Compiled) climateDevice(verdict *resourcesv1.Verdict, field, id string) *housev1.Device {
	if id != "" && c.HasEntities && c.Imports[id] == nil {
		Fail(verdict, "DeviceMissing", "spec.climate.%s names %q, and there is no such device; use a name from nova discover", field, id)
	}
	return c.Imports[id]
}

// TemperatureOf is the capability by which a device tells the temperature, or nil.
func TemperatureOf(device *housev1.Device) *housev1.Capability {
	for _, name := range []string{house.Temperature, house.Reading, house.Level} {
		switch capability := house.Capability(device, name); capability.GetUnit() {
		case v1.Celsius.Symbol(), v1.Fahrenheit.Symbol():
			return capability
		}
	}
	return nil
}

func isThermometer(device *housev1.Device) bool { return TemperatureOf(device) != nil }

func hasMode(device *housev1.Device, mode string) bool {
	return slices.Contains(house.Capability(device, house.Mode).GetChoices(), mode)
}

func isAirConditioner(device *housev1.Device) bool {
	return device.GetKind() == house.KindClimate && hasMode(device, "off") && (hasMode(device, "heat") || hasMode(device, "cool"))
}

func isHeater(device *housev1.Device) bool {
	if device.GetKind() == house.KindClimate {
		return hasMode(device, "off") && hasMode(device, "heat")
	}
	return house.Capability(device, house.Power) != nil
}
