// Package foreign gives Nova's engine contract to servers that only take whole recordings and whole texts.
package foreign

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
)

const (
	bytesPerMilli = 2 * audio.Rate / 1000
	// maxHeld is the most audio that a recording has: the last 30 s.
	maxHeld = 30_000 * bytesPerMilli
	// marginMillis of quiet go with the speech, on either side.
	marginMillis = 300
	// maxWaiting responses may wait to be received, and maxDecodes recordings to be transcribed. Then Send waits.
	maxWaiting = 256
	maxDecodes = 4
)

// Server is a speech server in some other protocol.
type Server interface {
	// Describe fails unless the server can do the job that it was made for.
	Describe(context.Context) (*enginev1.DescribeResponse, error)
	// Transcribe takes audio in Nova's own format, and phrases to favour, the most important first.
	Transcribe(ctx context.Context, pcm []byte, phrases []string) (string, error)
	// Synthesize passes mono 16-bit samples to play, at one rate.
	Synthesize(ctx context.Context, request *enginev1.SynthesizeRequest, play func(pcm []byte, rate int) error) error
}

// Client is an enginev1.EngineServiceClient. Its streams have only Send and Recv, and end with their context.
type Client struct{ Server Server }

// Describe implements enginev1.EngineServiceClient.
func (c Client) Describe(ctx context.Context, _ *enginev1.DescribeRequest, _ ...grpc.CallOption) (*enginev1.DescribeResponse, error) {
	return c.Server.Describe(ctx)
}

// responses is the receiving half of a stream.
type responses[T any] struct {
	grpc.ClientStream
	ctx     context.Context
	end     context.CancelCauseFunc
	waiting chan *T
}

func newResponses[T any](ctx context.Context, room int) responses[T] {
	ctx, end := context.WithCancelCause(ctx)
	return responses[T]{ctx: ctx, end: end, waiting: make(chan *T, room)}
}

func (r responses[T]) put(response *T) error {
	select {
	case r.waiting <- response:
		return nil
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	}
}

func (r responses[T]) Recv() (*T, error) {
	select {
	case response := <-r.waiting:
		return response, nil
	case <-r.ctx.Done():
		return nil, context.Cause(r.ctx)
	}
}

// Synthesize implements enginev1.EngineServiceClient.
func (c Client) Synthesize(ctx context.Context, request *enginev1.SynthesizeRequest, _ ...grpc.CallOption) (enginev1.EngineService_SynthesizeClient, error) {
	// With no room for pieces to wait in, the end cannot overtake one.
	stream := newResponses[enginev1.SynthesizeResponse](ctx, 0)
	go func() {
		err := c.Server.Synthesize(stream.ctx, request, func(pcm []byte, rate int) error {
			return stream.put(&enginev1.SynthesizeResponse{Pcm: pcm, SampleRate: uint32(rate)})
		})
		if err == nil {
			err = io.EOF
		} else if errors.Is(err, io.EOF) {
			err = errHungUp
		}
		stream.end(err)
	}()
	return stream, nil
}

var errHungUp = errors.New("the server hung up before it had finished")

// Recognize implements enginev1.EngineServiceClient.
func (c Client) Recognize(ctx context.Context, _ ...grpc.CallOption) (enginev1.EngineService_RecognizeClient, error) {
	r := &recognition{responses: newResponses[enginev1.RecognizeResponse](ctx, maxWaiting), decodes: make(chan decode, maxDecodes)}
	r.decoding = sync.OnceFunc(func() { go r.transcribe(c.Server) })
	return r, nil
}

// recognition judges voice activity itself. Its places are bytes from the start of the stream.
type recognition struct {
	responses[enginev1.RecognizeResponse]
	decodes  chan decode
	decoding func()

	phrases  []string
	detector detector
	// held starts at from, and has been judged up to judged.
	held         []byte
	from, judged int
	// voiced has the start of each window of speech that is held.
	voiced []int
}

type decode struct {
	pcm        []byte
	phrases    []string
	transcript *enginev1.Transcript
}

func (r *recognition) Send(request *enginev1.RecognizeRequest) error {
	switch kind := request.GetKind().(type) {
	case *enginev1.RecognizeRequest_Bias:
		r.phrases = kind.Bias.GetPhrases()
	case *enginev1.RecognizeRequest_Tuning:
		// Neither protocol can ask a server to suppress noise.
	case *enginev1.RecognizeRequest_Pcm:
		return r.hear(kind.Pcm)
	case *enginev1.RecognizeRequest_Discard:
		r.discard(int(kind.Discard.GetBeforeMs()) * bytesPerMilli)
	case *enginev1.RecognizeRequest_Finalize:
		r.decoding()
		transcript := &enginev1.Transcript{FinalizeId: kind.Finalize.GetId(), EndMs: uint64((r.from + len(r.held)) / bytesPerMilli)}
		select {
		case r.decodes <- decode{pcm: r.speech(int(kind.Finalize.GetLastMs()) * bytesPerMilli), phrases: r.phrases, transcript: transcript}:
		case <-r.ctx.Done():
			return context.Cause(r.ctx)
		}
	}
	return nil
}

func (r *recognition) hear(pcm []byte) error {
	r.held = append(r.held, pcm...)
	for ; r.judged+audio.FrameBytes <= r.from+len(r.held); r.judged += audio.FrameBytes {
		activity := &enginev1.Activity{StartMs: uint64(r.judged / bytesPerMilli), EndMs: uint64((r.judged + audio.FrameBytes) / bytesPerMilli)}
		if r.detector.speech(r.held[r.judged-r.from:][:audio.FrameBytes]) {
			activity.Probability, r.voiced = 1, append(r.voiced, r.judged)
		}
		if err := r.put(&enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Activity{Activity: activity}}); err != nil {
			return err
		}
	}
	r.discard(r.judged - maxHeld)
	return nil
}

func (r *recognition) discard(before int) {
	if before = min(before, r.judged); before > r.from {
		r.held, r.from = r.held[before-r.from:], before
		gone, _ := slices.BinarySearch(r.voiced, before)
		r.voiced = r.voiced[gone:]
	}
}

// speech is the stretch that holds any, cut to its last bytes unless those are none. Silence is never sent, since recognisers make words of it.
func (r *recognition) speech(lastBytes int) []byte {
	if len(r.voiced) == 0 {
		return nil
	}
	const margin = marginMillis * bytesPerMilli
	first, last := r.voiced[0]-r.from, r.voiced[len(r.voiced)-1]-r.from
	from, to := max(0, first-margin), min(len(r.held), last+margin)
	if lastBytes > 0 {
		from = min(to, max(from, len(r.held)-lastBytes))
	}
	return r.held[from:to]
}

// transcribe answers each Finalize in order.
func (r *recognition) transcribe(server Server) {
	var err error
	for err == nil {
		select {
		case <-r.ctx.Done():
			return
		case next := <-r.decodes:
			if len(next.pcm) > 0 {
				next.transcript.Text, err = server.Transcribe(r.ctx, next.pcm, next.phrases)
			}
			if err == nil {
				err = r.put(&enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Transcript{Transcript: next.transcript}})
			}
		}
	}
	if r.ctx.Err() == nil {
		slog.Warn("an external recognition engine failed", "error", err)
	}
	r.end(err)
}
