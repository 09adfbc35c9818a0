package panel

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	defaultDimFrom, defaultDimUntil = "22:00", "06:30"
	// Dusk and dawn, for a house whose Home Assistant does not report the sun.
	dusk, dawn = "19:00", "07:00"
	// dueWithin keeps next week's alarm off the wall.
	dueWithin = 24 * time.Hour
)

// Glance says what a panel shows at rest. The time is in the household's zone.
func Glance(now *house.House, household *v1.HouseholdSpec, timers []*timerv1.Timer, at time.Time) *panelv1.Glance {
	panels := household.Panels
	glance := &panelv1.Glance{
		Dark: between(at, dusk, dawn),
		Dim:  between(at, cmp.Or(panels.DimFrom, defaultDimFrom), cmp.Or(panels.DimUntil, defaultDimUntil)),
	}
	var forecaster *housev1.Device
	for _, device := range now.Devices() {
		switch device.GetKind() {
		case "sun":
			// A reading from before Home Assistant went away would keep the day going all night.
			if state := house.Capability(device, house.Reading).GetValue().GetText(); state != "" && now.Link().GetUp() {
				glance.Dark = state == "below_horizon"
			}
		case house.KindWeather:
			if forecasts(device, household.Weather) && forecaster == nil {
				forecaster = device
			}
		}
	}
	glance.Weather = weather(forecaster, glance.GetDark())
	for _, timer := range timers {
		if timer.GetPaused() || timer.GetDueAt().AsTime().Sub(at) < dueWithin {
			glance.Due = append(glance.Due, due(now, timer))
		}
	}
	return glance
}

// forecasts reports whether a weather device is the one that the household names, or will do where it names none.
func forecasts(device *housev1.Device, settings *v1.WeatherSettings) bool {
	if settings != nil && settings.Device != "" {
		return device.GetAvailable() && (settings.Device == device.GetId() || settings.Device == device.GetEntityId())
	}
	return device.GetAvailable() && device.GetShown()
}

// between reports whether a time of day lies in a span, which may cross midnight.
func between(at time.Time, from, until v1.ClockTime) bool {
	minutes := func(clock v1.ClockTime) int {
		parsed, _ := time.Parse("15:04", string(clock)) // The schema admits nothing else.
		return parsed.Hour()*60 + parsed.Minute()
	}
	const day = 24 * 60
	return (at.Hour()*60+at.Minute()-minutes(from)+day)%day < (minutes(until)-minutes(from)+day)%day
}

func weather(device *housev1.Device, dark bool) *panelv1.Weather {
	condition := house.Capability(device, house.Condition).GetValue().GetText()
	if condition == "" {
		return nil
	}
	found := &panelv1.Weather{Icon: cmp.Or(weatherIcons[condition], "cloud"), Words: house.Label(condition)}
	if dark && found.GetIcon() == "cloud-sun" {
		found.Icon = "cloud-moon"
	}
	if temperature := house.Capability(device, house.Temperature).GetValue(); temperature != nil {
		found.Temperature = fmt.Sprintf("%d°", int(math.Round(temperature.GetNumber())))
	}
	return found
}

func due(now *house.House, timer *timerv1.Timer) *panelv1.Due {
	alarm := timer.GetKind() == timerv1.Kind_KIND_ALARM
	title := cmp.Or(timer.GetName(), pick(alarm, "alarm", "timer"))
	_, initial := utf8.DecodeRuneInString(title)
	found := &panelv1.Due{
		Id: timer.GetId(), Title: strings.ToUpper(title[:initial]) + title[initial:], Icon: pick(alarm, "alarm-clock", "timer"),
		ZoneName: now.Zone(timer.GetZone()).GetName(), At: timer.GetDueAt(), CountsDown: !alarm,
	}
	if timer.GetPaused() {
		found.PausedWith = timer.GetRemaining()
	}
	return found
}
