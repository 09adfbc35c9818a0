// Package envelope describes sound by its loudness over time. That is enough to tell that two
// microphones heard the same thing, and which heard it better, and it holds no words.
package envelope

import (
	"math"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/audio"
)

// Step is the time that one level covers.
const Step = audio.FrameDuration

const (
	// silentDB stands for digital silence.
	silentDB = -90
	// rangeDB is how far below its peak an envelope is compared. Lower lies each room's own noise.
	rangeDB = 25
	// minOverlap is the fewest levels whose correlation means anything.
	minOverlap = 15
)

// Envelope is a run of levels in dBFS.
type Envelope struct {
	Start  time.Time
	Levels []float64
}

// End is when the last level ends.
func (e Envelope) End() time.Time { return e.Start.Add(time.Duration(len(e.Levels)) * Step) }

// Levels measures a sound, one level for each whole Step.
func Levels(pcm []byte, rate int) []float64 {
	var levels []float64
	size := rate * int(Step/time.Millisecond) / 1000
	for samples := audio.Samples(pcm); size > 0 && len(samples) >= size; samples = samples[size:] {
		var power float64
		for _, sample := range samples[:size] {
			power += float64(sample) * float64(sample)
		}
		levels = append(levels, max(silentDB, 10*math.Log10(power/float64(size)/(1<<30))))
	}
	return levels
}

// Peak is the level of the loud parts, passing over a click.
func (e Envelope) Peak() float64 { return e.Percentile(0.9) }

// Floor is the level of the quiet parts.
func (e Envelope) Floor() float64 { return e.Percentile(0.1) }

// Percentile is the level that a share of the levels, from 0 to 1, lie below.
func (e Envelope) Percentile(share float64) float64 {
	if len(e.Levels) == 0 {
		return silentDB
	}
	return slices.Sorted(slices.Values(e.Levels))[int(share*float64(len(e.Levels)-1))]
}

// Between is the part that lies between two times.
func (e Envelope) Between(from, to time.Time) Envelope {
	index := func(at time.Time) int { return min(max(int(at.Sub(e.Start)/Step), 0), len(e.Levels)) }
	first := index(from)
	return Envelope{Start: e.Start.Add(time.Duration(first) * Step), Levels: e.Levels[first:max(first, index(to))]}
}

// Quietest is when the lowest level is.
func (e Envelope) Quietest() time.Time {
	return e.Start.Add(time.Duration(slices.Index(e.Levels, e.Percentile(0))) * Step)
}

// Falling reports whether the last third of a second is quieter at its end than at its start.
func (e Envelope) Falling() bool {
	const half, dropDB = 9 * Step, 3
	end := e.End()
	return e.Between(end.Add(-half), end).Peak() <= e.Between(end.Add(-2*half), end.Add(-half)).Peak()-dropDB
}

// Likeness is the best correlation, up to 1, of a sound with a reference that came between two
// delays before it. Where the reference has no levels it counts as silent.
func Likeness(sound, reference Envelope, minDelay, maxDelay time.Duration) float64 {
	if len(sound.Levels) < minOverlap || len(reference.Levels) < minOverlap {
		return 0
	}
	x, y := sound.aboveNoise(), reference.aboveNoise()
	best := 0.0
	for delay := minDelay; delay <= maxDelay; delay += Step {
		best = max(best, correlation(x, y, int(sound.Start.Add(-delay).Sub(reference.Start)/Step)))
	}
	return best
}

func (e Envelope) aboveNoise() []float64 {
	floor := slices.Max(e.Levels) - rangeDB
	above := make([]float64, len(e.Levels))
	for i, level := range e.Levels {
		above[i] = max(0, level-floor)
	}
	return above
}

// correlation is Pearson's, between x and y from an offset on.
func correlation(x, y []float64, offset int) float64 {
	var sumX, sumY, sumXX, sumYY, sumXY float64
	for i, a := range x {
		var b float64
		if j := i + offset; j >= 0 && j < len(y) {
			b = y[j]
		}
		sumX, sumY, sumXX, sumYY, sumXY = sumX+a, sumY+b, sumXX+a*a, sumYY+b*b, sumXY+a*b
	}
	n := float64(len(x))
	spread := (n*sumXX - sumX*sumX) * (n*sumYY - sumY*sumY)
	if spread < 1e-6 {
		return 0
	}
	return (n*sumXY - sumX*sumY) / math.Sqrt(spread)
}
