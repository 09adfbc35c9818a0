package foreign

import (
	"math"
	"slices"

	"nova.home.arpa/nova/internal/audio"
)

const (
	// The floor is the quietest of the last floorFrames, and speech is aboveFloor decibels louder.
	floorFrames = 150
	aboveFloor  = 10
	// Nothing below quietest, in decibels under full scale, is speech.
	quietest = -55
	// holdFrames bridge the closure of a consonant.
	holdFrames = 3
	// rumble is the pole of a filter that takes out what is below about 200 Hz.
	rumble = 0.92
)

// detector takes any sound that stands out from the room's steady noise for speech.
type detector struct {
	levels          []float64
	lastIn, lastOut float64
	hold            int
}

func (d *detector) speech(frame []byte) bool {
	samples := audio.Samples(frame)
	var power float64
	for _, sample := range samples {
		in := float64(sample) / math.MaxInt16
		d.lastIn, d.lastOut = in, rumble*(d.lastOut+in-d.lastIn)
		power += d.lastOut * d.lastOut / float64(len(samples))
	}
	level := 10 * math.Log10(power)
	d.levels = append(d.levels[max(0, len(d.levels)-floorFrames+1):], level)
	if d.hold = max(0, d.hold-1); level > max(quietest, slices.Min(d.levels)+aboveFloor) {
		d.hold = holdFrames + 1
	}
	return d.hold > 0
}
