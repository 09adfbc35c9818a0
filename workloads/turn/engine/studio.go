package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/workloads/turn/precedence"
)

const (
	maxPreviewCharacters = 300
	// wakeTime is how long a preview waits for a resting engine, which goes on starting afterwards.
	wakeTime = 20 * time.Second
	// studioTimeout includes the time spent giving way to turns.
	studioTimeout = 2 * time.Minute
)

// Studio implements StudioService.
type Studio struct {
	voicev1.UnimplementedStudioServiceServer
	Speech *Speech
}

// Preview implements StudioService.
func (s *Studio) Preview(ctx context.Context, request *voicev1.PreviewRequest) (*voicev1.PreviewResponse, error) {
	text := strings.TrimSpace(request.GetText())
	if length := utf8.RuneCountInString(text); length == 0 || length > maxPreviewCharacters {
		return nil, status.Errorf(codes.InvalidArgument, "give a text of 1 to %d characters; this has %d", maxPreviewCharacters, length)
	}
	connected, err := s.synthesiser(ctx, request.GetEngine())
	if err != nil {
		return nil, err
	}
	asked, err := s.request(ctx, connected.description, text, request)
	if err != nil {
		return nil, err
	}
	pcm, rate, err := s.Speech.sayAside(ctx, connected, asked)
	if err != nil {
		return nil, err
	}
	if len(pcm) == 0 {
		return nil, status.Error(codes.InvalidArgument, "the engine found nothing to say in that text; write some words")
	}
	return &voicev1.PreviewResponse{Wav: audio.WAV(pcm, rate)}, nil
}

// sayAside synthesises a whole sentence between turns.
func (s *Speech) sayAside(ctx context.Context, connected *connection, asked *enginev1.SynthesizeRequest) (pcm []byte, rate int, err error) {
	err = lend(ctx, &s.speaking, connected, func(ctx context.Context) error {
		pcm = nil
		stream, err := connected.client.Synthesize(ctx, asked)
		for err == nil {
			var piece *enginev1.SynthesizeResponse
			if piece, err = stream.Recv(); err == nil && piece.GetSampleRate() > 0 {
				pcm, rate = append(pcm, piece.GetPcm()...), int(piece.GetSampleRate())
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
	return pcm, rate, err
}

// synthesiser never falls back on another engine, whose voice would be taken for this one's.
func (s *Studio) synthesiser(ctx context.Context, name string) (*connection, error) {
	for _, engine := range s.Speech.pool.Settings.Now().GetEngines() {
		if engine.GetRole() == Synthesis && (engine.GetName() == name || name == "" && engine.GetActive()) {
			connected, problem := s.Speech.pool.answering(engine)
			if onDemand(engine) {
				waiting, cancel := context.WithTimeout(ctx, wakeTime)
				connected, problem = s.Speech.pool.audition(waiting, engine.GetName())
				cancel()
			} else if engine.GetDuty() == householdv1.Duty_DUTY_RESTS && !engine.GetActive() && len(engine.GetAddresses()) == 0 {
				problem = "it needs a card, and so can be heard only once it is chosen"
			}
			if connected == nil {
				return nil, status.Errorf(codes.FailedPrecondition, "the voice engine %q is not answering: %s", engine.GetName(), cmp.Or(problem, "it is starting; try again in a moment"))
			}
			return connected, nil
		}
	}
	return nil, status.Error(codes.FailedPrecondition, "there is no such voice engine; declare it, or run nova up without --no-speech")
}

func (s *Studio) request(ctx context.Context, offered *enginev1.DescribeResponse, text string, choices *voicev1.PreviewRequest) (*enginev1.SynthesizeRequest, error) {
	for _, name := range slices.Sorted(maps.Keys(choices.GetSettings())) {
		if !slices.ContainsFunc(offered.GetSettings(), func(setting *enginev1.Setting) bool { return setting.GetName() == name }) {
			return nil, status.Errorf(codes.InvalidArgument, "this engine has no setting %.80q; remove it", name)
		}
	}
	request, name := &enginev1.SynthesizeRequest{Text: text, Settings: choices.GetSettings()}, choices.GetVoice()
	var unrecorded error
	if name != "" && clones(offered) {
		read, err := s.Speech.readVoice(ctx, name)
		if status.Code(err) != codes.NotFound {
			request.Reference = read.reference
			return request, err
		}
		unrecorded = err
	}
	if name != "" && !slices.ContainsFunc(offered.GetVoices(), func(voice *enginev1.Voice) bool { return voice.GetName() == name }) {
		return nil, cmp.Or(unrecorded, status.Errorf(codes.InvalidArgument, "this engine has no voice %.80q", name))
	}
	request.Voice = name
	return request, nil
}

// TranscribeClip implements StudioService.
func (s *Studio) TranscribeClip(ctx context.Context, request *voicev1.TranscribeClipRequest) (*voicev1.TranscribeClipResponse, error) {
	clip, err := s.Speech.Voices.GetClip(ctx, &voicev1.GetClipRequest{Id: request.GetId()})
	if err != nil {
		return nil, err
	}
	text, err := s.Speech.Transcribe(ctx, audio.Resample(clip.GetPcm(), int(clip.GetSampleRate()), audio.Rate))
	return &voicev1.TranscribeClipResponse{Transcript: text}, err
}

// transcribe gives the recogniser no bias, since a clip holds prose and not commands.
func transcribe(ctx context.Context, client enginev1.EngineServiceClient, pcm []byte) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	stream, err := client.Recognize(ctx)
	if err != nil {
		cancel()
		return "", err
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		// Recv reports a failure. The engine's answers must be read meanwhile, or it would stop taking audio.
		for piece := range slices.Chunk(pcm, 10*audio.FrameBytes) {
			if stream.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Pcm{Pcm: piece}}) != nil {
				return
			}
		}
		_ = stream.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Finalize{Finalize: &enginev1.Finalize{Id: 1}}})
	}()
	defer func() {
		cancel()
		<-sent
	}()
	for {
		response, err := stream.Recv()
		if final := response.GetTranscript(); err != nil || final.GetFinalizeId() != 0 {
			return strings.TrimSpace(final.GetText()), err
		}
	}
}

// lend runs work on an engine between turns, and words its failure for whoever asked.
func lend(ctx context.Context, order *precedence.Order, connected *connection, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, studioTimeout)
	defer cancel()
	bounded, release := connected.bound(ctx)
	defer release()
	switch err := order.Spare(bounded, work); {
	case err == nil, status.Code(err) == codes.InvalidArgument:
		return err
	case ctx.Err() != nil:
		return problem.Busy.Errorf("the engine was too busy or too slow; try again when the house is quieter, or with less")
	default:
		return status.Errorf(codes.Aborted, "the engine failed: %s", status.Convert(err).Message())
	}
}
