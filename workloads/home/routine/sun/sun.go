// Package sun says where the sun is, as seen from the house.
package sun

import (
	"iter"
	"time"

	"github.com/nathan-osman/go-sunrise"
)

// horizon is the sun's elevation as it rises and sets, allowing for its radius and for refraction.
const horizon = -0.83

// Place is a point on Earth, in degrees north and east.
type Place struct{ Latitude, Longitude float64 }

// Known is false for the point that Home Assistant gives when it has none.
func (p Place) Known() bool { return p != Place{} }

// Elevation is the sun's height in degrees.
func (p Place) Elevation(at time.Time) float64 {
	return sunrise.Elevation(p.Latitude, p.Longitude, p.solar(at))
}

// solar gives a moment the date of its solar day, which near the date line is not the clock's.
func (p Place) solar(at time.Time) time.Time {
	return at.In(time.FixedZone("", int(p.Longitude/15*3600)))
}

// Days yields sunrise and sunset for the solar day of a moment and the days after it, leaving out
// those on which the sun neither rises nor sets.
func (p Place) Days(from time.Time, count int) iter.Seq2[time.Time, time.Time] {
	return func(yield func(rise, set time.Time) bool) {
		for i := range count {
			year, month, day := p.solar(from).AddDate(0, 0, i).Date()
			if rise, set := sunrise.SunriseSunset(p.Latitude, p.Longitude, year, month, day); !rise.IsZero() && !yield(rise, set) {
				return
			}
		}
	}
}

// Up agrees with Days to the second, so that the sun is down for a routine that runs at sunset.
func (p Place) Up(at time.Time) bool {
	for rise, set := range p.Days(at.Add(-24*time.Hour), 3) {
		if !at.Before(rise) && at.Before(set) {
			return true
		}
	}
	for range p.Days(at, 1) {
		return false
	}
	return p.Elevation(at) > horizon
}
