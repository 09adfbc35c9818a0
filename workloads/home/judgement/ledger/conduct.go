package ledger

import (
	"math"
	"slices"
	"time"
)

const (
	day = 24 * time.Hour
	// A sensor is known once it has changed this often, over this long.
	knownChanges = 24
	knownAfter   = 2 * day
	// A known sensor is stuck once it has been still for a day, and stillFactor times as long as ever before.
	stillFactor = 3
	// spikesAllowed in a day are put down to chance.
	spikesAllowed = 2
	// A leap comes within leapWithin of the reading before it, and a spike is a leap that is undone as soon.
	leapWithin = 15 * time.Minute
	// Two sources are copies when their last copiedRun values are the same, and hold at least copiedVariety different ones.
	copiedRun, copiedVariety = 20, 8
)

// Nature is how a sort of sensor behaves when it is sound.
type Nature struct {
	// Leap is more than its quantity can change in a few minutes, or zero if there is no such bound.
	Leap float64
	// Restless readings never hold one value for long, unless that is zero.
	Restless bool
	// Flaps is more changes within FlapsWithin than real events cause, or zero if there is no such bound.
	Flaps       int
	FlapsWithin time.Duration
}

// Conduct is what is remembered of how a source's readings have moved. Its lengths of time count only
// the time for which Nova could see it.
type Conduct struct {
	// Values are its last different readings, oldest first.
	Values       []float64     `json:"values,omitempty"`
	Changes      int           `json:"changes,omitempty"`
	Watched      time.Duration `json:"watched,omitempty"`
	Still        time.Duration `json:"still,omitempty"`
	LongestStill time.Duration `json:"longestStill,omitempty"`
	Away         time.Duration `json:"away,omitempty"`

	changedAt       time.Time
	leapt           bool
	spikes, flutter []time.Time
}

func (c *Conduct) excuse() {
	// Whoever clears a still sensor says that it may be so still.
	c.LongestStill = max(c.LongestStill, c.Still)
	c.Still, c.Away, c.spikes, c.flutter = 0, 0, nil, nil
}

// Absent counts time for which a source that has been heard before gave no reading.
func (s *Source) Absent(passed, allowed time.Duration, now time.Time) {
	if len(s.Conduct.Values) == 0 {
		return
	}
	if s.Conduct.Away += passed; s.Conduct.Away >= allowed {
		s.Suspect(Silent, "went silent", now)
	}
}

// Read takes the source's reading, with 0 and 1 for off and on, and reports whether it is a new one.
func (s *Source) Read(value float64, nature Nature, passed time.Duration, now time.Time) (changed bool) {
	c := &s.Conduct
	c.Away, c.Watched, c.Still = 0, c.Watched+passed, c.Still+passed
	if len(c.Values) == 0 {
		c.Values, c.Still = []float64{value}, 0
		return false
	}
	was := c.Values[len(c.Values)-1]
	if value == was {
		known := c.Changes >= knownChanges && c.Watched-c.Still >= knownAfter
		if nature.Restless && value != 0 && known && c.Still > max(day, stillFactor*c.LongestStill) {
			s.Suspect(Stuck, "stuck on one value", now)
		}
		return false
	}
	leaps := nature.Leap > 0 && math.Abs(value-was) >= nature.Leap
	spiked := leaps && c.leapt && c.Still <= leapWithin && math.Abs(value-c.Values[len(c.Values)-2]) < nature.Leap
	if spiked {
		if c.spikes = append(since(c.spikes, now.Add(-day)), now); len(c.spikes) > spikesAllowed {
			s.Suspect(Spikes, "leapt to an impossible reading and back, again and again", now)
		}
	}
	if nature.Flaps > 0 {
		if c.flutter = last(append(since(c.flutter, now.Add(-nature.FlapsWithin)), now), nature.Flaps); len(c.flutter) == nature.Flaps {
			s.Suspect(Spikes, "went on and off too often to be true", now)
		}
	}
	if was != 0 && s.Suspicion == nil {
		c.LongestStill = max(c.LongestStill, c.Still)
	}
	c.Values, c.Changes, c.Still, c.changedAt, c.leapt = last(append(c.Values, value), copiedRun), c.Changes+1, 0, now, leaps && !spiked
	return true
}

// Signature is a run of readings that no two sound sensors share.
type Signature [copiedRun]float64

// Signature is false until the source's readings have been varied enough to tell it by. A run that
// only climbs or falls in even steps is what any two batteries give, so it must have turned twice.
func (s *Source) Signature() (Signature, bool) {
	values := s.Conduct.Values
	if len(values) < copiedRun || len(slices.Compact(slices.Sorted(slices.Values(values)))) < copiedVariety {
		return Signature{}, false
	}
	turns := 0
	for i := 2; i < len(values); i++ {
		if values[i] > values[i-1] != (values[i-1] > values[i-2]) {
			turns++
		}
	}
	return Signature(values), turns >= 2
}

// Follows reports whether the source has just given the very readings that another did.
func (s *Source) Follows(other *Source) bool {
	return slices.Equal(s.Conduct.Values, other.Conduct.Values) && s.Conduct.changedAt.Sub(other.Conduct.changedAt).Abs() <= time.Minute
}

func since(times []time.Time, moment time.Time) []time.Time {
	return slices.DeleteFunc(times, func(t time.Time) bool { return t.Before(moment) })
}
