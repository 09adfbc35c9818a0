package audio

import (
	"math"
	"slices"
)

// Resampler changes the rate of a sound that comes in pieces, with no click where they join. Both
// rates must lie between MinRate and MaxRate.
type Resampler struct {
	From, To int

	// levels is the input that the filter still reaches, which follows dropped earlier samples.
	levels        []float64
	dropped, made int64
}

// Convert takes the next piece. It holds back a few milliseconds until the last one.
func (r *Resampler) Convert(pcm []byte, last bool) []byte {
	if r.From == r.To {
		return pcm
	}
	for _, sample := range Samples(pcm) {
		r.levels = append(r.levels, float64(sample))
	}
	step := float64(r.From) / float64(r.To)
	share := passband / max(1, step)
	reach := crossings / share
	place := func() float64 { return float64(r.made)*step - float64(r.dropped) }
	end := float64(len(r.levels)) - reach - 1
	if last {
		end = float64(len(r.levels)) - step/2
	}
	var samples []int16
	for ; place() < end; r.made++ {
		samples = append(samples, int16(max(-fullScale, min(fullScale-1, math.Round(filtered(r.levels, place(), share))))))
	}
	spent := min(max(0, int(place()-reach)), len(r.levels))
	r.levels, r.dropped = slices.Delete(r.levels, 0, spent), r.dropped+int64(spent)
	return PCM(samples)
}
