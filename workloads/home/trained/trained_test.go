package trained

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	trainingv1 "nova.home.arpa/nova/api/proto/nova/training/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/training"
	"nova.home.arpa/nova/workloads/home/config"
)

var robin = v1.VoiceTrainingSpec{RecordedVoice: "robin", Effort: v1.EffortQuick}

// upload is a trainer's stream, which ends with its error.
type upload struct {
	grpc.ServerStream
	requests []*trainingv1.PublishRequest
	end      error
}

func (u *upload) Context() context.Context                       { return context.Background() }
func (u *upload) SendAndClose(*trainingv1.PublishResponse) error { return nil }
func (u *upload) Recv() (next *trainingv1.PublishRequest, err error) {
	if len(u.requests) == 0 {
		return nil, u.end
	}
	next, u.requests = u.requests[0], u.requests[1:]
	return next, nil
}

func publish(s *Service, spec v1.VoiceTrainingSpec, end error, files ...string) error {
	stream := &upload{end: end, requests: []*trainingv1.PublishRequest{{Work: &trainingv1.Work{Name: "robin", Recipe: training.RecipeOf(spec).Digest()}}}}
	for _, file := range files {
		stream.requests = append(stream.requests, &trainingv1.PublishRequest{Piece: &trainingv1.Piece{File: file, Data: []byte("weights")}})
	}
	return s.Publish(stream)
}

func declare(s *Service, specs ...v1.VoiceTrainingSpec) {
	compiled := &config.Compiled{Spec: &config.Spec{}}
	for _, spec := range specs {
		t := v1.VoiceTraining{Spec: spec}
		t.Name = "robin"
		compiled.Spec.VoiceTrainings = append(compiled.Spec.VoiceTrainings, t)
	}
	s.compiled.Set(compiled)
	synctest.Wait()
}

// open starts a home in dir, and returns the function that stops it.
func open(t *testing.T, dir string, specs ...v1.VoiceTrainingSpec) (*Service, func()) {
	s := New(dir, &latest.Value[*config.Compiled]{}, func(name string) *voicev1.Voice {
		return map[string]*voicev1.Voice{"robin": {Name: "robin"}}[name]
	})
	ctx, stop := context.WithCancel(t.Context())
	go func() { _ = s.Run(ctx) }()
	declare(s, specs...)
	return s, stop
}

func want(t *testing.T, s *Service, offered, stored int) {
	t.Helper()
	synctest.Wait()
	weights, _ := filepath.Glob(s.shelf.weights("robin", "*"))
	if got, want := fmt.Sprint(len(s.offered.Now()), len(weights)), fmt.Sprint(offered, stored); got != want {
		t.Errorf("got %s voices offered and stored, want %s", got, want)
	}
}

func TestAVoiceIsStoredWholeOrNotAtAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := open(t, t.TempDir(), robin)
		if err := publish(s, robin, io.EOF, training.Files...); err != nil {
			t.Fatal(err)
		}
		first, longer := s.offered.Now()["robin"], robin
		longer.Epochs.GPT = 20
		declare(s, longer)
		for code, err := range map[codes.Code]error{
			codes.FailedPrecondition: publish(s, robin, io.EOF, training.Files...),
			codes.InvalidArgument:    publish(s, longer, io.EOF, training.Files[1:]...),
			codes.Canceled:           publish(s, longer, status.Error(codes.Canceled, "the pod was lost"), training.Files...),
		} {
			if status.Code(err) != code {
				t.Errorf("got %v, want %s", err, code)
			}
		}
		if err := publish(s, longer, io.EOF, append([]string{"notes.txt"}, training.Files...)...); status.Code(err) != codes.InvalidArgument {
			t.Errorf("got %v for a further file", err)
		}
		if want(t, s, 1, 1); s.offered.Now()["robin"] != first {
			t.Error("a refused voice replaced the earlier one")
		}
		if err := publish(s, longer, io.EOF, training.Files...); err != nil || s.offered.Now()["robin"] == first {
			t.Errorf("the new voice was not taken up: %v", err)
		}
		want(t, s, 1, 1)
		declare(s)
		want(t, s, 0, 0)
	})
}

func TestAStartWithOtherManifestsWithholdsAVoiceForADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s, stop := open(t, dir, robin)
		if err := publish(s, robin, io.EOF, training.Files...); err != nil {
			t.Fatal(err)
		}
		stop()
		s, stop = open(t, dir)
		time.Sleep(time.Minute)
		want(t, s, 0, 1)
		declare(s, robin)
		want(t, s, 1, 1)
		stop()
		s, _ = open(t, dir)
		time.Sleep(strayTime + sweepEvery)
		want(t, s, 0, 0)
	})
}
