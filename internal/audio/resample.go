package audio

import (
	"fmt"
	"math"
	"sync"
)

// The low-pass filter is a Blackman-windowed sinc, tabulated between its zero crossings.
const (
	crossings    = 24
	crossingStep = 512
	// passband puts the filter's slope just under half the lower rate.
	passband = 0.92
)

var kernel = sync.OnceValue(func() []float32 {
	table := make([]float32, crossings*crossingStep+2)
	table[0] = 1
	for i := 1; i < crossings*crossingStep; i++ {
		x := math.Pi * float64(i) / crossingStep
		window := 0.42 + 0.5*math.Cos(x/crossings) + 0.08*math.Cos(2*x/crossings)
		table[i] = float32(window * math.Sin(x) / x)
	}
	return table
})

// Resample changes the rate of a whole sound, and filters out what the new rate cannot hold. It
// keeps no state, so pieces cut in mid-sound may click where they join. It returns nothing for a
// rate outside MinRate and MaxRate.
func Resample(pcm []byte, from, to int) []byte {
	if from == to {
		return pcm
	}
	levels := make([]float64, len(pcm)/sampleBytes)
	for i, sample := range Samples(pcm) {
		levels[i] = float64(sample) / fullScale
	}
	converted, _ := convert(levels, from, to)
	return converted
}

// convert turns levels between -1 and 1 into PCM of the same duration at another rate.
func convert(levels []float64, from, to int) ([]byte, error) {
	if min(from, to) < MinRate || max(from, to) > MaxRate {
		return nil, fmt.Errorf("cannot convert %d Hz sound to %d Hz: use a sample rate from %d to %d Hz", from, to, MinRate, MaxRate)
	}
	step := float64(from) / float64(to)
	samples := make([]int16, int(math.Round(float64(len(levels))/step)))
	for i := range samples {
		var level float64
		if from == to {
			level = levels[i]
		} else {
			level = filtered(levels, float64(i)*step, passband/max(1, step))
		}
		samples[i] = int16(max(-fullScale, min(fullScale-1, math.Round(level*fullScale))))
	}
	return PCM(samples), nil
}

// filtered is the level at a place between samples, keeping that share of the frequencies.
func filtered(levels []float64, at, share float64) float64 {
	table, reach := kernel(), crossings/share
	var sum float64
	for i, last := max(0, int(math.Ceil(at-reach))), min(len(levels)-1, int(at+reach)); i <= last; i++ {
		sum += levels[i] * float64(table[int(math.Abs(float64(i)-at)*share*crossingStep+0.5)])
	}
	return sum * share
}
