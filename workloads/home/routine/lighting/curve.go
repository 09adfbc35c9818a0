package lighting

import (
	"math"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/routine/sun"
)

// Targets move in steps, at set times, so that a zone's lamps change together and seldom.
const (
	beat           = 5 * time.Minute
	brightnessStep = 5
	kelvinStep     = 100
	// The white is at its warmest when civil twilight ends, and at its coolest with the sun this high.
	duskDegrees, dayDegrees = -6, 15
)

// target is what the time of day calls for. A white of zero calls for none.
type target struct{ ceiling, kelvin float64 }

// targetAt takes the time in the household's zone.
func targetAt(policy *v1.LightingPolicy, place sun.Place, now time.Time) target {
	now = now.Truncate(beat)
	wanted := target{ceiling: 100}
	if d := policy.Dimming; d != nil {
		night := float64(d.NightPercent)
		switch since, sinking := config.MinutesSince(d.From, now), config.MinutesBetween(d.From, d.DimmestAt); {
		case since >= config.MinutesBetween(d.From, d.Until):
		case since >= sinking:
			wanted.ceiling = night
		default:
			wanted.ceiling = stepBetween(100, night, float64(since)/float64(sinking), brightnessStep)
		}
	}
	if w := policy.White; w != nil && place.Known() {
		height := (place.Elevation(now) - duskDegrees) / (dayDegrees - duskDegrees)
		wanted.kelvin = stepBetween(float64(w.NightKelvin), float64(w.DayKelvin), height, kelvinStep)
	}
	return wanted
}

// stepBetween goes a fraction of the way from one value to another, in whole steps, and beyond neither.
func stepBetween(from, to, fraction, step float64) float64 {
	return min(max(from+math.Round((to-from)*fraction/step)*step, min(from, to)), max(from, to))
}
