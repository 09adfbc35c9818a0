package wyoming

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/version"
)

const (
	maxCharacters = 2000
	maxRecording  = 30 * time.Second
	// requestTimeout frees the place of a caller who trickles audio, or of an engine that hangs.
	requestTimeout = 2 * time.Minute
)

func (s *Server) answer(ctx context.Context, c *conn, e event) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	text := strings.TrimSpace(e.data.Text)
	if length := utf8.RuneCountInString(text); length > maxCharacters {
		return fmt.Errorf("the text has %d characters, and the limit is %d; send it in parts", length, maxCharacters)
	}
	switch e.kind {
	case "describe":
		return c.write("info", describe(s.Settings.Now()))
	case "ping":
		return c.write("pong", fields{"text": e.data.Text})
	case "transcript", "synthesize":
		if text == "" {
			return errors.New("there is no text")
		}
		if e.kind == "synthesize" {
			return s.synthesize(ctx, c, text)
		}
		return s.converse(ctx, c, text, e.data.Context.SatelliteID)
	case "audio-start", "audio-chunk":
		return s.transcribe(ctx, c, e)
	default:
		return nil
	}
}

// describe offers speech only where the household has an engine for it.
func describe(settings *householdv1.Settings) fields {
	about := func(more fields) []fields {
		name := settings.GetProfile().GetAssistantName()
		all := fields{"name": name, "description": name, "version": version.Version, "installed": true, "attribution": fields{"name": "Nova", "url": ""}}
		maps.Copy(all, more)
		return []fields{all}
	}
	has := func(role string) bool {
		return slices.ContainsFunc(settings.GetEngines(), func(engine *householdv1.Engine) bool { return engine.GetActive() && engine.GetRole() == role })
	}
	english := about(fields{"languages": []string{"en"}})
	info := fields{"handle": about(fields{"models": english, "supports_home_control": true})}
	if has("recognition") {
		info["asr"] = about(fields{"models": english})
	}
	if has("synthesis") {
		info["tts"] = about(fields{"voices": english})
	}
	return info
}

func (s *Server) converse(ctx context.Context, c *conn, text, entityID string) error {
	turn := s.Converse(ctx, text, entityID)
	if ending := turn.GetTrace().GetEnding(); ending == turnv1.Ending_ENDING_ANSWERED || ending == turnv1.Ending_ENDING_ASKED {
		return c.write("handled", fields{"text": turn.GetReply(), "continue_conversation": ending == turnv1.Ending_ENDING_ASKED})
	}
	return c.write("not-handled", fields{"text": turn.GetReply()})
}

func (s *Server) synthesize(ctx context.Context, c *conn, text string) error {
	started := false
	err := s.Speech.Synthesize(ctx, text, func(pcm []byte, rate int) error {
		if !started {
			if err := c.write("audio-start", formatOf(rate)); err != nil {
				return err
			}
			started = true
		}
		return c.writeAudio(pcm, rate)
	})
	switch {
	case err != nil:
		return err
	case !started:
		return errors.New("the text has nothing that can be spoken")
	default:
		return c.write("audio-stop", nil)
	}
}

// transcribe passes audio on as it comes, so that only the decoding is left when it stops.
func (s *Server) transcribe(ctx context.Context, c *conn, first event) error {
	const finalID = 1
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := s.Speech.Recognize(ctx)
	if err != nil {
		return err
	}
	var response *enginev1.RecognizeResponse
	var receiving errgroup.Group
	receiving.Go(func() (err error) {
		for err == nil && response.GetTranscript().GetFinalizeId() != finalID {
			response, err = stream.Recv()
		}
		return err
	})
	// A stream that cannot be sent to says why when it is read.
	send := func(request *enginev1.RecognizeRequest) { _ = stream.Send(request) }
	send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Bias{Bias: &enginev1.Bias{Phrases: s.Vocabulary()}}})
	if err := record(ctx, c, first, func(pcm []byte) { send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Pcm{Pcm: pcm}}) }); err != nil {
		cancel()
		_ = receiving.Wait()
		return err
	}
	send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Finalize{Finalize: &enginev1.Finalize{Id: finalID}}})
	if err := receiving.Wait(); err != nil {
		return fmt.Errorf("recognise speech: %w", err)
	}
	return c.write("transcript", fields{"text": response.GetTranscript().GetText(), "language": "en"})
}

// record reads audio until it stops.
func record(ctx context.Context, c *conn, e event, hear func(pcm []byte)) (err error) {
	var mic microphone
	var length time.Duration
	for ; err == nil && e.kind != "audio-stop"; e, err = c.read() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if e.kind != "audio-chunk" {
			continue
		}
		pcm, err := mic.convert(e)
		if err != nil {
			return err
		}
		if length += audio.Duration(pcm, audio.Rate); length > maxRecording {
			return fmt.Errorf("the audio is longer than %v; send it in parts", maxRecording)
		}
		if len(pcm) > 0 {
			hear(pcm)
		}
	}
	return err
}
