package wyoming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
)

// enginePatience is how long a server may be silent in the middle of a request.
const enginePatience = 30 * time.Second

// Engine is a Wyoming server as a foreign.Server. Each request has a connection of its own.
type Engine struct {
	Address string
	// Model is the recogniser's, or the voice for a request that names none. It may be empty.
	Model string
	// Speaks is true for synthesis, and false for recognition.
	Speaks bool
}

// program is a service in a server's info.
type program struct {
	Name   string  `json:"name"`
	Models []model `json:"models"`
	Voices []model `json:"voices"`
}

type model struct {
	Name      string   `json:"name"`
	Languages []string `json:"languages"`
	Installed bool     `json:"installed"`
}

func (e Engine) request(ctx context.Context, exchange func(*conn) error) error {
	raw, err := (&net.Dialer{Timeout: enginePatience}).DialContext(ctx, "tcp", e.Address)
	if err != nil {
		return err
	}
	defer raw.Close()
	defer context.AfterFunc(ctx, func() { _ = raw.Close() })()
	if err := exchange(newConn(raw, enginePatience)); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// Describe implements foreign.Server.
func (e Engine) Describe(ctx context.Context) (*enginev1.DescribeResponse, error) {
	var info event
	err := e.request(ctx, func(c *conn) (err error) {
		if err = c.write("describe", nil); err == nil {
			info, err = c.await("info")
		}
		return err
	})
	programs, job := info.data.ASR, "speech-to-text"
	if e.Speaks {
		programs, job = info.data.TTS, "text-to-speech"
	}
	switch {
	case err != nil:
		return nil, err
	case len(programs) == 0:
		return nil, fmt.Errorf("it offers no %s; check its port", job)
	}
	offered := slices.Concat(programs[0].Models, programs[0].Voices)
	if e.Model != "" && !slices.ContainsFunc(offered, func(m model) bool { return m.Name == e.Model }) {
		return nil, fmt.Errorf("it does not list %q; change spec.external.model, or leave it out", e.Model)
	}
	description := &enginev1.DescribeResponse{Runtime: programs[0].Name, Model: e.Address + "/" + e.Model}
	for _, voice := range programs[0].Voices {
		if voice.Installed {
			description.Voices = append(description.Voices, &enginev1.Voice{Name: voice.Name, Language: strings.ReplaceAll(cmp.Or(voice.Languages...), "_", "-")})
		}
	}
	return description, nil
}

// Transcribe implements foreign.Server.
func (e Engine) Transcribe(ctx context.Context, pcm []byte, phrases []string) (string, error) {
	const maxPhrases = 40
	wanted := fields{"language": "en", "transcript_terms": phrases[:min(len(phrases), maxPhrases)]}
	if e.Model != "" {
		wanted["name"] = e.Model
	}
	var transcript event
	err := e.request(ctx, func(c *conn) (err error) {
		// The error of a server that has hung up is read below.
		_ = errors.Join(c.write("transcribe", wanted), c.write("audio-start", formatOf(audio.Rate)), c.writeAudio(pcm, audio.Rate), c.write("audio-stop", nil))
		transcript, err = c.await("transcript")
		return err
	})
	return strings.TrimSpace(transcript.data.Text), err
}

// Synthesize implements foreign.Server.
func (e Engine) Synthesize(ctx context.Context, request *enginev1.SynthesizeRequest, play func(pcm []byte, rate int) error) error {
	wanted := fields{"text": request.GetText()}
	if voice := cmp.Or(request.GetVoice(), e.Model); voice != "" {
		wanted["voice"] = fields{"name": voice}
	}
	return e.request(ctx, func(c *conn) error {
		err := c.write("synthesize", wanted)
		for rate := 0; err == nil; {
			var chunk event
			if chunk, err = c.await("audio-chunk", "audio-stop"); err != nil || chunk.kind == "audio-stop" {
				break
			}
			var pcm []byte
			if pcm, err = chunk.mono(); err == nil {
				rate = cmp.Or(rate, chunk.data.Rate)
				err = play(audio.Resample(pcm, chunk.data.Rate, rate), rate)
			}
		}
		return err
	})
}
