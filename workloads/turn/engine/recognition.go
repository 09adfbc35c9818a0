package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/turn/precedence"
)

// recognition is a stream that outlives its engine. It keeps what the engine holds, and gives that
// to a stand-by, so that nobody repeats a sentence that was spoken to a host that had just died.
type recognition struct {
	grpc.ClientStream
	ctx context.Context
	// open connects to an engine that this stream has not used yet.
	open func() (enginev1.EngineService_RecognizeClient, error)
	// order may be nil.
	order *precedence.Order

	// sending keeps requests in order, those that are sent again too.
	sending sync.Mutex
	// stream and base change only in Recv, while it holds sending. base is where the stream's own
	// clock starts on the caller's.
	stream enginev1.EngineService_RecognizeClient
	baseMs uint64
	// judgedMs belongs to Recv.
	judgedMs uint64

	mu           sync.Mutex
	bias, tuning *enginev1.RecognizeRequest
	// held has the audio from heldFromMs on, with the finals that are unanswered.
	held       []*enginev1.RecognizeRequest
	heldFromMs uint64
	// decodes end the measuring of each unanswered final.
	decodes map[uint64]func(error)
}

// Send leaves it to Recv to notice a failure.
func (r *recognition) Send(request *enginev1.RecognizeRequest) error {
	r.sending.Lock()
	defer r.sending.Unlock()
	r.keep(request)
	if request.GetFinalize() != nil && r.order != nil {
		// An engine decodes in the order asked, so later spare work cannot get ahead of this.
		r.order.Claim()()
	}
	if discard := request.GetDiscard(); discard != nil {
		before := max(discard.GetBeforeMs(), r.baseMs) - r.baseMs
		request = &enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Discard{Discard: &enginev1.Discard{BeforeMs: before}}}
	}
	_ = r.stream.Send(request)
	return r.ctx.Err()
}

func (r *recognition) keep(request *enginev1.RecognizeRequest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case request.GetBias() != nil:
		r.bias = request
	case request.GetTuning() != nil:
		r.tuning = request
	case request.GetDiscard() != nil:
		for len(r.held) > 0 && r.held[0].GetPcm() != nil {
			end := r.heldFromMs + uint64(audio.Duration(r.held[0].GetPcm(), audio.Rate).Milliseconds())
			if end > request.GetDiscard().GetBeforeMs() {
				return
			}
			r.held, r.heldFromMs = r.held[1:], end
		}
	default:
		r.held = append(r.held, request)
		if final := request.GetFinalize(); final != nil {
			if r.decodes == nil {
				r.decodes = map[uint64]func(error){}
			}
			// The stream outlasts every turn, so it is in no turn's trace.
			_, r.decodes[final.GetId()] = telemetry.EngineCall(context.Background(), v1.RoleRecognition)
		}
	}
}

// Recv fails only when no other engine answers.
func (r *recognition) Recv() (*enginev1.RecognizeResponse, error) {
	for {
		response, err := r.stream.Recv()
		switch activity, transcript := response.GetActivity(), response.GetTranscript(); {
		case err != nil:
			if r.ctx.Err() != nil || !r.resume() {
				r.abandon(cmp.Or(r.ctx.Err(), errStreamEnded))
				return nil, err
			}
		case activity != nil:
			activity.StartMs, activity.EndMs = activity.GetStartMs()+r.baseMs, activity.GetEndMs()+r.baseMs
			if activity.GetEndMs() > r.judgedMs {
				r.judgedMs = activity.GetEndMs()
				return response, nil
			}
		case transcript != nil:
			transcript.EndMs += r.baseMs
			r.answered(transcript.GetFinalizeId())
			return response, nil
		}
	}
}

var errStreamEnded = errors.New("the stream ended")

func (r *recognition) abandon(cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, end := range r.decodes {
		end(cause)
	}
	clear(r.decodes)
}

func (r *recognition) answered(id uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if end := r.decodes[id]; end != nil {
		end(nil)
		delete(r.decodes, id)
	}
	r.held = slices.DeleteFunc(r.held, func(request *enginev1.RecognizeRequest) bool {
		return request.GetFinalize() != nil && request.GetFinalize().GetId() == id
	})
}

func (r *recognition) resume() bool {
	stream, err := r.open()
	if err != nil {
		return false
	}
	r.sending.Lock()
	r.mu.Lock()
	again := slices.Concat([]*enginev1.RecognizeRequest{r.bias, r.tuning}, r.held)
	again = slices.DeleteFunc(again, func(request *enginev1.RecognizeRequest) bool { return request == nil })
	r.stream, r.baseMs = stream, r.heldFromMs
	r.mu.Unlock()
	// The engine's answers must be read meanwhile, or it would stop taking audio.
	go func() {
		defer r.sending.Unlock()
		for _, request := range again {
			if stream.Send(request) != nil {
				return
			}
		}
	}()
	return true
}
