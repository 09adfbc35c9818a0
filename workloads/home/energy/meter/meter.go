// Package meter turns a meter's readings into use. Where they can be taken in two ways, it takes the
// one that counts less.
package meter

import (
	"cmp"
	"math"
	"time"

	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const (
	// LongestGap is the longest silence after which a running total's rise is still counted.
	LongestGap = 2 * time.Hour
	// longestPowerGap is shorter, since power says nothing of the time between two readings.
	longestPowerGap = 5 * time.Minute
	// held is how long a reading of power is taken to have lasted.
	held = time.Minute
	// coarsest is the largest step that a meter takes at once, and the largest dip that is not a reset.
	coarsest = tariff.KWh
	// averagedOver is about how far back a running total's power looks.
	averagedOver = 5 * time.Minute
)

// Reading is a running total, or else power. Times are whole seconds.
type Reading struct {
	At time.Time `json:"at"`
	// Source names the sensor. Nothing is counted between readings of two sensors.
	Source     string        `json:"source"`
	Cumulative bool          `json:"cumulative,omitempty"`
	Total      tariff.Energy `json:"total,omitempty"`
	Watts      float64       `json:"watts,omitempty"`
}

// Use is what a reading adds. It all ends at the time of that reading.
type Use struct {
	// Known is how much more time is now accounted for.
	Known time.Duration
	// Energy was used over a time that is longer than Known if the meter reports seldom.
	Energy tariff.Energy
	Over   time.Duration
}

// Meter follows one sensor. The zero value has seen nothing, and it is stored as JSON.
type Meter struct {
	// Last is the last reading that was believed.
	Last Reading `json:"last"`
	// Moved is when the total last rose, and Pace how long it had stood still before that.
	Moved time.Time     `json:"moved"`
	Pace  time.Duration `json:"pace"`
	// Before is the total before that rise. A fall that stops short of it takes the rise back, and is no reset.
	Before tariff.Energy `json:"before,omitempty"`
	// Doubted is a total that does not follow from Last. If the meter counts on from it, the meter was
	// reset or replaced; if it comes back, this was a glitch.
	Doubted *Meter `json:"doubted,omitempty"`
	// Known is how long a doubted total has been standing.
	Known time.Duration `json:"known,omitempty"`

	rises []rise
}

type rise struct {
	from, to time.Time
	energy   tariff.Energy
}

// Read takes the next reading from a supply that can carry so many watts.
func (m *Meter) Read(r Reading, maxWatts float64) Use {
	since := r.At.Sub(m.Last.At)
	switch {
	case math.Abs(r.Watts) > maxWatts:
		return Use{}
	case r.Source != m.Last.Source || r.Cumulative != m.Last.Cumulative || since < -LongestGap:
		m.restart(r)
		return Use{}
	case since <= 0:
		// The clock was set back, and this time has been counted.
		return Use{}
	case !r.Cumulative:
		return m.integrate(r, since)
	case m.follows(r, maxWatts):
		return m.advance(r, maxWatts)
	case m.Doubted == nil || !m.Doubted.follows(r, maxWatts):
		m.Doubted = &Meter{Last: r, Moved: r.At, Pace: m.Pace}
		return Use{}
	}
	use := m.Doubted.advance(r, maxWatts)
	m.Doubted.Known += use.Known
	if use.Energy == 0 {
		return Use{}
	}
	use.Known, *m = m.Doubted.Known, *m.Doubted
	m.Known = 0
	return use
}

func (m *Meter) restart(r Reading) { *m = Meter{Last: r, Moved: r.At} }

func (m *Meter) integrate(r Reading, since time.Duration) Use {
	watts := m.Last.Watts
	m.Last = r
	if since > longestPowerGap {
		return Use{}
	}
	if since > held {
		watts = min(watts, r.Watts)
	}
	return Use{Known: since, Energy: energyOf(watts, since), Over: since}
}

func energyOf(watts float64, over time.Duration) tariff.Energy {
	return tariff.Energy(math.Round(watts * over.Hours() * 1000))
}

// follows reports whether a total can be the same count as the last: a dip, or a rise that the supply could carry.
func (m *Meter) follows(r Reading, maxWatts float64) bool {
	rose := r.Total - m.Last.Total
	if rose < 0 {
		return -rose <= min(coarsest, m.Last.Total/10) || m.Before > 0 && r.Total >= m.Before
	}
	return rose <= coarsest+energyOf(maxWatts, min(r.At.Sub(m.Moved), LongestGap))
}

func (m *Meter) advance(r Reading, maxWatts float64) Use {
	since, still, rose := r.At.Sub(m.Last.At), min(r.At.Sub(m.Moved), LongestGap), r.Total-m.Last.Total
	if since > LongestGap {
		r.Total = max(r.Total, m.Last.Total)
		*m = Meter{Last: r, Moved: r.At, Before: m.Before}
		return Use{}
	}
	m.Doubted, m.Last.At = nil, r.At
	if rose <= 0 {
		return Use{Known: since}
	}
	// A meter that reports hourly tells of the hour before. One that reports often had nothing to tell.
	over := max(since, min(still, cmp.Or(m.Pace, still)))
	if rose > energyOf(maxWatts, over) {
		over = still
	}
	m.Before, m.Last, m.Moved, m.Pace = m.Last.Total, r, r.At, still
	for len(m.rises) > 0 && r.At.Sub(m.rises[0].to) >= averagedOver {
		m.rises = m.rises[1:]
	}
	m.rises = append(m.rises, rise{r.At.Add(-over), r.At, rose})
	return Use{Known: since, Energy: rose, Over: over}
}

// Watts is the mean power that a running total has lately shown, once it has been watched for long enough.
func (m *Meter) Watts(now time.Time) (watts float64, known bool) {
	if len(m.rises) == 0 {
		return 0, m.Last.Cumulative && m.Last.At.Sub(m.Moved) >= LongestGap
	}
	var sum tariff.Energy
	for _, r := range m.rises {
		sum += r.energy
	}
	last := m.rises[len(m.rises)-1]
	watts = float64(sum) / 1000 / last.to.Sub(m.rises[0].from).Hours()
	// Any more than this, and the meter would have moved again by now.
	if still := now.Sub(last.to); still > 2*last.to.Sub(last.from) {
		watts = min(watts, float64(last.energy)/1000/still.Hours())
	}
	return watts, true
}
