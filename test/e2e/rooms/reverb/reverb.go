// Package reverb simulates what a room and a microphone do to a sound.
package reverb

import (
	"math"
	"math/rand/v2"
	"time"

	"nova.home.arpa/nova/internal/audio"
)

const (
	// InRoomDB is how far the direct sound is above its reverberation, at a microphone in the same room.
	InRoomDB = 6
	// BeyondDB is the same beyond an open door.
	BeyondDB = 0
	// Reverberation is this many reflections, which fall by 60 dB in decay.
	reflections = 120
	decay       = 400 * time.Millisecond
	// hissDB is each microphone's own noise.
	hissDB = -62
)

var hiss = math.MaxInt16 * Amplitude(hissDB)

// SamplesIn is how many samples last so long.
func SamplesIn(length time.Duration) int { return int(length * audio.Rate / time.Second) }

// Amplitude is a gain as a factor.
func Amplitude(decibels float64) float64 { return math.Pow(10, decibels/20) }

// Response is how a sound from one place reaches one microphone.
type Response []tap

type tap struct {
	delay int
	gain  float64
}

// New has that gain in all, and a direct sound so far above its reverberation.
func New(delay time.Duration, gainDB, directDB float64, random *rand.Rand) Response {
	taps := Response{{SamplesIn(delay), Amplitude(directDB)}}
	var late float64
	for range reflections {
		share := 0.01 + 0.99*random.Float64()
		gain := random.NormFloat64() * Amplitude(-60*share)
		taps, late = append(taps, tap{taps[0].delay + int(share*float64(SamplesIn(decay))), gain}), late+gain*gain
	}
	scale := Amplitude(gainDB) / math.Hypot(1, taps[0].gain)
	taps[0].gain *= scale
	for i := range reflections {
		taps[1+i].gain *= scale / math.Sqrt(late)
	}
	return taps
}

// Add mixes a sound into the air at the microphone, which must have room for its reverberation.
func (r Response) Add(air []float64, sound []int16) {
	for _, t := range r {
		coming := air[t.delay:]
		for i, sample := range sound {
			coming[i] += t.gain * float64(sample)
		}
	}
}

// Record returns what the microphone makes of one whole sound.
func (r Response) Record(pcm []byte, random *rand.Rand) []byte {
	air := make([]float64, len(pcm)/2+r[0].delay+SamplesIn(decay))
	r.Add(air, audio.Samples(pcm))
	return Capture(air, random)
}

// Capture returns what a microphone makes of the air.
func Capture(air []float64, random *rand.Rand) []byte {
	heard := make([]int16, len(air))
	for i := range heard {
		heard[i] = int16(min(max(air[i]+hiss*random.NormFloat64(), math.MinInt16), math.MaxInt16))
	}
	return audio.PCM(heard)
}
