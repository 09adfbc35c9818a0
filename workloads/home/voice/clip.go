package voice

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"time"

	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
)

const (
	// rate is that of the models which learn a voice.
	rate = 32000

	// The loudest tenth of a second, in dB below full scale. That of speech is about -20.
	silentBelow = -50
	quietBelow  = -35
	// A peak that was cut off ripples after a lossy codec, so near full scale counts. Speech that was
	// only normalised gets there for a few samples.
	nearFullScale = 0.97 * math.MaxInt16
	clippedShare  = 0.002

	// Cloning models want a prompt of 3 to 10 seconds, and each second more delays every reply.
	shortBelow     = 3 * time.Second
	longAbove      = 10 * time.Second
	referenceClips = 3
	referenceTime  = 20 * time.Second
)

func flawsOf(pcm []byte) []voicev1.Flaw {
	samples := audio.Samples(pcm)
	loudest, peaks := math.Inf(-1), 0
	for window := range slices.Chunk(samples, rate/10) {
		var sum, squares float64
		for _, sample := range window {
			level := float64(sample)
			sum, squares = sum+level, squares+level*level
			if math.Abs(level) >= nearFullScale {
				peaks++
			}
		}
		// Less the mean, since a dead input may rest far from zero.
		count := float64(len(window))
		power := max(0, squares/count-(sum/count)*(sum/count))
		loudest = max(loudest, 10*math.Log10(power/(math.MaxInt16*math.MaxInt16)))
	}
	var flaws []voicev1.Flaw
	switch {
	case loudest < silentBelow:
		return []voicev1.Flaw{voicev1.Flaw_FLAW_SILENT}
	case loudest < quietBelow:
		flaws = append(flaws, voicev1.Flaw_FLAW_QUIET)
	case float64(peaks) > clippedShare*float64(len(samples)):
		flaws = append(flaws, voicev1.Flaw_FLAW_CLIPPED)
	}
	if audio.Duration(pcm, rate) < shortBelow {
		flaws = append(flaws, voicev1.Flaw_FLAW_SHORT)
	}
	return flaws
}

// appraise fills in what follows from a voice's clips.
func appraise(voice *voicev1.Voice) {
	digest := sha256.New()
	for _, clip := range voice.GetClips() {
		if clip.Usable = clip.GetTranscript() != "" && !slices.Contains(clip.GetFlaws(), voicev1.Flaw_FLAW_SILENT); clip.GetUsable() {
			fmt.Fprintln(digest, clip.GetId(), clip.GetTranscript())
		}
	}
	for _, clip := range reference(voice) {
		clip.Reference = true
		voice.Revision = hex.EncodeToString(digest.Sum(nil)[:16])
	}
}

func usable(voice *voicev1.Voice) []*voicev1.Clip {
	return slices.DeleteFunc(slices.Clone(voice.GetClips()), func(clip *voicev1.Clip) bool { return !clip.GetUsable() })
}

// reference picks the clips to clone from, the best first. A flawed one never joins a better one.
func reference(voice *voicev1.Voice) []*voicev1.Clip {
	excess := func(clip *voicev1.Clip) time.Duration { return max(0, clip.GetDuration().AsDuration()-longAbove) }
	ranked := usable(voice)
	slices.SortStableFunc(ranked, func(a, b *voicev1.Clip) int {
		return cmp.Or(
			cmp.Compare(len(a.GetFlaws()), len(b.GetFlaws())),
			cmp.Compare(excess(a), excess(b)),
			cmp.Compare(b.GetDuration().AsDuration(), a.GetDuration().AsDuration()),
		)
	})
	var picked []*voicev1.Clip
	var total time.Duration
	for _, clip := range ranked {
		length := clip.GetDuration().AsDuration()
		if len(picked) == 0 || len(picked) < referenceClips && total+length <= referenceTime && len(clip.GetFlaws()) == len(picked[0].GetFlaws()) {
			picked, total = append(picked, clip), total+length
		}
	}
	return picked
}
