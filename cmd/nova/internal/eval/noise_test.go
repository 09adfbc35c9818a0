package eval

import (
	"bytes"
	"math"
	"path/filepath"
	"testing"

	"nova.home.arpa/nova/internal/audio"
)

// burst is a second of tone and then a second of silence.
func burst(hertz, level float64) []int16 {
	samples := make([]int16, 2*audio.Rate)
	for i := range audio.Rate {
		samples[i] = int16(level * math.Sin(2*math.Pi*hertz*float64(i)/audio.Rate))
	}
	return samples
}

func TestNoiseIsMixedAtTheRatioAskedAndTheSameEachTime(t *testing.T) {
	dir := t.TempDir()
	if _, err := LoadNoise(dir, 10); err == nil {
		t.Error("an empty folder was taken for noise")
	}
	write(t, filepath.Join(dir, "hum.WAV"), string(audio.WAV(audio.PCM(burst(57, 9000)), audio.Rate)))
	write(t, filepath.Join(dir, "._hum.WAV"), "left by macOS")
	write(t, filepath.Join(dir, "notes.txt"), "hum")
	noise, err := LoadNoise(dir, 10)
	if err != nil {
		t.Fatal(err)
	}

	speech := burst(440, 3000)
	mixed := noise.mix("one", audio.PCM(speech))
	added := audio.Samples(mixed)
	for i := range added {
		added[i] -= speech[i]
	}
	if ratio := 10 * math.Log10(power(speech[:audio.Rate])/power(added)); math.Abs(ratio-10) > 0.1 {
		t.Errorf("the noise is %.2f dB below the speech, want 10", ratio)
	}
	if mixed = noise.mix("one", audio.PCM(speech)); !bytes.Equal(mixed, noise.mix("one", audio.PCM(speech))) || bytes.Equal(mixed, noise.mix("two", audio.PCM(speech))) {
		t.Error("the noise must depend on the case's id, and on nothing else")
	}
}
