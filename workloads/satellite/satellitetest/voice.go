package satellitetest

import (
	"math"
	"math/rand/v2"
	"time"

	"nova.home.arpa/nova/internal/audio"
)

// Voice is 16 kHz babble: syllables of wandering pitch, with some breath. Each seed is another speaker.
func Voice(seed uint64, length time.Duration) []int16 {
	const syllable = audio.Rate / 4
	random := rand.New(rand.NewPCG(seed, 0))
	samples := make([]int16, audio.Rate*length/time.Second)
	var pitch, glide, phase, level float64
	for i := range samples {
		if i%syllable == 0 {
			pitch, glide = 110+120*random.Float64(), (random.Float64()-0.5)/100
		}
		pitch += glide
		phase = math.Mod(phase+pitch/audio.Rate, 1)
		level = 0.7*level + 0.3*(2*phase-1+0.1*random.NormFloat64())
		samples[i] = int16(8000 * level * math.Sin(math.Pi*float64(i%syllable)/syllable))
	}
	return samples
}

// Noise is white, with that deviation.
func Noise(seed uint64, deviation float64, length time.Duration) []int16 {
	random := rand.New(rand.NewPCG(seed, 1))
	samples := make([]int16, audio.Rate*length/time.Second)
	for i := range samples {
		samples[i] = int16(deviation * random.NormFloat64())
	}
	return samples
}

// Mix adds a sound to a recording from a sample on, and clips as a microphone does.
func Mix(recording, sound []int16, from int, gain float64) {
	for i, sample := range sound[:max(0, min(len(sound), len(recording)-from))] {
		recording[from+i] = int16(min(max(float64(recording[from+i])+gain*float64(sample), math.MinInt16), math.MaxInt16))
	}
}
