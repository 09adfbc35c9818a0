package eval

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/audio"
)

// activeRange is how far below a recording's loudest frame, as a ratio of powers (30 dB), a frame
// still counts as speech. Pauses would otherwise lower the speech's level, and the noise with it.
const activeRange = 1000

// Noise is a set of recordings to mix into spoken cases.
type Noise struct {
	clips [][]int16
	snr   float64
}

// LoadNoise reads a folder's WAV and FLAC files, to be mixed in snr decibels below the speech.
func LoadNoise(dir string, snr float64) (*Noise, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("read the noise folder: %w", err)
	}
	noise := &Noise{snr: snr}
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); strings.HasPrefix(name, ".") || !slices.Contains([]string{".wav", ".flac"}, filepath.Ext(name)) {
			continue
		}
		pcm, err := readAudio(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if clip := audio.Samples(pcm); power(clip) > 0 {
			noise.clips = append(noise.clips, clip)
		}
	}
	if len(noise.clips) == 0 {
		return nil, fmt.Errorf("%s holds no noise; put WAV or FLAC recordings there", dir)
	}
	return noise, nil
}

func readAudio(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pcm, err := audio.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return pcm, nil
}

// mix adds a stretch of one clip, both chosen by the case's id, so that a run can be repeated.
func (n *Noise) mix(id string, pcm []byte) []byte {
	speech := audio.Samples(pcm)
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(id))))
	clip := n.clips[random.IntN(len(n.clips))]
	// Short sounds come padded with silence, so the stretch starts on a sample that is not silent.
	start := random.IntN(len(clip))
	for clip[start] == 0 {
		start = (start + 1) % len(clip)
	}
	stretch := make([]int16, len(speech))
	for i := range stretch {
		stretch[i] = clip[(start+i)%len(clip)]
	}

	gain := math.Sqrt(speechPower(speech) / power(stretch) / math.Pow(10, n.snr/10))
	mixed, peak := make([]float64, len(speech)), float64(math.MaxInt16)
	for i := range mixed {
		mixed[i] = float64(speech[i]) + gain*float64(stretch[i])
		peak = max(peak, math.Abs(mixed[i]))
	}
	for i := range mixed {
		stretch[i] = int16(math.Round(mixed[i] * math.MaxInt16 / peak))
	}
	return audio.PCM(stretch)
}

func speechPower(samples []int16) float64 {
	var frames []float64
	for frame := range slices.Chunk(samples, audio.FrameBytes/2) {
		frames = append(frames, power(frame))
	}
	var sum, count float64
	loudest := slices.Max(frames)
	for _, frame := range frames {
		if frame*activeRange >= loudest {
			sum, count = sum+frame, count+1
		}
	}
	return sum / count
}

func power(samples []int16) float64 {
	var sum float64
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return sum / float64(len(samples))
}
