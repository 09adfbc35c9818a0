package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
)

// hum is a vowel that swells four times a second.
func hum(pitch float64, length time.Duration, rate uint32, transcript string) *enginev1.Clip {
	samples := make([]int16, int(length.Seconds()*float64(rate)))
	for i := range samples {
		t := float64(i) / float64(rate)
		_, phase := math.Modf(t * pitch)
		samples[i] = int16(12000 * (phase - 0.5) * (1.2 + math.Sin(8*math.Pi*t)))
	}
	return &enginev1.Clip{Pcm: audio.PCM(samples), SampleRate: rate, Transcript: transcript}
}

func like(clips ...*enginev1.Clip) *request {
	return &request{Text: sentence, Reference: enginev1.NewReference(clips...)}
}

func handlesReferences(ctx context.Context, s subject) error {
	low, high := hum(110, 2*time.Second, 16000, "Ah."), hum(260, 2*time.Second, 44100, "Oh.")
	if s.described.GetVoiceSource() != enginev1.VoiceSource_VOICE_SOURCE_CLONED {
		return s.refuses(ctx, "a reference", like(low), "reference")
	}
	longest := hum(180, enginev1.LongestReference, 48000, "")
	// The first is asked for again after another, which must have left nothing behind.
	said, err := s.sayAloud(ctx, like(low), like(high), like(low), like(low, high, low), like(longest))
	if err != nil {
		return err
	}
	if !differs(said[0], said[2], said[1]) {
		return errors.New("two references sound the same")
	}
	unnamed := like(low)
	unnamed.Reference.Digest = ""
	var problems []error
	for what, asked := range map[string]*request{
		"no digest":      unnamed,
		"no clip":        like(),
		"too little":     like(hum(110, enginev1.ShortestReference/2, 16000, "")),
		"too much":       like(longest, low),
		"no sample rate": like(&enginev1.Clip{Pcm: low.GetPcm()}),
		"half a sample":  like(&enginev1.Clip{Pcm: slices.Concat(low.GetPcm(), []byte{0}), SampleRate: 16000}),
		"silence":        like(&enginev1.Clip{Pcm: make([]byte, 64000), SampleRate: 16000}),
	} {
		problems = append(problems, s.refuses(ctx, fmt.Sprint("a reference with ", what), asked, "reference"))
	}
	return errors.Join(problems...)
}
