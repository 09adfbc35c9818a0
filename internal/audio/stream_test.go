package audio_test

import (
	"math"
	"slices"
	"testing"

	"nova.home.arpa/nova/internal/audio"
)

func TestASoundResampledInPiecesIsTheSameAsWhole(t *testing.T) {
	for _, rates := range [][2]int{{22050, 48000}, {44100, 16000}, {16000, 16000}} {
		samples := make([]int16, rates[0]/5)
		for i := range samples {
			samples[i] = int16(12000 * math.Sin(float64(i)/7))
		}
		pcm := audio.PCM(samples)
		resampler := audio.Resampler{From: rates[0], To: rates[1]}
		var pieces []byte
		for piece := range slices.Chunk(pcm, 74) {
			pieces = append(pieces, resampler.Convert(piece, false)...)
		}
		got := audio.Samples(append(pieces, resampler.Convert(nil, true)...))
		want := audio.Samples(audio.Resample(pcm, rates[0], rates[1]))
		if !slices.EqualFunc(got, want, func(a, b int16) bool { return math.Abs(float64(a-b)) <= 8 }) {
			t.Errorf("from %d to %d Hz: got %d samples that differ from the %d of the whole", rates[0], rates[1], len(got), len(want))
		}
	}
}
