package engine

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
)

// speller is an engine that hears each frame as its first byte. A dead one takes all and says nothing.
type speller struct {
	grpc.ClientStream
	dead      bool
	responses chan *enginev1.RecognizeResponse
	bias      string
	suppress  bool
	heard     []byte
	discarded uint64
}

func newSpeller() *speller { return &speller{responses: make(chan *enginev1.RecognizeResponse, 16)} }

func (s *speller) Send(request *enginev1.RecognizeRequest) error {
	now := uint64(len(s.heard)) * 20
	switch {
	case s.dead:
	case request.GetBias() != nil:
		s.bias = request.GetBias().GetPhrases()[0]
	case request.GetTuning() != nil:
		s.suppress = request.GetTuning().GetSuppressNoise()
	case request.GetDiscard() != nil:
		s.discarded = request.GetDiscard().GetBeforeMs() / 20
	case request.GetFinalize() != nil:
		transcript := &enginev1.Transcript{Text: s.bias + string(s.heard[s.discarded:]), FinalizeId: request.GetFinalize().GetId(), EndMs: now}
		s.responses <- &enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Transcript{Transcript: transcript}}
	default:
		s.heard = append(s.heard, request.GetPcm()[0])
		s.responses <- &enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Activity{Activity: &enginev1.Activity{StartMs: now, EndMs: now + 20}}}
	}
	return nil
}

func (s *speller) Recv() (*enginev1.RecognizeResponse, error) {
	if response, open := <-s.responses; open {
		return response, nil
	}
	return nil, io.ErrUnexpectedEOF
}

func TestAStandByHearsWhatADeadEngineWasSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, standBy := newSpeller(), newSpeller()
		spare := []*speller{standBy}
		r := &recognition{ctx: t.Context(), stream: first, open: func() (enginev1.EngineService_RecognizeClient, error) {
			if len(spare) == 0 {
				return nil, errors.New("none answers")
			}
			spare = nil
			return standBy, nil
		}}
		hear := func(letters string) {
			for _, letter := range []byte(letters) {
				_ = r.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Pcm{Pcm: append([]byte{letter}, make([]byte, audio.FrameBytes-1)...)}})
			}
		}
		discard := func(before uint64) {
			_ = r.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Discard{Discard: &enginev1.Discard{BeforeMs: before}}})
		}
		finalize := func(id uint64) {
			_ = r.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Finalize{Finalize: &enginev1.Finalize{Id: id}}})
		}
		var judged uint64
		want := func(id uint64, text string) {
			t.Helper()
			response, err := r.Recv()
			for ; response.GetActivity() != nil; response, err = r.Recv() {
				if response.GetActivity().GetStartMs() != judged {
					t.Errorf("got %v after %d ms, want each window once", response, judged)
				}
				judged = response.GetActivity().GetEndMs()
			}
			if got := response.GetTranscript(); got.GetFinalizeId() != id || got.GetText() != text || got.GetEndMs() != judged {
				t.Errorf("got %v, %v; want final %d as %q, up to %d ms", got, err, id, text, judged)
			}
		}

		_ = r.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Bias{Bias: &enginev1.Bias{Phrases: []string{"+"}}}})
		_ = r.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Tuning{Tuning: &enginev1.Tuning{SuppressNoise: true}}})
		hear("abcd")
		discard(40)
		finalize(1)
		want(1, "+cd")

		first.dead = true
		hear("ef")
		finalize(2)
		close(first.responses)
		want(2, "+cdef")
		if !standBy.suppress || string(standBy.heard) != "cdef" {
			t.Errorf("the stand-by heard %q with suppression %t, want cdef with it on", standBy.heard, standBy.suppress)
		}

		hear("g")
		discard(100)
		finalize(3)
		want(3, "+fg")

		close(standBy.responses)
		if _, err := r.Recv(); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v with no engine left, want the last one's failure", err)
		}
	})
}
