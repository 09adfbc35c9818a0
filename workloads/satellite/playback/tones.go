package playback

import (
	"math"
	"time"
)

// Chime says that Nova is listening. It is brief, faint and above a voice's pitch, since people talk over it.
func Chime() []int16 { return notes(60*time.Millisecond, 0.08, 1319, 1760) }

// Regret is two falling notes, for a satellite that has no words to say that something is wrong.
func Regret() []int16 { return notes(220*time.Millisecond, 0.25, 523, 392) }

// notes swell and fade one after another, at Rate. Full scale is a peak of 1.
func notes(each time.Duration, peak float64, pitches ...float64) (samples []int16) {
	length := int(Rate * each / time.Second)
	for _, hertz := range pitches {
		for i := range length {
			swell := math.Sin(math.Pi * float64(i) / float64(length))
			samples = append(samples, int16(math.MaxInt16*peak*swell*math.Sin(2*math.Pi*hertz*float64(i)/Rate)))
		}
	}
	return samples
}
