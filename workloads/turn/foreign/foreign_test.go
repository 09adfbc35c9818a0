package foreign_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/foreign"
)

// server takes a second to say how long a recording is.
type server struct {
	foreign.Server
	failure error
}

func (s server) Transcribe(_ context.Context, pcm []byte, phrases []string) (string, error) {
	time.Sleep(time.Second)
	return fmt.Sprint(audio.Duration(pcm, audio.Rate).Round(200*time.Millisecond), phrases), s.failure
}

func (s server) Synthesize(_ context.Context, _ *enginev1.SynthesizeRequest, play func([]byte, int) error) error {
	return errors.Join(play([]byte("ab"), 22050), play([]byte("cd"), 22050), s.failure)
}

// sound is a fan at -40 dBFS, with a tone over it.
func sound(seconds int, tone float64) *enginev1.RecognizeRequest {
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]int16, seconds*audio.Rate)
	for i := range samples {
		samples[i] = int16(330*random.NormFloat64() + tone*math.Sin(float64(i)/4))
	}
	return &enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Pcm{Pcm: audio.PCM(samples)}}
}

func finalize(id uint64) *enginev1.RecognizeRequest {
	return &enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Finalize{Finalize: &enginev1.Finalize{Id: id}}}
}

func recognize(t *testing.T, s server, requests ...*enginev1.RecognizeRequest) enginev1.EngineService_RecognizeClient {
	stream, err := foreign.Client{Server: s}.Recognize(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for _, request := range requests {
			_ = stream.Send(request) // Recv reports it.
		}
	}()
	return stream
}

func TestOnlyWhatStandsOutFromAFanIsSentAndActivityDoesNotWaitForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stream := recognize(t, server{},
			&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Bias{Bias: &enginev1.Bias{Phrases: []string{"Nova"}}}},
			&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Tuning{Tuning: &enginev1.Tuning{SuppressNoise: true}}},
			sound(2, 0), finalize(1), sound(1, 5000), sound(2, 0), finalize(2), sound(1, 0),
			&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Discard{Discard: &enginev1.Discard{BeforeMs: 3500}}}, finalize(3))
		began := time.Now()
		var texts []string
		var voiced []uint64
		for len(texts) < 3 {
			response, err := stream.Recv()
			switch transcript := response.GetTranscript(); {
			case err != nil:
				t.Fatal(err)
			case transcript != nil:
				texts = append(texts, fmt.Sprint(transcript.GetFinalizeId(), ":", transcript.GetText()))
			case time.Since(began) > 0:
				t.Fatal("activity waited for a decode")
			case response.GetActivity().GetProbability() > 0:
				voiced = append(voiced, response.GetActivity().GetStartMs())
			}
		}
		if want := []string{"1:", "2:1.6s [Nova]", "3:"}; !slices.Equal(texts, want) {
			t.Errorf("got %q, want %q", texts, want)
		}
		if len(voiced) == 0 || voiced[0] != 2000 || voiced[len(voiced)-1] > 3100 {
			t.Errorf("got speech at %v ms, want it from 2000 to 3000", voiced)
		}
	})
}

func TestAServersFailureEndsRecognition(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := errors.New("out of memory")
		stream := recognize(t, server{failure: failure}, sound(1, 0), sound(1, 5000), finalize(1))
		response, err := stream.Recv()
		for response.GetActivity() != nil {
			response, err = stream.Recv()
		}
		if !errors.Is(err, failure) {
			t.Errorf("got %v, %v", response, err)
		}
	})
}

func TestSpeechThatIsCutOffDoesNotPassForWhole(t *testing.T) {
	for _, failure := range []error{nil, io.EOF} {
		stream, err := foreign.Client{Server: server{failure: failure}}.Synthesize(t.Context(), &enginev1.SynthesizeRequest{})
		var got []byte
		for err == nil {
			var piece *enginev1.SynthesizeResponse
			piece, err = stream.Recv()
			got = append(got, piece.GetPcm()...)
		}
		if string(got) != "abcd" || errors.Is(err, io.EOF) != (failure == nil) {
			t.Errorf("after %v: got %q, %v", failure, got, err)
		}
	}
}
