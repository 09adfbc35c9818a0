package echo

import (
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
)

const (
	// A true match stands distinct times above the mean square's root. Chance usually reaches half of
	// that, but two voices on one pitch can pass it.
	distinct = 12
	// whitening below 1 keeps bands that hold only noise from counting as much as the rest.
	whitening = 0.8
	// taper softens the ends of both sounds, which would otherwise match each other.
	taper = 0.1
)

// Match scores each place in a whole sound at which a part may begin.
type Match []float64

// Locate correlates a part with a longer whole. It flattens the spectrum first, so that a room's
// colouring and a voice's pitch do not blur the answer.
func Locate(part, whole []int16) Match {
	size := 1 << bits.Len(uint(len(whole)-1))
	transform := fourier.NewFFT(size)
	spectrum := func(samples []int16) []complex128 {
		padded := make([]float64, size)
		for i, sample := range samples {
			padded[i] = float64(sample)
		}
		window.Tukey{Alpha: taper}.Transform(padded[:len(samples)])
		return transform.Coefficients(nil, padded)
	}
	cross := spectrum(whole)
	for i, coefficient := range spectrum(part) {
		product := cross[i] * cmplx.Conj(coefficient)
		cross[i] = product / complex(math.Pow(cmplx.Abs(product)+1, whitening), 0)
	}
	scores := transform.Sequence(nil, cross)[:len(whole)-len(part)+1]
	var sum float64
	for _, score := range scores {
		sum += score * score
	}
	usual := max(math.Sqrt(sum/float64(len(scores))), math.SmallestNonzeroFloat64)
	for i, score := range scores {
		// A loudspeaker may be wired either way round.
		scores[i] = math.Abs(score) / usual
	}
	return scores
}

// Best is the likeliest place, and whether the part is there at all.
func (m Match) Best() (place int, found bool) {
	score := slices.Max(m)
	return slices.Index(m, score), score >= distinct
}

// Power is the mean square of samples, where full scale is 1.
func Power(samples []int16) float64 {
	var sum float64
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return sum / float64(len(samples)) / (math.MaxInt16 * math.MaxInt16)
}
