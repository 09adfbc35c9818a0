package conformance

import (
	"fmt"
	"math"
	"slices"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
)

// speech is the sound of one call.
type speech struct {
	samples      []int16
	rate, pieces int
}

func (s *speech) add(piece *enginev1.SynthesizeResponse) error {
	switch rate, size := int(piece.GetSampleRate()), len(piece.GetPcm()); {
	case rate < 8000 || rate > 48000:
		return fmt.Errorf("a piece has the sample rate %d", rate)
	case s.pieces > 0 && rate != s.rate:
		return fmt.Errorf("the sample rate went from %d to %d", s.rate, rate)
	case size == 0 || size%2 != 0:
		return fmt.Errorf("a piece has %d bytes", size)
	default:
		s.samples, s.rate, s.pieces = append(s.samples, audio.Samples(piece.GetPcm())...), rate, s.pieces+1
		return nil
	}
}

// audible is a peak above -50 dB.
func (s speech) audible() bool {
	return slices.ContainsFunc(s.samples, func(sample int16) bool { return sample > 100 || sample < -100 })
}

func (s speech) seconds() float64 { return float64(len(s.samples)) / float64(s.rate) }

// loudness has a level for every 20 ms.
func (s speech) loudness() (levels []float64) {
	for frame := range slices.Chunk(s.samples, s.rate/50) {
		var energy float64
		for _, sample := range frame {
			energy += float64(sample) * float64(sample)
		}
		levels = append(levels, math.Sqrt(energy/float64(len(frame))))
	}
	return levels
}

// contrast is 0 for sounds whose loudness runs alike, and 1 for sounds that never overlap.
func contrast(a, b speech) float64 {
	x, y := a.loudness(), b.loudness()
	x, y = append(x, make([]float64, max(0, len(y)-len(x)))...), append(y, make([]float64, max(0, len(x)-len(y)))...)
	var apart, total float64
	for i := range x {
		apart, total = apart+math.Abs(x[i]-y[i]), total+x[i]+y[i]
	}
	return apart / total
}

// distance is 0 for one waveform. It shows a change of timbre alone, if the engine repeats itself exactly.
func distance(a, b speech) float64 {
	var apart, first, second float64
	for i := range min(len(a.samples), len(b.samples)) {
		x, y := float64(a.samples[i]), float64(b.samples[i])
		apart, first, second = apart+(x-y)*(x-y), first+x*x, second+y*y
	}
	return math.Sqrt(apart) / (math.Sqrt(first) + math.Sqrt(second))
}

func stretch(a, b speech) float64 { return max(a.seconds()/b.seconds(), b.seconds()/a.seconds()) }

// differs reports whether changed is further from base than chance puts again, a second take of base.
func differs(base, again, changed speech) bool {
	return stretch(base, changed) > 1.25*stretch(base, again) ||
		contrast(base, changed) > 2*contrast(base, again)+0.02 ||
		distance(base, changed) > 2*distance(base, again)+0.02
}
