package flat

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/rooms/reverb"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
	"nova.home.arpa/nova/workloads/turn/envelope"
)

// speechDB is the level of the loud parts of a person's voice, at the microphone in their room.
const speechDB = -22

// Speech is a sound from its first word to its last, at a person's level.
type Speech struct {
	Name string
	PCM  []byte
}

// NewSpeech trims and levels a recording.
func NewSpeech(name string, pcm []byte) Speech {
	const audibleDB = 30
	heard := envelope.Envelope{Levels: envelope.Levels(pcm, audio.Rate)}
	audible := func(level float64) bool { return level > slices.Max(heard.Levels)-audibleDB }
	first, last := slices.IndexFunc(heard.Levels, audible), len(heard.Levels)-1
	for !audible(heard.Levels[last]) {
		last--
	}
	heard.Levels = heard.Levels[first : last+1]
	samples, gain := audio.Samples(pcm)[first*frame:(last+1)*frame], reverb.Amplitude(speechDB-heard.Peak())
	for i, sample := range samples {
		samples[i] = int16(min(max(gain*float64(sample), math.MinInt16), math.MaxInt16))
	}
	return Speech{name, audio.PCM(samples)}
}

// Then is this speech, a pause, and more.
func (s Speech) Then(pause time.Duration, more Speech) Speech {
	return Speech{s.Name + " + " + more.Name, slices.Concat(s.PCM, make([]byte, 2*reverb.SamplesIn(pause)), more.PCM)}
}

// Piper says each text in a Piper voice, at each speed.
func Piper(ctx context.Context, host *hosted.Host, voice string, speeds []string, texts ...string) (all []Speech, err error) {
	if err := host.Prepare(ctx, runtimes.DefaultSynthesiser, voice); err != nil {
		return nil, fmt.Errorf("fetch %s: %w", voice, err)
	}
	engine, err := host.Start(ctx, runtimes.DefaultSynthesiser, voice)
	if err != nil {
		return nil, err
	}
	defer engine.Stop()
	for _, speed := range speeds {
		for _, text := range texts {
			pcm, err := engine.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"variation": "0", "speed": speed}})
			if err != nil {
				return nil, err
			}
			all = append(all, NewSpeech(fmt.Sprintf("%s ×%s %.20q", voice, speed, text), pcm))
		}
	}
	return all, nil
}

// Flite says each text in one of FFmpeg's voices.
func Flite(ctx context.Context, voice string, texts ...string) (all []Speech, err error) {
	for _, text := range texts {
		// Quotes and a backslash carry a comma through FFmpeg's filter syntax.
		filter := fmt.Sprintf("flite=voice=%s:text='%s'", voice, strings.ReplaceAll(text, ",", `\,`))
		pcm, err := exec.CommandContext(ctx, "ffmpeg", "-f", "lavfi", "-i", filter, "-ar", fmt.Sprint(audio.Rate), "-f", "s16le", "-").Output()
		if err != nil {
			return nil, fmt.Errorf("synthesise with FFmpeg's flite filter: %w", err)
		}
		all = append(all, NewSpeech(fmt.Sprintf("%s %.20q", voice, text), pcm))
	}
	return all, nil
}
